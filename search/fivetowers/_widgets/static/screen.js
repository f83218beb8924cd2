// Draws the view that Python computes, and sends back what was clicked: see screen.py.
import { h, patchChildren } from "./dom.js";
import { Hand } from "./board/hand.js";
import { keepingFocus, listenToKeys } from "./keyboard.js";
import { locateCards, moveCards } from "./board/motion.js";
import { EntryLine } from "./companion/entry_line.js";
import { download, focused, hidesPicture, mayTakeFocus, saveNotebook } from "./notebook.js";
import { hasOnlyTouch } from "./pointer.js";
import { Revealer } from "./reveal.js";

const PATIENCE_MS = 6000;
const SETTLING_MS = 300; // For the cell to finish, and its output to join the page.
const SILENCE = "The kernel is not answering. If it has stopped, run this cell again to resume.";
// These may be clicked in quick succession, without waiting for an answer.
const REPEATABLE = ["by", "go", "tab", "stop", "type", "pick", "coach", "enter", "undo", "shelf"];
const FIELDS = hasOnlyTouch() ? [] : [".ft-position .ft-active", ".ft-entry-text"];
const FOCUS_ORDER = [
  ".ft-dialog",
  ".ft-option",
  ...FIELDS,
  ".ft-controls .ft-primary:enabled",
  ".ft-can-place",
  ".ft-bid:enabled",
];

export class Screen {
  /** A page is a function of the screen, which gives {felt, dialog}. */
  constructor(model, el, pages) {
    this.model = model;
    this.pages = pages;
    this.view = model.get("_view");
    this.hand = new Hand(this.send, this.draw);
    this.entry = new EntryLine(this);
    this.panel = null; // The dialog or the menu that is open.
    this.unfolded = new Set(); // The seats that a phone shows in full, by request.
    this.pointed = null; // The move whose result is shown on the cards.
    this.typed = {}; // Text that Python may not have echoed yet, by field.
    this.waiting = null; // A timer, while Python has yet to answer a click.
    this.silent = false;
    this.content = h("div.content");
    this.flights = h("div.flights", { inert: true, "aria-hidden": "true" });
    this.root = h(
      "div.root.table",
      { role: "group", "aria-label": "5 Towers" },
      this.content,
      this.flights,
    );
    this.revealer = new Revealer(this.root);
    listenToKeys(this.root, () => this.open(null));
    this.root.addEventListener("click", this.dismiss);
    el.append(this.root);
    this.draw();
    model.on("change:_view", this.receive);
    model.on("msg:custom", this.deliver);
    // Again at the first click, in case the widget was out of sight or its cell still running.
    this.clicked = false;
    this.settling = setTimeout(this.settle, SETTLING_MS);
  }

  settle = () => {
    saveNotebook(this.root);
    if (!hidesPicture(this.root)) this.post({ do: "drop-picture" });
    const takesKeys = this.view.kind === "table" || this.view.companion;
    if (!takesKeys || this.view.revision > 1 || !mayTakeFocus(this.root)) return;
    const field = FIELDS.map((selector) => this.root.querySelector(selector)).find(Boolean);
    (field ?? this.root).focus({ preventScroll: true });
  };

  remove() {
    this.model.off("change:_view", this.receive);
    this.model.off("msg:custom", this.deliver);
    this.post({ do: "unseen" });
    this.stopWaiting();
    clearTimeout(this.settling);
  }

  receive = () => {
    const previous = this.view;
    this.view = this.model.get("_view");
    if (previous.revision === this.view.revision) return this.draw(); // A search has news.
    const sameGame = previous.game === this.view.game && previous.kind === this.view.kind;
    if (!sameGame || this.view.progress || !this.view.leave !== !previous.leave) this.panel = null;
    this.stopWaiting();
    this.hand.drop();
    this.pointed = null;
    this.typed = {};
    const before = sameGame ? locateCards(this.content) : [];
    this.draw();
    // After a click too, the next entry may be typed at once. A finger would raise a keyboard.
    const active = focused(this.root);
    if (this.root.contains(active) && !active.matches("input, :focus-visible") && matchMedia("(hover: hover)").matches) {
      this.root.querySelector(".ft-felt:not([inert]) .ft-entry-text")?.focus({ preventScroll: true });
    }
    if (this.view.kind === "table") moveCards(this.content, this.flights, before);
  };

