// The panel beside the board: ranked moves, two bots' views of them, or a puzzle.
import { h, percent, points } from "../dom.js";
import { wordsAndCards } from "../board/cards.js";
import { pointThenPlay } from "../pointer.js";
import { chosenWhy, whyElements } from "../board/why.js";

/** @import { Board, Card, ComparisonPanel, Figures, MoveRow } from "../views.js" */
/** @import { Preview, PuzzlePanel, RankingPanel, Screen } from "../views.js" */

const RANKING_HEADS = {
  Move: "Best first",
  Win: "The chance to win, for the player to move",
  Error: "The standard error of that chance, from sampling deals",
  Margin: "The expected final lead over the best rival, in points",
};
const SEARCH_HEAD = { Visits: "Simulations that began with this move" };
const ROLLOUT_HEAD = { Games: "Games that were played on from this move" };
const TWO_BUILDS = "The board and the list have the search's build. The one pictured here scores more now.";

/**
 * The board once the round has gone as a move's preview expects.
 * @param {Board} board
 * @param {Preview} preview
 */
export function previewed(board, { bids, builder, taken }) {
  const plain = (/** @type {Card} */ { suit, value }) => ({ suit, value });
  const seats = board.seats.map((seat) => {
    const leading = seat.seat === builder?.seat;
    const { towers, rubble, score, parts } = leading ? builder : seat;
    const unmarked = towers.map((tower) => ({ ...tower, cards: tower.cards.map(plain) }));
    const holdings = { towers: leading ? towers : unmarked, rubble, score, parts };
    return { ...seat, ...holdings, bid: bids[seat.seat], leading };
  });
  const fates = taken?.map((isTaken) => (isTaken ? "taken" : "left"));
  const display = board.dealt.map((card, index) => ({ ...card, fate: fates?.[index] }));
  return { ...board, seats, display };
}

/**
 * @param {Screen} screen
 * @param {RankingPanel | ComparisonPanel | PuzzlePanel} panel
 * @param {MoveRow | undefined} pointed
 */
export function sidePanel(screen, panel, pointed) {
  const side = (/** @type {unknown[]} */ ...content) =>
    h("section.side", { "aria-label": "analysis" }, content);
  const buttons = panel.controls.map((control) => screen.button(control));
  if ("question" in panel) {
    return side(puzzleElements(screen, panel), h("div.side-foot", null, buttons));
  }
  const status = panel.running ? "Thinking" : panel.rows.length > 0 && "Done";
  return side(
    "specs" in panel ? comparisonElements(screen, panel) : rankingElements(screen, panel, pointed),
    h("div.side-foot", null, h("span.lead", { class: panel.running && "busy" }, status), buttons),
  );
}

/** @param {string} grade */
export function gradeTag(grade, label = grade) {
  return h("span.grade", { class: grade }, label);
}

/**
 * @param {Screen} screen
 * @param {MoveRow} row
 * @param {{ look: (string | false)[], win?: number }} style `win` is the length of the row's bar.
 * @param {unknown[]} cells
 */
function moveRow(screen, row, { look, win }, cells) {
  const isPoor = ["inaccuracy", "mistake", "blunder"].includes(row.played ?? "");
  const tag = row.played && gradeTag(row.played, isPoor ? `played: ${row.played}` : "played");
  const isTapped = screen.usesFinger && screen.pointed === row.move;
  return h(
    "button.candidate",
    {
      class: [...look, row.words.length > 1 && "long", isTapped && "tapped"],
      "data-key": row.move,
      "data-move": row.move,
      style: win != null && `--win: ${win.toFixed(4)}`,
      ...pointThenPlay(screen, row),
    },
    h("span.move", null, wordsAndCards(row.words), tag),
    cells,
    isTapped && h("span.tap-again", null, "Tap again to play it"),
  );
}

/**
 * A dash stands for a figure that the bot does not give.
 * @param {Figures} figures
 * @param {boolean} proven
 */
function figureCells({ win, error, margin, visits }, proven) {
  if (win == null) return [];
  const spread = error == null ? "–" : `±${(100 * error).toFixed(1)}`;
  return [
    h("b", null, percent(win, 1)),
    h("span.faint", null, proven ? "exact" : spread),
    h("span", null, margin == null ? "–" : points(margin)),
    h("span.faint", null, proven ? "" : (visits?.toLocaleString("en") ?? "–")),
  ];
}

