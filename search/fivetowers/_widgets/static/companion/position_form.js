// The companion's form for a position, and the deck whose cards are clicked into it.
import { h, icon } from "../dom.js";
import { switchBar } from "../board/bars.js";
import { hasOnlyTouch } from "../pointer.js";
import { cardName } from "../board/cards.js";
import { HOUSE_NOTES, POWER_NOTES } from "../board/rules.js";

const SUIT_LETTERS = { candy: "c", scary: "s", tree: "t", scrap: "r", sand: "n" };

export function deckElement(screen, deck) {
  const card = (each) =>
    h(
      "button.chip.loose",
      {
        class: [each.suit, !each.free && "used"],
        "data-key": cardName(each),
        "aria-label": cardName(each),
        "aria-pressed": `${each.here}`,
        title: each.places.join(", ") || null,
        disabled: !each.message,
        onclick: (event) => screen.send(each.message, event),
      },
      icon("suit"),
      `${each.value}`,
    );
  const row = ([suit, letter]) =>
    h(
      "div.deck-row",
      { "data-key": suit },
      h("kbd.letter", { title: `Type ${letter} for ${suit}` }, letter),
      h("div.deck-cards", null, deck.filter((each) => each.suit === suit).map(card)),
    );
  const onmousedown = (event) => event.preventDefault(); // The field keeps the focus.
  return h("div.deck", { role: "group", "aria-label": "deck", onmousedown }, Object.entries(SUIT_LETTERS).map(row));
}

export function positionForm(screen, { texts, labels, names, active, choices, seat_counts, switches, deck, pile }) {
  const submit = { do: "use" };
  const seats = [...Array(choices.players).keys()];
  const field = (name, placeholder) =>
    screen.field(name, texts[name], {
      submit,
      placeholder,
      "aria-label": labels[name] ?? name,
      class: name === active && "active",
      inputmode: name in labels && hasOnlyTouch() && "none", // The deck is its keypad.
    });
  const labelled = (name, placeholder) =>
    h("label.form-field", null, h("span.topic-title", null, name), field(name, placeholder));
  const choice = (title, name, values, word) => {
    const control = (value) => ({
      label: word(value),
      chosen: choices[name] === value,
      message: { do: "pick", choice: name, value },
    });
    return switchBar(screen, title, values.map(control), h("span.levels-name", null, title));
  };
  const toggle = ([name, on]) =>
    h(
      "label.tick-box",
      { title: (POWER_NOTES[name] ?? HOUSE_NOTES[name]).brief },
      h("input", {
        type: "checkbox",
        checked: on,
        oninput: (event) => screen.send({ do: "pick", switch: name }, event),
      }),
      HOUSE_NOTES[name]?.label ?? `${name} power`,
    );
  const seatRow = (seat) =>
    h(
      "div.form-player",
      null,
      h("b", null, `Seat ${seat}`),
      field(`Seat ${seat} name`, "Name"),
      field(`Seat ${seat} towers`, `${labels[`Seat ${seat} towers`]}, from the bottom: c14 10 t9`),
      field(`Seat ${seat} rubble`, labels[`Seat ${seat} rubble`]),
    );
  return h(
    "div.card.position",
    null,
    h(
      "div.form-wrap",
      null,
      choice("Players", "players", seat_counts, String),
      choice("Bids first", "starter", seats, (seat) => names[seat]),
      choice("Deck", "cycle", [1, 2], (cycle) => (cycle === 1 ? "First" : "Reshuffled")),
    ),
    h("div.form-wrap", null, Object.entries(switches).map(toggle)),
    seats.map(seatRow),
    h(
      "div.form-piles",
      null,
      labelled("Display", "Empty if a deal is due"),
      labelled("Bids so far", "From the starter: p/2"),
      labelled("Discards", "All other cards are still to be drawn"),
    ),
    h(
      "div.keypad",
      null,
      h(
        "div.keypad-head",
        null,
        h("span.lead.gap", null, "Cards that you pick go into ", h("b", null, labels[active]), ", and out again."),
        h("button.button.keypad-done", { onclick: (event) => event.target.closest(".ft-root").focus() }, "Done"),
      ),
      deckElement(screen, deck),
    ),
    h(
      "div.form-wrap.form-foot",
      null,
      h("span.lead.gap", null, `Cards left to draw: ${pile}. For a new game, leave all the cards out.`),
      screen.button({ label: "Cancel", message: { do: "cancel" }, look: "quiet" }),
      screen.button({ label: "Use this position", message: submit, look: "primary" }),
    ),
  );
}
