/** What `make site` tells the service worker. */
declare const SITE: { version: string; needed: string[]; optional: string[] };
