// A game's review, from the view that review_view.py computes.
import { h, percent, points, svg } from "../dom.js";
import { gradeTag } from "./candidates.js";
import { wordsAndCards } from "../board/cards.js";
import { nearestMark } from "../pointer.js";

export function reviewElements(screen, review) {
  const controls = review.controls.map((control) => screen.button(control));
  if (!review.curve) {
    return h(
      "div.card.waiting",
      null,
      h("b", null, review.running ? "Reviewing every move…" : "The review was stopped."),
      h("progress", { value: review.progress, max: 1, "aria-label": "Review" }),
      controls,
    );
  }
  const card = (title, ...content) =>
    h("section.card", { "aria-label": title }, h("div.topic-title", null, title), content);
  const puzzles = review.puzzles.map((move, index) => puzzleRow(screen, move, index));
  return h(
    "div.review",
    null,
    h(
      "div.review-main",
      null,
      card("Chance to win", winGraph(screen, review)),
      card("Luck and skill", splitTable(review), h("div.lead", null, review.note)),
      card("Costliest moments", puzzles.length ? puzzles : "No move lost enough to count."),
    ),
    card(
      "Every move, and the chance to win that it lost",
      h(
        "div.graded",
        null,
        review.moves.map((move) => gradedRow(screen, move)),
      ),
      controls,
    ),
  );
}

function winGraph(screen, { curve, players, moves }) {
  const [first, last] = [curve[0][0], curve.at(-1)[0]];
  const across = (index) => (100 * (index - first)) / (last - first);
  const line = (_, seat) =>
    svg("polyline", {
      class: `ft-curve ft-player-${seat}`,
      points: curve.map(([index, wins]) => `${across(index)},${100 - 100 * wins[seat]}`).join(" "),
    });
  const mark = (move) =>
    h("span.mark", {
      class: move.grade,
      style: `left: ${across(move.index + 1)}%; bottom: ${100 * move.win}%`,
      title: `Round ${move.round}, ${move.name}: ${move.grade}, cost ${move.cost}`,
    });
  const marked = moves.filter((move) => move.poor);
  const openNearest = (event) => screen.send(marked[nearestMark(event, ".ft-mark")].message, event);
  const starts = moves.filter((move, index) => move.round !== moves[index - 1]?.round);
  const roundLabel = ({ round, index }, place) =>
    place % 4 === 0 &&
    h("span.axis", { style: `left: ${across(index)}%` }, place ? `${round}` : `Round ${round}`);
  const key = ({ name }, seat) => h("span.key", { class: `player-${seat}` }, name);
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };
  return [
    h("div.keys", null, players.map(key)),
    h(
      "div.graph",
      { onclick: marked.length > 0 && openNearest },
      [0, 50, 100].map((level) => h("span.rung", { style: `bottom: ${level}%` }, `${level}%`)),
      svg("svg", { ...frame, "aria-label": "win-chance graph" }, players.map(line)),
      marked.map(mark),
      starts.map(roundLabel),
    ),
  ];
}

function splitTable({ players, unit, heads }) {
  const cell = (part) => h("b", { role: "cell" }, points(part));
  const head = (name) => h("span", { role: "columnheader" }, name);
  const row = (player) =>
    h(
      "div.split",
      { role: "row" },
      h("b", { role: "rowheader", title: player.name }, player.name),
      player.parts.map(cell),
    );
  return h(
    "div",
    { role: "table", "aria-label": "luck and skill" },
    h("div.split.lead", { role: "row" }, [unit, ...heads].map(head)),
    players.map(row),
  );
}

function puzzleRow(screen, move, index) {
  return h(
    "div.puzzle-row",
    null,
    gradeTag(move.grade),
    h("span.gap", null, h("b", null, `Round ${move.round}, ${move.name}`), ` lost ${move.cost}`),
    screen.button({ label: `Replay puzzle ${index + 1}`, message: move.message }, "Replay"),
  );
}

function gradedRow(screen, move) {
  const lost = move.win_lost >= 0.005 ? `−${percent(move.win_lost)}` : "";
  return h(
    "button.graded-move",
    {
      class: `player-${move.seat}`,
      title: `${move.name}${move.grade === "best" ? "" : `: it cost ${move.cost}`}`,
      onclick: (event) => screen.send(move.message, event),
    },
    h("span.faint", null, `${move.round}`),
    h("span", null, h("b", null, `${move.name}: `), wordsAndCards(move.words)),
    h("span.faint", null, move.grade !== "best" && lost),
    gradeTag(move.grade),
  );
}
