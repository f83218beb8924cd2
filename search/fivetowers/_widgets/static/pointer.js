// What a finger cannot do as a mouse does: hover, and hit a small mark.

/** @import { Message, Screen } from "./views.js" */

/** There, a text field that gets the focus raises a keyboard over half of the screen. */
export function hasOnlyTouch() {
  return !matchMedia("(hover: hover)").matches && matchMedia("(pointer: coarse)").matches;
}

/**
 * Handlers for a button that shows its move when it is pointed at, and plays it when it is clicked.
 * A finger points by a first tap.
 * @param {Screen} screen
 * @param {{ move: string, message: Message }} row
 */
export function pointThenPlay(screen, { move, message }) {
  const hover = (/** @type {string | null} */ pointed) => (/** @type {PointerEvent} */ event) => {
    screen.usesFinger = event.pointerType === "touch";
    if (!screen.usesFinger) screen.point(pointed);
  };
  return {
    onpointerenter: hover(move),
    onpointerleave: hover(null),
    onfocus: (/** @type {{ target: Element }} */ { target }) =>
      target.matches(":focus-visible") && screen.point(move),
    onblur: () => screen.usesFinger || screen.point(null),
    onclick: (/** @type {Event} */ event) => {
      if (!screen.usesFinger) screen.send(message, event);
      else if (screen.pointed !== move) screen.point(move);
      else screen.send(message, new Event("click")); // A quick second tap is no stray double click.
    },
  };
}

/**
 * Small marks share one target. Of those in it that match `selector`, this is the index of the one
 * that is nearest to the pointer.
 * @param {MouseEvent} event
 * @param {string} selector
 */
export function nearestMark({ currentTarget, clientX, clientY }, selector) {
  const marks = /** @type {Element} */ (currentTarget).querySelectorAll(selector);
  const distances = [...marks].map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  });
  return distances.indexOf(Math.min(...distances));
}
