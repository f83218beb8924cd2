// The study board's page, from the view that study.py computes.
import { h } from "../dom.js";
import { actionBar, opener, switchBar, topBar } from "../board/bars.js";
import { previewed, sidePanel } from "./candidates.js";
import { discardsDialog, displayElement, pilesElement, scoreSheet } from "../board/market.js";
import { deckElement, positionForm } from "../companion/position_form.js";
import { reviewElements } from "./review.js";
import { rulesDialog } from "../board/rules.js";
import { seatsElement } from "../board/seats.js";
import { withLights } from "../board/why.js";
import { offerBar, shelfButton, shelfDialog } from "../shelf.js";
import { treeElements } from "../explorer/tree.js";

export function studyPage(screen) {
  const { view } = screen;
  const shelf = view.shelf && shelfDialog(screen, view.shelf);
  if (view.form) {
    const top = topBar("Set up the position", h("span.gap"), shelfButton(screen));
    const offer = offerBar(screen, view);
    return { felt: [top, offer, positionForm(screen, view.form), screen.notices()], dialog: shelf };
  }
  const quiet = (label, message) => screen.button({ label, message, look: "quiet" });
  const felt = [
    topBar(
      view.tab !== "review" && view.round > 0 && `Round ${view.round}`,
      h("span.gap"),
      view.tabs.length > 0 && switchBar(screen, "Views", view.tabs),
      opener(screen, "rules", "Rules"),
      view.companion && [shelfButton(screen), quiet("Edit position", { do: "edit" })],
      view.leave && quiet("Back to table", view.leave),
    ),
    screen.notices(),
    studyBody(screen),
    view.tab !== "review" && view.steps.length > 0 && timeline(screen),
  ];
  const close = () => screen.open(null);
  const dialogs = { rules: rulesDialog, discards: discardsDialog };
  return { felt, dialog: shelf ?? dialogs[screen.panel]?.(view.board, close) };
}

function studyBody(screen) {
  const { view } = screen;
  if (view.tab === "review") return reviewElements(screen, view.panel);
  if (view.panel?.columns) return treeElements(screen, view.panel);
  const row = view.panel?.rows?.find(({ move }) => move === screen.pointed);
  const why = view.panel?.answer ?? view.panel?.rows?.[0]?.why;
  const board = row ? previewed(view.board, row.preview) : withLights(view.board, why);
  const hand = row ? null : screen.hand;
  const focus = board.seats.findIndex((seat) => seat.to_move);
  const market = view.over
    ? scoreSheet(board.seats)
    : [pilesElement(board, () => screen.open("discards")), displayElement(board.display, hand)];
  return h(
    "div.desk",
    { class: !view.panel && "bare" },
    h(
      "div.board",
      { class: row && "previewing" },
      seatsElement(board.seats, focus, hand),
      actionBar(screen, view.entry && !view.over && screen.entry.element(view.entry, Boolean(view.deck))),
      view.deck ? deckElement(screen, view.deck) : h("div.market", null, market),
    ),
    view.panel && sidePanel(screen, view.panel, row),
  );
}

function timeline(screen) {
  const { steps, ticks, lines } = screen.view;
  const step = (control) =>
    screen.button({ ...control, blurb: control.label }, h("i.arrow", { class: control.label }));
  const tick = ({ label, seat, grade, shared, here, message }) =>
    h("button.tick", {
      class: [seat != null && `player-${seat}`, grade, shared && "shared"],
      "data-key": message.index,
      "aria-label": label,
      "aria-current": here && "step",
      title: grade ? `${label} (${grade})` : label,
      tabindex: -1,
      onclick: (event) => screen.send(message, event),
    });
  return [
    h("div.timeline", null, steps.map(step), h("div.ticks", null, ticks.map(tick))),
    lines.length > 0 && h("div.lines", null, switchBar(screen, "Lines", lines)),
  ];
}
