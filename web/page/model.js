// What a widget's script expects of a notebook: a model that has a view, and takes messages.

/** @import { Request } from "./messages.js" */

export class Model {
  silence = "This is taking longer than usual. If nothing happens, reload the page.";

  /**
   * @param {number} edition
   * @param {(request: Request) => void} ask
   */
  constructor(edition, ask) {
    this.edition = edition;
    this.ask = ask;
    this.view = {};
    /** @type {Map<string, () => void>} */
    this.listeners = new Map();
  }

  /** @param {object} view */
  show(view) {
    this.view = view;
    this.listeners.get("change:_view")?.();
  }

  get() {
    return this.view;
  }

  /**
   * @param {string} name
   * @param {() => void} listener
   */
  on(name, listener) {
    this.listeners.set(name, listener);
  }

  /** @param {string} name */
  off(name) {
    this.listeners.delete(name);
  }

  /** @param {{ do: string }} event */
  send(event) {
    const isForNotebooks = event.do === "drop-picture" || event.do === "unseen";
    if (!isForNotebooks) this.ask({ do: "event", event, edition: this.edition });
  }
}
