// Starting Python in a worker, with NumPy and fivetowers in it.
import { unzipSync } from "fflate";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Asset, Assets } from "./messages.js" */

const PACKAGES = "/lib/packages";
const SHIPPED = `${PACKAGES}/fivetowers/_evaluation/network/shipped`;

/**
 * @param {Assets} assets
 * @param {string} base The site's address.
 * @param {(share: number) => void} onProgress
 * @returns {Promise<PyodideAPI>}
 */
export async function loadPython(assets, base, onProgress) {
  const address = (/** @type {Asset} */ { path }) => new URL(path, base).href;
  const bytesOf = async (/** @type {Asset} */ asset) =>
    new Uint8Array(await (await fetch(address(asset))).arrayBuffer());
  const [weightsName, weights] = Object.entries(assets.weights)[0];
  const large = [assets.runtime[0], assets.stdlib, ...assets.packages, weights];
  const total = large.reduce((sum, { size }) => sum + size, 0);

  const [python, firstWeights, ...packages] = await whileWatchingFetches(
    (bytes) => onProgress(Math.min(bytes / total, 1)),
    async () =>
      Promise.all([
        import(address(assets.pyodide)).then(
          (/** @type {typeof import("pyodide")} */ { loadPyodide }) =>
            loadPyodide({ stdLibURL: address(assets.stdlib), env: { PYTHONPATH: PACKAGES } }),
        ),
        bytesOf(weights),
        ...assets.packages.map(async (asset) => unzipSync(await bytesOf(asset))),
      ]),
  );
  for (const [name, content] of packages.flatMap(Object.entries)) {
    write(python, `${PACKAGES}/${name}`, content);
  }
  write(python, `${SHIPPED}/${weightsName}`, firstWeights);
  python.pyimport("importlib").invalidate_caches();
  return python;
}

/**
 * A function with which Python downloads further weights. It waits, since a search cannot.
 * @param {PyodideAPI} python
 * @param {Assets} assets
 * @param {string} base
 */
export function weightsDownloader(python, assets, base) {
  return (/** @type {string} */ path) => {
    const request = new XMLHttpRequest();
    request.open("GET", new URL(assets.weights[path.slice(SHIPPED.length + 1)].path, base), false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {
      return false;
    }
    if (request.status === 200) write(python, path, new Uint8Array(request.response));
    return request.status === 200;
  };
}

/**
 * @param {PyodideAPI} python
 * @param {string} path
 * @param {Uint8Array} content
 */
function write({ FS }, path, content) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, content);
}

/**
 * Pyodide tells nothing of its own downloads, and waits for ever if one fails.
 * @template T
 * @param {(bytes: number) => void} onBytes
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
function whileWatchingFetches(onBytes, work) {
  const plainFetch = fetch;
  let bytes = 0;
  const counter = () => new WritableStream({ write: (chunk) => onBytes((bytes += chunk.length)) });
  return new Promise((resolve, reject) => {
    globalThis.fetch = async (...request) => {
      const fail = () => reject(new Error(`${request[0]} could not be downloaded.`));
      const response = await plainFetch(...request).catch(() => Response.error());
      if (response.ok) response.clone().body?.pipeTo(counter()).catch(fail);
      else fail();
      return response;
    };
    work().then(resolve, reject);
  }).finally(() => (globalThis.fetch = plainFetch));
}
