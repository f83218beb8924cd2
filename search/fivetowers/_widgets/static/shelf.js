// The saved games: the one that is offered back, and the list of them all. See shelf.py.
import { dialog, h } from "./dom.js";

/** @import { Screen, Shelf } from "./views.js" */

/** @param {Screen} screen */
export function shelfButton(screen) {
  return screen.button({ label: "Saved games", message: { do: "shelf" }, look: "quiet" });
}

export const LEARN = { label: "Learn in five minutes", message: { do: "learn" } };
export const PROGRESS = { label: "Your progress", message: { do: "progress", open: true } };

/**
 * @param {Screen} screen
 * @param {{ offer?: { file: string, summary: string }, invites?: boolean }} view
 */
export function offerBar(screen, { offer, invites }) {
  if (!(offer || invites) || screen.offerDeclined) return null;
  const decline = () => {
    screen.offerDeclined = true;
    screen.draw();
  };
  const resume = { label: "Resume", message: { do: "resume", file: offer?.file }, look: "primary" };
  return h(
    "div.offer",
    null,
    h("span", null, h("b", null, offer ? "Unfinished game. " : "New to 5 Towers?"), offer?.summary),
    screen.button(offer ? resume : LEARN),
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
