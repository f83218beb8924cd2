// What the page, its worker and `fivetowers/_site/app.py` tell each other.

export type Asset = { path: string; size: number };

/** The files that `make site` wrote, which index.html lists. */
export interface Assets {
  worker: Asset;
  pyodide: Asset;
  runtime: Asset[]; // what Pyodide fetches by itself
  stdlib: Asset;
  packages: Asset[];
  weights: Record<string, Asset>; // by file name; the first is loaded at once
}

export type StoredFile = { name: string; text: string; time: number };

/** Where a tab is, so that a reload comes back to it. */
export type Place = { screen: string; bookmarks: Record<string, unknown> };

export type Links = { deck: string | null; position: string };

export type Request =
  | { do: "start"; assets: Assets; base: string; link: string; place: Place | null }
  | { do: "event"; event: object; edition: number }
  | { do: "show"; screen: string }
  | { do: "open"; name: string; bytes: number[] }
  | { do: "share" | "download" }
  | { do: "stored"; file: StoredFile };

export interface News {
  edition: number;
  place: Place;
  keepsLink: boolean;
  files: StoredFile[];
  notice?: string;
  links?: Links;
  file?: { name: string; text: string };
}

export type Report =
  | { kind: "progress"; share: number }
  | { kind: "view"; news: News; view: string; isStored: boolean }
  | { kind: "failure"; cause: string };