/**
 * @param {Screen} screen
 * @param {RankingPanel} panel
 * @param {MoveRow | undefined} pointed
 */
function rankingElements(screen, { rows, effort, proven, rolled_out }, pointed) {
  const hasFigures = rows.some(({ cells: [figures] }) => figures.win != null);
  const titles = { ...RANKING_HEADS, ...(rolled_out ? ROLLOUT_HEAD : SEARCH_HEAD) };
  const heads = Object.entries(titles).map(([name, title]) => h("span", { title }, name));
  const lines = rows.map((row) => {
    const [figures] = row.cells;
    const style = { look: [figures.best && "top-move", !hasFigures && "alone"], win: figures.win };
    return moveRow(screen, row, style, figureCells(figures, proven));
  });
  const explained = pointed ?? rows[0];
  const shown = chosenWhy(screen, explained?.why);
  return [
    h("div.effort", null, effort),
    hasFigures && h("div.candidate.heads", null, heads),
    h("div.candidates", null, lines),
    explained?.why &&
      h(
        "div.why",
        { role: "note", "aria-label": "why" },
        rolled_out && h("b", null, explained === rows[0] ? "The top move. " : "This move. "),
        whyElements(screen, explained.why),
        shown?.futures[1]?.is_tempting &&
          shown.alternative === pointed?.move &&
          h("div.futures-foot", null, TWO_BUILDS),
      ),
  ];
}

/** @param {Figures | null} figures */
function comparedCell(figures) {
  const cell = (/** @type {unknown[]} */ ...content) =>
    h("span.compared", { class: figures?.best && "favourite" }, content);
  if (!figures) return cell("–");
  if (figures.win == null) return cell(h("b", null, figures.best ? "its move" : "–"));
  const margin = figures.margin != null && ` ${points(figures.margin)}`;
  return cell(h("b", null, percent(figures.win, 1)), margin);
}

/**
 * @param {Screen} screen
 * @param {ComparisonPanel} panel
 */
function comparisonElements(screen, { rows, specs, efforts, agree, note }) {
  // Kept apart from Python's view, so that a spec which is refused stays to be mended.
  const typed = (screen.specs ??= [...specs]);
  const ask = (/** @type {Event} */ event) => screen.send({ do: "compare", specs: typed }, event);
  const specFields = ["A", "B"].map((letter, index) =>
    h(
      "label.spec",
      null,
      h("b", null, letter),
      h("input.field", {
        "aria-label": `Bot ${letter}`,
        value: typed[index],
        spellcheck: "false",
        oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => {
          typed[index] = target.value;
        },
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
          if (event.key === "Enter") ask(event);
        },
      }),
      h("span.lead", null, efforts[index]),
    ),
  );
  const heads = ["Move", "A: win, margin", "B: win, margin"].map((name) => h("span", null, name));
  const lines = rows.map((row) =>
    moveRow(screen, row, { look: ["pair"] }, row.cells.map(comparedCell)),
  );
  return [
    specFields,
    h(
      "div.side-foot",
      null,
      h("b", null, agree != null && (agree ? "They agree on the move." : "They disagree.")),
      h("button.button", { onclick: ask }, "Compare these"),
    ),
    h("div.candidate.heads.pair", null, heads),
    h("div.candidates", null, lines),
    note !== "" && h("div.why", { role: "note", "aria-label": "why they differ" }, note),
  ];
}

/**
 * @param {Screen} screen
 * @param {PuzzlePanel} puzzle
 */
function puzzleElements(screen, { title, name, words, question, attempt, reply, solved, answer }) {
  return [
    h("div.dialog-title", null, title),
    h("div.puzzle-text", null, `${name} played: `, h("b", null, wordsAndCards(words))),
    h("div.puzzle-text", null, question),
    attempt &&
      h(
        "div.why",
        { role: "status", class: solved ? "solved" : "unsolved" },
        h("div.move", null, wordsAndCards(attempt)),
        reply,
      ),
    answer && h("div.why", { role: "note", "aria-label": "why" }, whyElements(screen, answer)),
    h("span.gap", null),
  ];
}
