// What belongs to no player: the display, the two piles, the log and the final score sheet.
import { dialog, h, icon, signed } from "../dom.js";
import { cardChip, cardFace, wordsAndCards } from "./cards.js";
import { SCORE_PARTS } from "./seats.js";

/** A null among `cards` is the gap left by one that was taken. */
export function displayElement(cards, hand) {
  const place = (card, index) => {
    const key = `display ${index} ${card?.suit}`;
    return h("div.place", null, card && cardFace(card, { zone: "display", hand, key }));
  };
  return h("div.display", { role: "group", "aria-label": "display" }, cards.map(place));
}

export function pilesElement(board, showDiscards) {
  const stack = (name, count) =>
    h("span.stack", { class: !count && "empty", "data-pile": name }, h("b", null, `${count}`));
  return h(
    "div.piles",
    null,
    h(
      "div.pile",
      { title: "The game goes twice through the deck: the discards are reshuffled once" },
      stack("draw", board.cards_left),
      h("span.pile-name", null, "Cards left"),
      h("span.pile-note", null, `Deck ${board.cycle} of 2`),
    ),
    h(
      "button.pile.discards",
      { "aria-label": "Discards", "data-key": "discards", onclick: showDiscards },
      stack("discard", board.discard.length),
      h("span.pile-name", null, "Discards"),
      h("span.pile-note", null, board.cycle === 1 ? "Will return" : "Look"),
    ),
  );
}

export function discardsDialog(board, close) {
  const row = ({ suit }) => {
    const cards = board.discard.filter((card) => card.suit === suit);
    return h(
      "div.discard-row",
      { class: suit },
      h("span.suit-name", null, icon("suit"), suit),
      h("span.chips", null, cards.length ? cards.map((card) => cardChip(card)) : "none"),
    );
  };
  const fate =
    board.cycle === 1
      ? "These cards come back: they are shuffled into a new draw pile when this one runs out."
      : "These cards are out of the game: there is no second reshuffle.";
  return dialog("Discards", close, h("div.lead", null, fate), board.seats[0].towers.map(row));
}

/** An entry's `words` are strings and cards. The CSS reverses them back, to stay at the end. */
export function logElement(entries) {
  const line = ({ seat, name, words }, index) =>
    h(
      "div.entry",
      { class: seat == null ? "aside" : `player-${seat}`, "data-key": index },
      name && h("b", null, `${name} `),
      wordsAndCards(words),
    );
  return h(
    "div.log-frame",
    null,
    h("div.log", { role: "log", "aria-label": "log", tabindex: 0 }, entries.map(line).reverse()),
  );
}

export function scoreSheet(seats) {
  const parts = Object.keys(seats[0].parts);
  const cell = (role, attributes, ...content) => h("span", { role, ...attributes }, content);
  const row = (seat) =>
    h(
      "div.sheet-row",
      { role: "row", class: seat.won && "won" },
      cell("rowheader", null, seat.won && icon("crown"), seat.name),
      parts.map((part) => cell("cell", null, signed(seat.parts[part]))),
      cell("cell", null, signed(seat.score)),
    );
  return h(
    "div.sheet",
    { role: "table", "aria-label": "score sheet", style: `--parts: ${parts.length}` },
    h(
      "div.sheet-row.sheet-head",
      { role: "row" },
      cell("columnheader", null, "player"),
      parts.map((part) => cell("columnheader", { title: SCORE_PARTS[part] }, icon(part), part)),
      cell("columnheader", null, "total"),
    ),
    seats.toSorted((one, other) => other.score - one.score).map(row),
  );
}
