// A player's track record, from the view that progress.py computes.
import { dialog, h } from "../dom.js";

/** @import { Progress, Screen } from "../views.js" */

/**
 * @param {Screen} screen
 * @param {Progress} progress
 */
export function progressDialog(screen, progress) {
  const { title, summary, left_out, top, levels, mistakes, controls } = progress;
  const bar = (/** @type {number} */ level, /** @type {number} */ game) =>
    h(
      "span.level-bar",
      { role: "listitem", "data-key": game, style: `--share: ${level / top}` },
      level.toFixed(0),
    );
  const mistake = (/** @type {string[]} */ [kind, cost]) =>
    h("div.mistake-kind", { "data-key": kind }, h("b", null, kind), h("span", null, cost));
  const file = (/** @type {string[]} */ [name, why]) =>
    h("div", { role: "listitem", "data-key": name }, h("b", null, name), `: ${why}`);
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
    left_out.length > 0 && [
      h("div.topic-title", null, "Files that are left out"),
      h(
        "div.left-out",
        { role: "list", tabindex: 0, "aria-label": "files that are left out" },
        left_out.map(file),
      ),
    ],
    h(
      "div.controls",
      null,
      controls.map((control) => screen.button(control)),
    ),
  );
}
