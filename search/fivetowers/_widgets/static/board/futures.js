// One way for the round to end, as futures.py works it out: a few small towers, and their figures.
import { h, icon, percent, points, signed } from "../dom.js";

/** @import { Future, FutureTower, Holding } from "../views.js" */

/**
 * @param {Future} future
 * @param {number} index The advised one is the first.
 */
export function futureElement(future, index) {
  const { title, outcome, text, is_tempting, win, lead, is_estimate, holdings } = future;
  return h(
    "div.future",
    { class: [!index && "recommended"], role: "group", "aria-label": text, title: text },
    h(
      "div.future-head",
      null,
      h("b", null, !index && "✓ ", title),
      is_tempting && h("span.future-tag", null, "most points now"),
      h("span.future-win", null, is_estimate && "about ", `${percent(win)} to win`),
    ),
    outcome && h("div.future-outcome", null, `${outcome}.`),
    h("div.holdings", null, holdings.map(holdingElement)),
    lead != null && h("div.future-lead", null, "Your final lead: about ", h("b", null, points(lead, 0))),
  );
}

/** @param {Holding} holding */
function holdingElement({ name, score, gain, room, rubble, towers, removed }) {
  return h(
    "div.holding",
    null,
    h("div.sketches", null, towers.map(towerElement)),
    h("div", null, h("b", null, `${name}: score ${signed(score)}`), gain !== 0 && ` (${points(gain, 0)})`),
    h("div.future-outcome", null, `room ${room}, rubble ${rubble}`),
    removed.map((words) => h("div.removed-cards", null, words)),
  );
}

/** @param {FutureTower} tower */
function towerElement({ suit, storeys, room, coming, is_focus }) {
  const told = storeys.map(({ kind, value }) =>
    kind === "folded" ? `${value} more cards` : `${value}${kind === "old" ? "" : ` (${kind})`}`,
  );
  const label = `${suit} tower: ${told.join(", ") || "empty"}; room for ${room} of ${coming}`;
  return h(
    "div.sketch",
    { class: [suit, is_focus && "telling"], role: "img", "aria-label": label, title: label },
    h("span.sketch-room", null, h("b", null, `${room}`), `/${coming}`),
    h("span.sketch-base", null, icon("suit")),
    storeys.map(({ kind, value }) =>
      h("span.brick", { class: `brick-${kind}` }, kind === "folded" ? "···" : `${value}`),
    ),
  );
}
