// Keeps the site's files, so that it opens at once and works offline.
// `make site` defines SITE. A file in `files/` has its content's digest in its name.

/* global SITE */
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = scope.registration.scope;
const PREFIX = `fivetowers ${HOME} `; // One host may have several copies of the site.
const CACHE = PREFIX + SITE.version;

/** @param {string[]} paths */
async function keep(paths) {
  const cache = await caches.open(CACHE);
  const keepOne = async (/** @type {string} */ path) => {
    if (await cache.match(path)) return;
    const isConstant = path.startsWith("files/");
    const older = isConstant && (await caches.match(path));
    if (older) await cache.put(path, older);
    else await cache.add(new Request(path, { cache: isConstant ? "force-cache" : "reload" }));
  };
  await Promise.all(paths.map(keepOne));
}

/** A tab may still be loading the version before this one, so that is spared. */
async function forgetOldVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function answer(request) {
  const isHome = [HOME, `${HOME}index.html`].includes(request.url.split(/[?#]/)[0]);
  const kept = await caches.match(isHome ? HOME : request.url, { cacheName: CACHE, ignoreVary: true });
  return kept ?? (await caches.match(request.url, { ignoreVary: true })) ?? fetch(request);
}

scope.oninstall = (event) => event.waitUntil(keep(SITE.needed).then(() => scope.skipWaiting()));
scope.onactivate = (event) => event.waitUntil(forgetOldVersions().then(() => scope.clients.claim()));
scope.onmessage = (event) => event.waitUntil(keep(SITE.optional));
scope.onfetch = (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(HOME)) event.respondWith(answer(event.request));
};
