// A reason: its sentences, its figures behind a click, and its cards lit on the board.
import { h } from "../dom.js";

/** @import { Board, Card, Screen, Why } from "../views.js" */

/**
 * @param {Screen} screen
 * @param {Why} why
 */
export function whyElements(screen, { text, figures }) {
  const toggle = () => {
    screen.showsFigures = !screen.showsFigures;
    screen.draw();
  };
  const row = (/** @type {string[]} */ cells, /** @type {number} */ line) =>
    h(
      "div.facts-row",
      { role: "row", "data-key": line },
      cells.map((cell, column) => {
        const role = column ? (line ? "cell" : "columnheader") : line ? "rowheader" : "cell";
        return h("span", { role }, cell);
      }),
    );
  const isOpen = Boolean(screen.showsFigures);
  return [
    text,
    figures.length > 0 && [
      " ",
      h("button.link", { "aria-expanded": `${isOpen}`, onclick: toggle }, "Figures"),
      isOpen && h("div.facts", { role: "table", "aria-label": "figures" }, figures.map(row)),
    ],
  ];
}

/**
 * The cards that the advice moves are lit, and the others that it names are ringed.
 * @param {Board} board
 * @param {Why | undefined} why
 */
export function withLights(board, why) {
  if (!why) return board;
  const light = (/** @type {Card | null} */ card) => {
    const name = `${card?.suit}${card?.value}`;
    const fate = why.cards.includes(name) ? "advised" : why.noted.includes(name) && "noted";
    return fate ? { ...card, fate } : card;
  };
  const seats = board.seats.map((seat) => {
    if (!seat.to_move) return seat;
    const towers = seat.towers.map((tower) => ({ ...tower, cards: tower.cards.map(light) }));
    return { ...seat, towers, rubble: seat.rubble.map(light) };
  });
  return { ...board, seats, display: board.display.map(light) };
}
