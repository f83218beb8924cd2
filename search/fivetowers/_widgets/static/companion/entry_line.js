// The line in which a real game is typed. It never waits for Python: see entry_line.py.
import { h } from "../dom.js";

/** @import { HandedText, Screen } from "../views.js" */

const ENTRY_SEPARATOR = " / ";

export class EntryLine {
  /** @param {Screen} screen */
  constructor(screen) {
    this.screen = screen;
    this.text = "";
    /** @type {HandedText | null} */
    this.handed = null;
  }

  /** @param {HandedText} handed */
  receive(handed) {
    if (handed.number === this.handed?.number) return;
    const earlier = this.handed?.text ?? "";
    const typed = this.text.startsWith(earlier) ? this.text.slice(earlier.length) : this.text;
    const kept = handed.replaces ? "" : typed.replace(/^[\s/]+/, "");
    this.text = [handed.text, kept].filter(Boolean).join(ENTRY_SEPARATOR);
    this.handed = handed;
  }

  /** @param {Event} event */
  submit(event) {
    const { text, handed } = this;
    if (!text.trim()) return;
    this.text = "";
    this.handed = handed && { ...handed, text: "" };
    this.screen.send({ do: "enter", text, seen: handed?.number }, event);
    this.screen.draw();
  }

  /**
   * @param {HandedText} handed
   * @param {boolean} isDeal
   */
  element(handed, isDeal) {
    this.receive(handed);
    const field = h("input.field.entry-text", {
      "aria-label": "Type a move",
      "data-key": "entry",
      value: this.text,
      placeholder: isDeal ? "c11 c3 t0 r15 n7" : "Type here",
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      oninput: (/** @type {Event & { target: HTMLInputElement }} */ event) => {
        this.text = event.target.value;
        if (isDeal) this.screen.send({ do: "type", text: this.text }, event);
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && !event.shiftKey) this.submit(event);
      },
    });
    const onclick = (/** @type {Event} */ event) => this.submit(event);
    const look = { class: isDeal && "primary", "data-key": "submit", onclick };
    return h("span.entry-field", null, field, h("button.button", look, isDeal ? "Deal" : "Enter"));
  }
}
