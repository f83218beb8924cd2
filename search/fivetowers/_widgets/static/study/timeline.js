// The ways through a game: the arrows, a strip with a tick for each move, and the variations.
import { h } from "../dom.js";
import { switchBar } from "../board/bars.js";
import { nearestMark } from "../pointer.js";

/** @import { Control, Screen, Tick } from "../views.js" */

/**
 * @param {Screen} screen
 * @param {{ steps: Control[], ticks: Tick[], lines: Control[] }} view
 */
export function timeline(screen, { steps, ticks, lines }) {
  const arrow = (/** @type {Control} */ control) =>
    screen.button({ ...control, blurb: control.label }, h("i.arrow", { class: control.label }));
  return h(
    "div.timeline",
    null,
    steps.map(arrow),
    strip(screen, ticks),
    lines.length > 0 && h("div.lines", null, switchBar(screen, "Lines", lines, null)),
  );
}

/**
 * It is clicked or dragged along. Its keys are those of the arrows.
 * @param {Screen} screen
 * @param {Tick[]} ticks
 */
function strip(screen, ticks) {
  const here = ticks.findIndex((each) => each.here);
  const go = (/** @type {MouseEvent} */ event) => {
    const wanted = nearestMark(event, ".ft-tick");
    if (wanted !== here) screen.send(ticks[wanted].message, event);
  };
  const tick = (/** @type {Tick} */ { label, seat, grade, shared, here: isHere }) =>
    h("span.tick", {
      class: [seat != null && `player-${seat}`, grade, shared && "shared", isHere && "here"],
      title: grade ? `${label} (${grade})` : label,
    });
  return h(
    "div.ticks",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": "Place in the game",
      "aria-valuemax": ticks.length - 1,
      "aria-valuenow": Math.max(here, 0),
      "aria-valuetext": ticks[here]?.label,
      style: `--ticks: ${ticks.length}`,
      onclick: go,
      onpointermove: (/** @type {PointerEvent} */ event) => {
        if (event.buttons === 1) go(event);
      },
    },
    ticks.map(tick),
  );
}
