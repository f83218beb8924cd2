// The tree explorer, from the view that explorer.py computes: a column for each step down a path.
import { h, percent } from "../dom.js";
import { topBar } from "../board/bars.js";
import { wordsAndCards } from "../board/cards.js";

const NODE_FIGURES = {
  visits: "Simulations that went through this node",
  prior: "The first opinion: the chooser's chance to win or, for puct, the policy's chance",
  value: "The chooser's chance to win, as the search has it now",
  explore: "The exploration term: how much better a move that is little tried may be than it looks",
};

export function explorerPage(screen) {
  const felt = [topBar("Search tree"), screen.notices(), treeElements(screen, screen.view.tree)];
  return { felt };
}

export function treeElements(screen, tree) {
  const step = ([name, text], index) =>
    h("div.step", { class: `step-${index}` }, h("b", null, `${index + 1}. ${name}`), text);
  const advice = "Click a node to open it. One simulation shows its four steps.";
  // The key makes each simulation's steps appear afresh, one after another.
  const steps =
    tree.steps && h("div.steps", { "data-key": tree.size }, Object.entries(tree.steps).map(step));
  return [
    h(
      "div.tree-head",
      null,
      h("b", { class: tree.running && "busy" }, tree.size),
      h("span.lead.gap", null, advice),
      tree.controls.map((control) => screen.button(control)),
    ),
    tree.note && h("div.lead", { role: "note" }, tree.note),
    steps,
    h(
      "div.columns",
      { role: "group", "aria-label": "search tree" },
      tree.columns.map((column, depth) => treeColumn(screen, column, depth)),
      !tree.columns.length && h("div.lead", null, "The tree has only its root: run a simulation."),
    ),
  ];
}

function treeColumn(screen, { title, kind, nodes, more }, depth) {
  const isGiven = (name) => name !== "prior" || nodes.some((node) => node.prior != null);
  const figures = Object.entries(NODE_FIGURES).map(([name, title]) =>
    h("span", { title }, isGiven(name) ? name : ""),
  );
  return h(
    "div.column",
    { class: `of-${kind}s`, "data-key": depth, role: "group", "aria-label": title },
    h("div.topic-title", null, title),
    h("div.figures.lead", null, figures),
    nodes.map((node) => treeNode(screen, node)),
    more > 0 && h("div.lead", null, `and ${more.toLocaleString("en")} more`),
  );
}

function treeNode(screen, node) {
  const figure = (share, sign = "") => (share == null ? "" : sign + percent(share, 1));
  const visits = node.visits.toLocaleString("en");
  const was = node.before && `Before: visits ${node.before.visits}, ${figure(node.before.value)}`;
  return h(
    "button.node",
    {
      class: node.step,
      "data-key": node.key,
      "aria-label": node.move,
      "aria-expanded": `${node.chosen}`,
      title: was,
      style: `--win: ${node.share.toFixed(3)}`,
      onclick: (event) => screen.send(node.message, event),
    },
    h("span.move", null, wordsAndCards(node.words)),
    h(
      "span.figures",
      null,
      h("span", { class: node.before && "backed-up" }, visits),
      h("span", null, figure(node.prior)),
      h("b", { class: node.before && "backed-up" }, figure(node.value)),
      h("span", null, figure(node.exploration, "+")),
    ),
  );
}
