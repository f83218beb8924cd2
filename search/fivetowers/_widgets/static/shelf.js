// The saved games: the one that is offered back, and the list of them all. See shelf.py.
import { dialog, h } from "./dom.js";

/** @import { Screen, Shelf } from "./views.js" */

/** @param {Screen} screen */
export function shelfButton(screen) {
  return screen.button({ label: "Saved games", message: { do: "shelf" }, look: "quiet" });
}

/**
 * @param {Screen} screen
 * @param {{ file: string, summary: string } | undefined} offer
 */
export function offerBar(screen, offer) {
  if (!offer || screen.offerDeclined) return null;
  const decline = () => {
    screen.offerDeclined = true;
    screen.draw();
  };
  const message = { do: "resume", file: offer.file };
  return h(
    "div.offer",
    null,
    h("span", null, h("b", null, "Unfinished game. "), offer.summary),
    screen.button({ label: "Resume", message, look: "primary" }),
    h("button.button.quiet", { onclick: decline }, "Not now"),
  );
}

/**
 * @param {Screen} screen
 * @param {Shelf} shelf
 */
export function shelfDialog(screen, { rows, empty, more }) {
  const row = (/** @type {Shelf["rows"][number]} */ { file, players, details, controls }) =>
    h(
      "div.saved",
      { role: "group", "aria-label": players, "data-key": file },
      h("span", null, h("b", null, players), h("span.blurb", null, details)),
      controls.map((control) => screen.button(control)),
    );
  return dialog(
    "Saved games",
    () => screen.open(null),
    rows.length ? rows.map(row) : h("div.lead", null, empty),
    more && screen.button(more),
  );
}
