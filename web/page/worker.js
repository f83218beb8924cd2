// The engine's thread. It runs a job's slices one at a time, so a click waits for one at most.
import { loadPython, weightsDownloader } from "./python.js";
import { Storage } from "./storage.js";

/** @import { Report, Request } from "./messages.js" */
/** @typedef {{ receive(message: string): void, work(): number | undefined }} App */

const FOLDER = "/saved-games";
const storage = new Storage((file) => enqueue((app) => app.receive(JSON.stringify({ do: "stored", file }))));
/** @type {[string, string][]} What Python has posted in its present turn. */
const outbox = [];
/** @type {(app: Promise<App>) => void} */
let begin;
/** @type {Promise<App>} Turns follow one another, each after the last one's files are stored. */
let turns = new Promise((resolve) => (begin = resolve));
let isSliceQueued = false;
/** @type {number | undefined} */
let timer;
const soon = new MessageChannel(); // A timer would wait 4 ms between slices.
soon.port1.onmessage = () =>
  enqueue((app) => {
    isSliceQueued = false;
    return app.work() ?? Infinity;
  });

/** @param {Report} message */
function report(message) {
  postMessage(message);
}

/** @param {(app: App) => number | void} turn It may return the seconds until work is due. */
function enqueue(turn) {
  turns = turns.then(async (app) => {
    try {
      const delay = turn(app) ?? 0;
      await deliver();
      scheduleSlice(delay);
    } catch (error) {
      fail(error);
    }
    return app;
  });
}

/** A move is shown only once it is stored, so that closing the tab cannot lose it. */
async function deliver() {
  for (const [text, view] of outbox.splice(0)) {
    const news = JSON.parse(text);
    await storage.write(news.files);
    report({ kind: "view", news, view, isStored: storage.isWorking });
  }
}

/** @param {number} seconds */
function scheduleSlice(seconds) {
  clearTimeout(timer);
  if (isSliceQueued || seconds === Infinity) return;
  if (seconds) {
    timer = setTimeout(() => scheduleSlice(0), 1000 * seconds);
  } else {
    isSliceQueued = true;
    soon.port2.postMessage(null);
  }
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  report({ kind: "failure", cause: `${error}`.trim().split("\n").at(-1) ?? "" });
}

/**
 * @param {Request & { do: "start" }} request
 * @returns {Promise<App>}
 */
async function start({ assets, base, link, place }) {
  const [python, files] = await Promise.all([
    loadPython(assets, base, (share) => report({ kind: "progress", share })),
    storage.read(),
  ]);
  Object.assign(globalThis, { python }); // For the browser's console, the tests and the benchmark.
  const download = weightsDownloader(python, assets, base);
  python.pyimport("fivetowers._site.browser").adapt(download);
  const post = (/** @type {string} */ news, /** @type {string} */ view) => void outbox.push([news, view]);
  return python.pyimport("fivetowers._site.app").App(FOLDER, post, JSON.stringify({ link, place, files }));
}

onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
  if (data.do !== "start") return enqueue((app) => app.receive(JSON.stringify(data)));
  start(data).then((app) => begin(Promise.resolve(app)), fail);
  enqueue(() => 0);
};
