// Whatever opens in answer to the user is scrolled into view, however far the page has moved.

/** @typedef {(element: Element, revision: number) => string} Edition Changes when it is news. */

/** @type {Edition} The same refusal is news each time that it is earned. */
const atEachAnswer = (element, revision) => `${revision} ${element.textContent}`;
/** @type {Edition} */
const whenReworded = (element) => `${element.textContent}`;
/** @type {Edition} Advice stays while the user goes on with a move. */
const onArrival = () => "";
/** @type {Edition} Each of the study board's views, such as Compare, has its own panel. */
const atEachView = (element) => `${element.closest(".ft-felt")?.querySelector("[aria-pressed=true]")?.ariaLabel}`;

/** @type {[string, Edition][]} The most urgent is first. */
const NEWS = [
  [".ft-dialog [role=alert]", atEachAnswer],
  [".ft-dialog", onArrival],
  [".ft-notice", atEachAnswer],
  [".ft-actions:has(.ft-error)", atEachAnswer],
  [".ft-actions:has(.ft-answers)", atEachAnswer],
  [".ft-warning", onArrival],
  [".ft-actions:has(.ft-hint)", onArrival],
  [".ft-board > .ft-deck", onArrival],
  [".ft-side [role=status]", whenReworded],
  // On the web page, nothing but the game can be scrolled away.
  [".ft-app .ft-top:has(.ft-level + [aria-pressed=true]) ~ .ft-desk .ft-side", atEachView],
  [".ft-app .ft-actions.ft-yours", onArrival],
  [".ft-column:has([aria-expanded=true]:focus) + .ft-column > .ft-topic-title", atEachAnswer],
];

export class Revealer {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    /** @type {Map<string, string>} */
    this.shown = new Map();
  }

  /**
   * @param {number} revision
   * @param {boolean} mayScroll
   */
  update(revision, mayScroll) {
    const before = this.shown;
    this.shown = new Map();
    const news = NEWS.flatMap(([selector, edition]) => {
      const element = [...this.root.querySelectorAll(selector)].at(-1);
      if (!element) return [];
      this.shown.set(selector, edition(element, revision));
      return this.shown.get(selector) === before.get(selector) ? [] : [element];
    });
    if (!mayScroll || !news.length) return;
    news[0].scrollIntoView({ block: "nearest" });
    // What is taller than the window is read from its top.
    news[0].firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
