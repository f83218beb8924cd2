// The page around the widgets' own script: its tabs, its notices, and the worker that it talks to.
import { POWER_NOTES, rulesDialog } from "../../search/fivetowers/_widgets/static/board/rules.js";
import { h } from "../../search/fivetowers/_widgets/static/dom.js";
import { download } from "../../search/fivetowers/_widgets/static/notebook.js";
import widget from "../../search/fivetowers/_widgets/static/widget.js";
import { closeDialogsOnBack } from "./back_button.js";
import { Model } from "./model.js";
import { openSharing } from "./sharing.js";

/** @import { Assets, News, Report, Request } from "./messages.js" */

const NOT_STORED =
  "This browser will not store your games: its storage is refused or full. " +
  "You can play on, and download the game under Share.";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const progress = /** @type {HTMLProgressElement} */ (part("progress"));
const tabs = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-screen]"));
/** @type {Assets} */
const assets = JSON.parse(part("assets").textContent);
const worker = new Worker(assets.worker.path, { type: "module" });
/** @type {{ model: Model, remove: () => void } | null} */
let shown = null;
let wasStored = true;
let hasPlayed = false;

/** @param {Request} request */
function ask(request) {
  worker.postMessage(request);
}

/**
 * @param {string} topic A notice replaces the last of its topic.
 * @param {string | null} text
 */
function notify(topic, text, label = "OK", act = () => notify(topic, null)) {
  part("notices").querySelector(`[data-topic=${topic}]`)?.remove();
  const button = h("button.button", { onclick: act }, label);
  const marks = { role: "alert", "data-topic": topic };
  if (text) part("notices").append(h("div.banner", marks, h("span", null, text), button));
}

/** @param {string} cause */
function fail(cause) {
  const what = shown ? "Something went wrong. Your saved games are safe." : "The game could not be loaded.";
  notify("failure", `${what} ${cause}`, "Reload", () => location.reload());
  if (!shown) part("status").textContent = "Not loaded";
}

/**
 * @param {number} edition
 * @param {object} view
 */
function draw(edition, view) {
  if (shown?.model.edition === edition) return shown.model.show(view);
  notify("refusal", null);
  if (shown) shown.remove();
  else void keepForOffline();
  const [model, el] = [new Model(edition, ask), part("screen")];
  model.show(view);
  el.replaceChildren();
  el.scrollTop = 0;
  shown = { model, remove: widget.render({ model, el }) };
}

/** @param {News} news */
function heed({ place, keepsLink, files, notice, links, file }) {
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.screen === place.screen ? "page" : null;
  document.body.classList.remove("loading");
  // The history's entry outlives a reload, and no other tab shares it.
  if (JSON.stringify(place) !== JSON.stringify(history.state) || (location.search && !keepsLink)) {
    history.replaceState(place, "", keepsLink ? location.href : location.pathname);
  }
  if (notice) notify("refusal", notice);
  if (links) openSharing(/** @type {HTMLDialogElement} */ (part("sharing")), links, ask);
  if (file) download(file.name, file.text);
  if (files.length && !hasPlayed) {
    hasPlayed = true;
    void navigator.serviceWorker?.ready.then(({ active }) => active?.postMessage("keep all"));
  }
}

/** Only now, so that a first visit downloads nothing twice. It needs HTTPS or localhost. */
async function keepForOffline() {
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch (error) {
    console.warn("5 Towers cannot be kept for use offline.", error);
  }
}

worker.onerror = () => fail("Its engine did not start. Check the connection, and that the browser is recent.");
worker.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => {
  if (data.kind === "failure") {
    fail(data.cause);
  } else if (data.kind === "progress") {
    progress.value = data.share;
    part("status").textContent = data.share < 1 ? `Downloading, ${Math.floor(100 * data.share)}%` : "Starting…";
  } else {
    draw(data.news.edition, JSON.parse(data.view));
    heed(data.news);
    if (data.isStored !== wasStored) notify("storage", data.isStored ? null : NOT_STORED);
    wasStored = data.isStored;
  }
};
ask({ do: "start", assets, base: document.baseURI, link: location.search, place: history.state });

for (const tab of tabs) tab.onclick = () => ask({ do: "show", screen: `${tab.dataset.screen}` });
closeDialogsOnBack(part("screen"));
part("share").onclick = () => ask({ do: "share" });
const rules = rulesDialog({ powers: Object.keys(POWER_NOTES), house: [] }, () => {});
part("rules").append(rules.querySelector(".ft-topics"));
