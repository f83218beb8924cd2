// The study board's page, from the view that study.py computes.
import { h } from "../dom.js";
import { actionBar, opener, switchBar, topBar, topMenu } from "../board/bars.js";
import { previewed, sidePanel } from "./candidates.js";
import { discardsDialog, displayElement, pilesElement, scoreSheet } from "../board/market.js";
import { deckElement, positionForm } from "../companion/position_form.js";
import { reviewElements } from "./review.js";
import { rulesDialog } from "../board/rules.js";
import { seatsElement } from "../board/seats.js";
import { chosenWhy, withLights } from "../board/why.js";
import { offerBar, shelfButton, shelfDialog } from "../shelf.js";
import { timeline } from "./timeline.js";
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
  const rules = opener(screen, "rules", "Rules");
  const felt = [
    topBar(
      view.tab !== "review" && view.round > 0 && `Round ${view.round}`,
      h("span.gap"),
      view.tabs.length > 0 && switchBar(screen, "Views", view.tabs),
      view.companion
        ? topMenu(screen, rules, shelfButton(screen), quiet("Edit position", { do: "edit" }))
        : rules,
      view.leave && quiet("Back to table", view.leave),
    ),
    studyBody(screen),
    view.tab !== "review" && view.steps.length > 0 && timeline(screen, view),
  ];
  const close = () => screen.open(null);
  const dialogs = { rules: rulesDialog, discards: discardsDialog };
  return { felt, dialog: shelf ?? dialogs[screen.panel]?.(view.board, close) };
}

function studyBody(screen) {
  const { view } = screen;
  if (view.tab === "review") return [screen.notices(), reviewElements(screen, view.panel)];
  if (view.panel?.columns) return [screen.notices(), treeElements(screen, view.panel)];
  const row = view.panel?.rows?.find(({ move }) => move === screen.pointed);
  const why = chosenWhy(screen, view.panel?.answer ?? view.panel?.rows?.[0]?.why);
  const board = row ? previewed(view.board, row.preview) : withLights(view.board, why);
  const hand = row ? null : screen.hand;
  const focus = board.seats.findIndex((seat) => seat.to_move);
  const builders = view.panel?.rows?.map(({ preview }) => preview.builder) ?? [];
  const market = view.over
    ? scoreSheet(board.seats)
    : [pilesElement(board, () => screen.open("discards")), displayElement(board.display, hand)];
  return h(
    "div.desk",
    { class: !view.panel && "bare" },
    h(
      "div.board",
      { class: row && "previewing" },
      seatsElement(screen, board.seats, focus, hand, [...view.board.seats, ...builders]),
      actionBar(screen, view.entry && !view.over && screen.entry.element(view.entry, Boolean(view.deck))),
      screen.notices(),
      view.deck ? deckElement(screen, view.deck) : h("div.market", null, market),
    ),
    view.panel && sidePanel(screen, view.panel, row),
  );
}
