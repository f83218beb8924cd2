// A reason: its sentences, its two futures, the moves to compare with, and its cards lit.
import { h } from "../dom.js";
import { futureElement } from "./futures.js";

/** @import { Board, Card, Screen, Why } from "../views.js" */

/**
 * Set the advice against another move, until the next click that Python answers.
 * @param {Screen} screen
 * @param {string | undefined} move
 */
export function compareWith(screen, move) {
  screen.compared = { revision: screen.view.revision, move };
  screen.draw();
}

/**
 * The reason against the move that the player has chosen to compare with.
 * @param {Screen} screen
 * @param {Why | undefined} why
 */
export function chosenWhy({ compared, view }, why) {
  const move = compared?.revision === view.revision && compared.move;
  return why?.others.find(({ alternative }) => alternative === move) ?? why;
}

/**
 * @param {Screen} screen
 * @param {Why} why
 * @param {string | false} lead Words to go before the first sentence.
 */
export function whyElements(screen, why, lead = false) {
  const shown = chosenWhy(screen, why) ?? why;
  if (!shown.sentences.length) return [shown.text];
  const [order, ...reasons] = shown.sentences;
  const choice = (/** @type {Why} */ { alternative, label }) =>
    h(
      "button.versus",
      {
        "data-key": alternative,
        "aria-label": `Compare with: ${label}`,
        "aria-pressed": `${alternative === shown.alternative}`,
        onclick: () => compareWith(screen, alternative),
      },
      label,
    );
  const choices = [why, ...why.others];
  if (why.futures[0].outcome) choices.sort((one, other) => amountOf(one) - amountOf(other));
  return [
    h("div.advice", null, h("b", null, lead, order), reasons.map((each) => [" ", h("span", null, each)])),
    h("div.futures", null, shown.futures.map(futureElement)),
    h(
      "div.futures-foot",
      null,
      why.others.length > 0 && h("div.choices", null, "Compare with", choices.map(choice)),
      h("div.futures-legend", null, shown.legend),
    ),
  ];
}

/** @param {Why} why It is set against a bid or a pass. */
function amountOf({ alternative }) {
  return Number(alternative?.split(" ")[1] ?? 0);
}

/**
 * The cards that the advice moves are lit, and the others that it names are ringed.
 * @param {Board} board
 * @param {Why | undefined} why
 */
export function withLights(board, why) {
  if (!why) return board;
  // Advice names a card with its place, once for each copy that it moves. A lesson names it bare.
  const unlit = [...why.cards];
  const light = (/** @type {string} */ place) => (/** @type {Card | null} */ card) => {
    const name = `${card?.suit}${card?.value}`;
    const at = unlit.indexOf(`${place} ${name}`);
    if (at >= 0) unlit.splice(at, 1);
    const fate = at >= 0 || unlit.includes(name) ? "advised" : why.noted.includes(name) && "noted";
    return fate ? { ...card, fate } : card;
  };
  const seats = board.seats.map((seat) => {
    if (!seat.to_move) return seat;
    const towers = seat.towers.map((tower) => ({
      ...tower,
      cards: tower.cards.toReversed().map(light("tower")).reverse(),
    }));
    return { ...seat, towers, rubble: seat.rubble.map(light("rubble")) };
  });
  return { ...board, seats, display: board.display.map(light("display")) };
}
