// The guided game's bar: its steps, and the names of the suits. See guided_game.py.
import { h, icon } from "../dom.js";
import { switchBar } from "../board/bars.js";

/** @import { Guide, Screen } from "../views.js" */

/**
 * @param {Screen} screen
 * @param {Guide} guide
 */
export function guideBar(screen, { steps, suits }) {
  const name = (/** @type {string} */ suit) => h("span.chip", { class: suit }, icon("suit"), suit);
  return h(
    "div.guide",
    null,
    switchBar(screen, "Steps", steps, null),
    h("div.suit-names", { role: "group", "aria-label": "suits" }, suits.map(name)),
  );
}