  /** Of several views of one widget, the one that asked for a file saves it. */
  deliver = (file) => {
    if (this.wantsFile) download(file.download, file.text);
    this.wantsFile = false;
  };

  send = (message, event) => {
    if (!REPEATABLE.includes(message.do)) {
      // The second half of a double click may land on the next turn's button.
      if (this.waiting || (event.detail > 1 && message.do !== "simulate")) return;
      this.waiting = setTimeout(this.giveUp, PATIENCE_MS);
      this.wantsFile = message.do === "export";
      this.draw();
    }
    if (!this.post(message)) this.giveUp();
    if (!this.clicked) saveNotebook(this.root);
    this.clicked = true;
  };

  post(message) {
    try {
      this.model.send({ ...message, game: this.view.game, revision: this.view.revision });
      return true;
    } catch {
      return false; // The kernel has been restarted.
    }
  }

  giveUp = () => {
    this.stopWaiting();
    this.silent = true;
    this.draw();
  };

  stopWaiting() {
    clearTimeout(this.waiting);
    this.waiting = null;
    this.silent = false;
  }

  open(panel) {
    if (this.view.shelf) this.post({ do: "shelf", count: 0 });
    if (this.view.progress) this.post({ do: "progress", open: false });
    const closed = this.panel;
    this.panel = panel;
    this.hand.drop();
    this.draw();
    if (!closed || panel) return;
    const opener = this.root.querySelector(`button[data-key="${closed}"]`);
    (opener?.offsetWidth ? opener : this.root.querySelector(".ft-menu-button"))?.focus();
  }

  /** A click elsewhere closes the menu, and ends a preview that a finger began. */
  dismiss = ({ target }) => {
    const closes = this.panel === "menu" && !target.closest(".ft-menu-button, .ft-levels");
    const ends = this.pointed && target.closest(".ft-board") && !target.closest(".ft-fold");
    if (closes) this.panel = null;
    if (ends) this.pointed = null;
    if (closes || ends) this.draw();
  };

  point(move) {
    this.pointed = move;
    queueMicrotask(this.draw); // Not at once: focus also moves in the middle of a redraw.
  }

  draw = () => {
    const { felt, dialog } = this.pages[this.view.kind](this);
    const parts = [h("div.felt", { inert: Boolean(dialog) }, felt), dialog].filter(Boolean);
    this.root.setAttribute("aria-disabled", this.waiting !== null);
    keepingFocus(this.root, FOCUS_ORDER, () => patchChildren(this.content, parts));
    // A held card's choices are elsewhere on the table: take the keyboard there.
    if (this.hand.held !== this.shownHeld) this.root.querySelector(".ft-option")?.focus();
    this.shownHeld = this.hand.held;
    this.revealer.update(this.view.revision, this.root.contains(focused(this.root)));
  };

  /** A button that sends `message`, unless it is not `usable`. */
  button = ({ label, message, usable, key, look, chosen, blurb }, content = label, shape = "button") =>
    h(
      `button.${shape}`,
      {
        class: look,
        "data-key": label,
        "aria-label": label,
        "aria-keyshortcuts": key,
        "aria-pressed": chosen != null && `${chosen}`,
        title: blurb,
        disabled: usable === false,
        onclick: (event) => this.send(message, event),
      },
      content,
    );

  /** A text field whose text Python keeps. Enter sends `submit`. */
  field(name, text, { submit, ...attributes } = {}) {
    const tell = (event) => {
      this.typed[name] = event.target.value;
      this.send({ do: "type", field: name, text: event.target.value }, event);
    };
    return h("input.field", {
      "aria-label": name,
      "data-key": name,
      value: this.typed[name] ?? text ?? "",
      spellcheck: "false",
      oninput: tell,
      onfocus: (event) => {
        this.send({ do: "type", field: name }, event); // With no text, which a pick may be changing.
        requestAnimationFrame(() => event.target.scrollIntoView({ block: "nearest" })); // Clear of a keypad.
      },
      onkeydown: (event) => {
        if (submit && event.key === "Enter") this.send(submit, event);
      },
      ...attributes,
    });
  }

  notices() {
    const texts = this.silent ? [...this.view.notices, this.model.silence ?? SILENCE] : this.view.notices;
    return texts.map((text) => h("div.notice", { role: "alert" }, text));
  }
}
