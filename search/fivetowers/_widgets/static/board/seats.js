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
  const height = tower.cards.length > 0 && h("span.tower-height", null, `${tower.cards.length}`);
  return h(
    "div.tower",
    { class: tower.suit, role: "group", "aria-label": `${tower.suit} tower` },
    h("div.plinth", { title: `${tower.suit} tower` }, icon("suit"), height, beneath),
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

/** The room that a seat's towers need. A top card, or one that can be clicked, takes two courses. */
function courses({ towers }) {
  const needed = ({ cards }) =>
    cards.length + cards.filter((card) => card.options || card === cards.at(-1)).length;
  return Math.max(...towers.map(needed), 1);
}

/** In a list of seats, `turn` is its place, `room` its courses, and `fold` its button. */
function seatElement(seat, hand, { look, turn, room, fold }) {
  const levels = Math.max(...seat.towers.map((tower) => tower.cards.length), 1);
  return h(
    "section.seat",
    {
      class: [seat.to_move && "to-move", seat.won && "won", look],
      style: `--turn: ${turn}; --own-courses: ${room}`,
      "aria-label": seat.name,
    },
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
      { style: `--levels: ${levels}; --courses: ${courses(seat)}; --seat: ${seat.seat}` },
      bubble(seat),
      seat.welcome && h("div.welcome", null, h("b", null, seat.welcome[0]), seat.welcome[1]),
      seat.towers.map((tower) => towerElement(tower, `towers ${seat.seat}`, hand)),
    ),
    rubbleRow(seat, hand),
    fold,
  );
}

function foldButton(screen, { seat, name }) {
  const isOpen = screen.unfolded.has(seat);
  const onclick = () => {
    screen.unfolded[isOpen ? "delete" : "add"](seat);
    screen.draw();
  };
  const label = `All the cards of ${name}`;
  return h("button.fold", { "aria-label": label, "aria-expanded": `${isOpen}`, onclick }, icon("fold"));
}

/**
 * At a crowded table, seat number `focus` gets more room, and on a phone the others fold up.
 * The sky keeps room for the seats in `previews`, so that pointing at a move shifts nothing.
 */
export function seatsElement(screen, seats, focus, hand, previews = []) {
  const isCrowded = seats.length > 2;
  const share = (seat) => (seat.seat === focus ? Math.max(1, 0.45 * seats.length - 0.35) : 1);
  const columns = seats.map((seat) => `minmax(0, ${share(seat)}fr)`).join(" ");
  const room = (seat) => Math.max(...[seat, ...previews].filter((each) => each?.seat === seat.seat).map(courses));
  const most = Math.max(...seats.map(room));
  const element = (seat) => {
    const folds = isCrowded && seat.seat !== focus;
    return seatElement(seat, seat.to_move ? hand : null, {
      look: seat.seat === focus ? "focus" : folds && !screen.unfolded.has(seat.seat) && "folded",
      turn: (seat.seat + seats.length - 1 - (focus ?? -1)) % seats.length,
      room: room(seat),
      fold: folds && foldButton(screen, seat),
    });
  };
  return h(
    "div.seats",
    {
      class: isCrowded && "crowded",
      style: `--columns: ${columns}; --rivals: ${seats.length - 1}; --most-courses: ${most}`,
    },
    seats.map(element),
  );
}
