// Marks that are too small for a finger share one target, which picks the nearest of them.

/**
 * The index of the element, of those in the event's target that match `selector`, that is nearest
 * to the pointer. It is -1 if there is none.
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
