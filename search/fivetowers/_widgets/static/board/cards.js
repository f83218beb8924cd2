// A card in its three sizes: a face in the display, a storey in a tower, a chip in a pile.
//
// A card is {suit, value}, as board_view.py makes it. Each function takes the `zone` that the
// card lies in, by which motion.js follows it, and an optional `hand` (see hand.js) that makes
// the card a button if it has `options` or a `reason`.
import { h, icon } from "../dom.js";

const CAPTIONS = {
  0: { short: "Caps: scores ×2", long: "caps its tower, which then scores double" },
  8: { short: "Any card on top", long: "any card fits on it" },
  9: { short: "Fits on any but 0", long: "fits on any card but a 0" },
};

export function cardName(card) {
  return `${card.suit} ${card.value}`;
}

function numeral({ value }) {
  return [`${value}`, CAPTIONS[value] && icon(`rule${value}`)];
}

function cardElement(shape, card, { zone, hand, key = zone }, ...content) {
  const caption = CAPTIONS[card.value];
  const title = caption ? `${cardName(card)}: ${caption.long}` : cardName(card);
  const live = hand?.attributes(card, key);
  return h(
    `${live ? "button" : "div"}.${shape}`,
    {
      role: !live && "img",
      "aria-label": cardName(card),
      title,
      "data-key": `${key} ${card.value}`,
      "data-card": zone && cardName(card),
      "data-zone": zone,
      style: `--value: ${card.value}`,
      ...live,
      class: [card.suit, caption && `is-${card.value}`, card.fresh && "fresh", card.fate]
        .concat(live?.class),
    },
    content,
  );
}

export function cardFace(card, place = {}) {
  const caption = CAPTIONS[card.value];
  return cardElement(
    "face",
    card,
    place,
    card.value === 0 && h("span.roof"),
    h("span.corner", null, numeral(card)),
    h("span.badge", null, icon("suit")),
    caption && h("span.caption", null, caption.short),
  );
}

export function cardStorey(card, place = {}) {
  return cardElement(
    "storey",
    card,
    place,
    card.value === 0 && h("span.roof"),
    h("span.plaque", null, numeral(card)),
  );
}

export function cardChip(card, place = {}) {
  return cardElement("chip", card, place, icon("suit"), `${card.value}`);
}

/** A move as log.py tells it. A comma stays on the line of the card before it. */
export function wordsAndCards(words) {
  const hasComma = (index) => typeof words[index] === "object" && words[index + 1]?.[0] === ",";
  return words.map((word, index) => {
    if (typeof word === "string") return hasComma(index - 1) ? word.slice(1) : word;
    return hasComma(index) ? h("span.unbroken", null, cardChip(word), ",") : cardChip(word);
  });
}
