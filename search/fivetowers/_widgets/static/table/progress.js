// A player's track record, from the view that progress.py computes.
import { dialog, h } from "../dom.js";

/** @import { Progress, Screen } from "../views.js" */

/**
 * @param {Screen} screen
 * @param {Progress} progress
 */
export function progressDialog(screen, { title, summary, top, levels, mistakes, controls }) {
  const bar = (/** @type {number} */ level, /** @type {number} */ game) =>
    h(
      "span.level-bar",
      { role: "listitem", "data-key": game, style: `--share: ${level / top}` },
      level.toFixed(0),
    );
  const mistake = (/** @type {string[]} */ [kind, cost]) =>
    h("div.mistake-kind", { "data-key": kind }, h("b", null, kind), h("span", null, cost));
  return dialog(
    title,
    () => screen.open(null),
    h("div.puzzle-text", { role: "status" }, summary),
    levels.length > 0 && [
      h("div.topic-title", null, "The level of each game, oldest first"),
      h("div.level-bars", { role: "list" }, levels.map(bar)),
    ],
    mistakes.length > 0 && [
      h("div.topic-title", null, "What takes most off the final score"),
      mistakes.map(mistake),
    ],
    h(
      "div.controls",
      null,
      controls.map((control) => screen.button(control)),
    ),
  );
}
