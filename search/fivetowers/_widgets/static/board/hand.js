// The player's hand: which card it points at or holds, and what a click on a card does.
//
// Python lists each card's `options` ({label, kind, target, message}) or gives the `reason` that
// it has none. A card with one option takes it at once; one with more is held until one is chosen.
import { h } from "../dom.js";
import { cardName } from "./cards.js";
import { shake } from "./motion.js";

export class Hand {
  /** `act(message, event)` sends a choice; `redraw()` is called when the hand has changed. */
  constructor(act, redraw) {
    this.act = act;
    this.redraw = redraw;
    this.drop();
  }

  drop() {
    this.held = null;
    this.pointed = null;
    this.refusal = null;
  }

  /** The attributes that make `card` a button, or null if it is only to be looked at. */
  attributes(card, key) {
    if (!card.options && !card.reason) return null;
    const options = card.options ?? [];
    const label = options.map((option) => option.label).join(" or ");
    const point = (pointed) => () => this.point(pointed);
    return {
      class: [`can-${options[0]?.kind ?? "not"}`, this.held?.key === key && "held"],
      "aria-label": label ? `${cardName(card)}: ${label}` : cardName(card),
      "aria-expanded": options.length > 1 && `${this.held?.key === key}`,
      "data-hint": label || null,
      title: card.reason,
      onclick: (event) => this.click(card, key, event),
      onpointerenter: point(card),
      onpointerleave: point(null),
      onfocus: ({ target }) => target.matches(":focus-visible") && this.point(card),
      onblur: point(null),
    };
  }

  point(card) {
    this.pointed = card;
    // Not at once: focus also moves in the middle of a redraw.
    queueMicrotask(this.redraw);
  }

  click(card, key, event) {
    const options = card.options ?? [];
    if (options.length === 1) return this.act(options[0].message, event);
    if (event.detail > 1) return;
    this.held = options.length && this.held?.key !== key ? { key, card } : null;
    this.refusal = options.length ? null : card.reason;
    if (this.refusal) shake(event.currentTarget);
    this.redraw();
  }

  /** The lit place at the "top" of a tower or "beneath" it. */
  slot(tower, target) {
    const card = this.held?.card ?? this.pointed;
    const option = card?.suit === tower.suit && card.options?.find((o) => o.target === target);
    if (!option && (this.held || !tower.targets.includes(target))) return null;
    const look = { class: [`slot-${target}`, option && "aimed"], "data-key": target };
    if (!option || !this.held) return h("div.slot", look, option ? `${card.value}` : "+");
    return h(
      "button.slot.option",
      { ...look, "aria-label": option.label, onclick: (event) => this.act(option.message, event) },
      target === "top" ? "On top" : "Beneath",
    );
  }

  /** The held card's choices that are not places in a tower. */
  menu(key) {
    const options = this.held?.key === key ? this.held.card.options.filter((o) => !o.target) : [];
    const button = ({ label, message }) =>
      h("button.button.option", { onclick: (event) => this.act(message, event) }, label);
    return options.length > 0 && h("div.menu", null, options.map(button));
  }
}
