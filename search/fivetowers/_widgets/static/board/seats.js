// Seats: a player's name, score, five towers and rubble, as board_view.py describes them.
import { h, icon, signed } from "../dom.js";
import { cardChip, cardStorey } from "./cards.js";

export const SCORE_PARTS = {
  cards: "1 for each card in a tower",
  caps: "1 more for each card in a capped tower",
  tallest: "1 more for each card in the tallest tower",
  pairs: "3 for each value in both the scary and the candy tower",
  rubble: "−1 for the first card in the rubble, −2 for the second, and so on",
};

export function towerElement(tower, zone, hand) {
  const storeys = tower.cards.map((card, level) => {
    const key = `${zone} ${tower.suit} ${level}`;
    return [cardStorey(card, { zone, hand, key }), hand?.menu(key)];
  });
  const beneath = hand?.slot(tower, "beneath");
  return h(
    "div.tower",
    { class: tower.suit, role: "group", "aria-label": `${tower.suit} tower` },
    h("div.plinth", { title: `${tower.suit} tower` }, icon("suit"), beneath),
    storeys,
    hand?.slot(tower, "top"),
  );
}

function scoreParts(parts) {
  const part = ([name, points]) =>
    h(
      "span.part",
      { class: [!points && "nil", points < 0 && "loss"], title: `Points for ${name}: ${SCORE_PARTS[name]}` },
      icon(name),
      h("span.part-name", null, `${name} ${points > 0 ? "+" : ""}`),
      h("b", null, signed(points)),
    );
  return h("div.parts", null, Object.entries(parts).map(part));
}

function bubble(seat) {
  // On the side where the towers leave more sky.
  const [first, second, , fourth, fifth] = seat.towers.map((tower) => tower.cards.length);
  const side = Math.max(first, second) > Math.max(fourth, fifth, 5) && "right";
  const say = (key, look, ...words) =>
    h("div.bubble", { class: [look, side], "data-key": key }, words);
  if (seat.won) return say("won", "leading", icon("crown"), "Winner");
  if (seat.bid == null) return seat.thinking && say("dots", "dots", h("i"), h("i"), h("i"));
  return say("bid", seat.leading && "leading", seat.bid ? `Bid ${seat.bid}` : "Passed");
}

function rubbleRow(seat, hand) {
  const zone = `rubble ${seat.seat}`;
  const chips = seat.rubble.map((card, index) => {
    const key = `${zone} ${index}`;
    return [cardChip(card, { zone, hand, key }), hand?.menu(key)];
  });
  return h(
    "div.rubble",
    { role: "group", "aria-label": "rubble" },
    h("span.rubble-name", null, chips.length ? "Rubble" : "No rubble"),
    chips,
  );
}

export function seatElement(seat, hand, isFocus = false) {
  const levels = Math.max(...seat.towers.map((tower) => tower.cards.length));
  return h(
    "section.seat",
    { class: [seat.to_move && "to-move", seat.won && "won", isFocus && "focus"], "aria-label": seat.name },
    h(
      "header.seat-head",
      null,
      h("span.avatar", { class: `player-${seat.seat}` }, icon(seat.bot ? "bot" : "person")),
      h("span.name", { title: seat.name }, seat.name),
      seat.starter && h("span.starter", { title: "Bids first this round" }, icon("flag")),
      h("span.score", { title: "Score, if the game ended now" }, signed(seat.score)),
      scoreParts(seat.parts),
    ),
    h(
      "div.sky",
      { style: `--levels: ${Math.max(levels, 1)}; --seat: ${seat.seat}` },
      bubble(seat),
      seat.welcome && h("div.welcome", null, h("b", null, seat.welcome[0]), seat.welcome[1]),
      seat.towers.map((tower) => towerElement(tower, `towers ${seat.seat}`, hand)),
    ),
    rubbleRow(seat, hand),
  );
}

/** All the seats in a row. At a crowded table, seat number `focus` gets more room. */
export function seatsElement(seats, focus, hand) {
  const share = (seat) => (seat.seat === focus ? Math.max(1, 0.45 * seats.length - 0.35) : 1);
  const columns = seats.map((seat) => `minmax(0, ${share(seat)}fr)`).join(" ");
  return h(
    "div.seats",
    { style: `--columns: ${columns}; --rivals: ${seats.length - 1}` },
    seats.map((seat) => seatElement(seat, seat.to_move ? hand : null, seat.seat === focus)),
  );
}
