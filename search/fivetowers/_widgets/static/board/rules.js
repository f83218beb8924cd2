// The rules reminder. It only tells them: the core is what enforces them.
import { dialog, h, icon } from "../dom.js";
import { cardChip } from "./cards.js";
import { SCORE_PARTS, towerElement } from "./seats.js";

export const POWER_NOTES = {
  tree: {
    suit: "tree",
    brief: "Pay bids with tree cards",
    full: "Pay part of a bid with cards from the top of your uncapped tree tower, so you can bid more than you take. You then add no tree card that round.",
  },
  scrap: {
    suit: "scrap",
    brief: "Recover cards from rubble",
    full: "Right after you add a scrap card, you may move one card from your rubble back into its tower.",
  },
  sand: {
    suit: "sand",
    brief: "Build beneath the sand tower",
    full: "A sand card may go beneath the tower if the bottom card fits on it. In one round, all go on top or all beneath.",
  },
  pairs: {
    suit: "scary",
    brief: "Score scary and candy pairs",
    full: "Each scary card with the same value as one of your candy cards scores 3.",
  },
};

export const HOUSE_NOTES = {
  starter_rotates: {
    label: "Starter rotates",
    brief: "After a build, the player after the last starter starts.",
  },
  full_last_display: {
    label: "Full last display",
    brief: "Random discards fill the last display up to five.",
  },
};

function topic(title, ...content) {
  return h("section.topic", null, h("div.topic-title", null, title), content);
}

function rule(mark, ...words) {
  return h("div.rule", null, h("span.rule-mark", null, mark), h("span", null, words));
}

function exampleTower() {
  const cards = [14, 8, 12, 3, 9, 0].map((value) => ({ suit: "candy", value }));
  return h("div.example", null, towerElement({ suit: "candy", cards }));
}

export function rulesDialog({ powers, house }, close) {
  const bold = (text) => h("b", null, text);
  const chip = (value) => cardChip({ suit: "candy", value });
  const round = topic(
    "Each round",
    rule(
      "1",
      bold("Five cards are dealt. "),
      "Everyone bids once: how many will you take? Beat the highest bid, or pass.",
    ),
    rule(
      "2",
      bold("The highest bidder builds "),
      "exactly that many, each on their own tower of its suit. The rest are discarded.",
    ),
    rule(
      "3",
      bold("Stuck? "),
      "Before building, you may tear down one top card (never a 0). It becomes rubble.",
    ),
  );
  const fitting = topic(
    "What fits",
    exampleTower(),
    rule(icon("down"), "A card fits on a ", bold("higher"), " one. Any card starts a tower."),
    rule(chip(8), "Any card fits on an 8."),
    rule(chip(9), "A 9 fits on any card but a 0."),
    rule(chip(0), "A 0 ", bold("caps"), " the tower for good, and doubles its points."),
  );
  const scoring = topic(
    "Scoring",
    h("div", null, "The deck is played through twice. Then the highest score wins."),
    Object.entries(SCORE_PARTS)
      .filter(([part]) => part !== "pairs" || powers.includes(part))
      .map(([part, meaning]) => rule(icon(part), `${meaning}.`)),
  );
  const power = (name) => {
    const { suit, full } = POWER_NOTES[name];
    return rule(
      h("span.badge", { class: suit }, icon("suit")),
      bold(`${name[0].toUpperCase()}${name.slice(1)}. `),
      full,
    );
  };
  const keys = topic(
    "Keys",
    h(
      "div",
      null,
      "Tab or the arrows move, Enter clicks, Esc closes. 1 to 9 bid, P passes, H hints, S suggests, C confirms, U undoes.",
    ),
  );
  const mighty = powers.length > 0 && topic("Powers in this game", powers.map(power));
  const houseRule = (name) => rule(icon("flag"), HOUSE_NOTES[name].brief);
  const local = house.length > 0 && topic("House rules", house.map(houseRule));
  const column = (...topics) => h("div", null, topics);
  return dialog(
    "How to play",
    close,
    h(
      "div.topics",
      null,
      column(round, fitting),
      column(scoring, keys),
      (mighty || local) && column(mighty, local),
    ),
  );
}
