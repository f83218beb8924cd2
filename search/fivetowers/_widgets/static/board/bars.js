// The bars that frame a board: the one at the top, and the prompt with its controls.
import { h, icon } from "../dom.js";
import { cardChip, cardName } from "./cards.js";
import { compareWith, whyElements } from "./why.js";

export function topBar(note, ...rest) {
  const logo = h("span.logo", null, icon("skyline"), h("span", null, "5 Towers"));
  return h("div.top", null, logo, note && h("span.round", null, note), rest);
}

/** On a phone, a button stands for these items. On a wider screen they are in the bar itself. */
export function topMenu(screen, ...items) {
  const isOpen = screen.panel === "menu";
  const toggle = {
    "data-key": "menu",
    "aria-label": "Menu",
    "aria-expanded": `${isOpen}`,
    onclick: () => screen.open(isOpen ? null : "menu"),
  };
  return [h("button.button.quiet.menu-button", toggle, icon("menu")), h("div.top-menu", null, items)];
}

export function opener(screen, panel, label, prepare) {
  const onclick = () => {
    prepare?.();
    screen.open(panel);
  };
  return h("button.button.quiet", { "data-key": panel, onclick }, label);
}

/** Controls of which one is chosen. */
export function switchBar(screen, label, controls, heading) {
  const button = (each) => screen.button(each, each.label, "level");
  return h("div.levels", { role: "group", "aria-label": label }, heading, controls.map(button));
}

/** `extra` goes before the controls. */
export function actionBar(screen, extra) {
  const { prompt, controls, tally, over, hint, warning } = screen.view;
  const { hand } = screen;
  const labels = hand.held?.card.options.map((option) => option.label.toLowerCase());
  const choice = hand.held && `Choose for ${cardName(hand.held.card)}: ${labels.join(", or ")}.`;
  const owed = (card, index) =>
    card
      ? cardChip(card, { zone: card.paid && "paid", hand, key: `tally ${index}` })
      : h("span.owed", { "data-key": index });
  const control = (each) => {
    const content = each.amount ? [h("small", null, "Bid "), `${each.amount}`] : each.label;
    const button = screen.button(each, content);
    if (hint && each.message.do === "bid") {
      button.onpointerenter = () => compareWith(screen, each.label.toLowerCase());
    }
    return button;
  };
  return h(
    "div.actions",
    { class: [prompt.yours && "yours", over && "over", warning && "warning", screen.view.kind === "table" && screen.view.leave && "guided"] },
    h(
      "div.prompt",
      { role: "status" },
      h("div.prompt-title", null, h("span", null, prompt.title), tally.map(owed)),
      h(
        "div.prompt-detail",
        { class: hand.refusal && "error" },
        hand.refusal ?? choice ?? prompt.detail,
      ),
    ),
    screen.view.choices?.length > 0 &&
      h("div.answers", { role: "group", "aria-label": "builds" }, screen.view.choices.map(control)),
    h("div.controls", null, extra, controls.map(control)),
    hint &&
      h(
        "div.hint",
        { role: "note", "aria-label": "hint" },
        whyElements(screen, hint, !warning && "Hint: "),
      ),
  );
}
