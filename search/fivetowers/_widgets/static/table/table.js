// The table's page, from the view that table_view.py computes.
import { dialog, h, icon, percent } from "../dom.js";
import { actionBar, opener, switchBar, topBar, topMenu } from "../board/bars.js";
import { discardsDialog, displayElement, logElement, pilesElement, scoreSheet } from "../board/market.js";
import { blankForm, newGameDialog } from "./new_game.js";
import { guideBar } from "./guide.js";
import { progressDialog } from "./progress.js";
import { rulesDialog } from "../board/rules.js";
import { seatsElement } from "../board/seats.js";
import { chosenWhy, withLights } from "../board/why.js";
import { LEARN, PROGRESS, offerBar, shelfButton, shelfDialog } from "../shelf.js";

const COACH_SWITCHES = {
  bar: ["Win-chance bar", "Shows everyone's chance to win, with good play from here."],
  warns: ["Warn me", "After a costly move, names a better one and offers to take it back."],
};

export function tablePage(screen) {
  const { view, hand } = screen;
  const { focus, log, over, levels, chances } = view;
  const board = withLights(view.board, chosenWhy(screen, view.hint) ?? view.lights);
  const fillForm = () => (screen.form = blankForm(view.setup));
  const playAgain = () => {
    fillForm();
    screen.open("new");
  };
  const heading = h("span.levels-name", { "aria-hidden": "true" }, icon("bot"), "Level");
  const felt = [
    view.leave
      ? topBar("The guided game", h("span.gap"), screen.button({ label: "Back to table", message: view.leave, look: "quiet" }))
      : topBar(
          `Round ${view.round}`,
          h("span.gap"),
          topMenu(
            screen,
            levels.length > 0 && switchBar(screen, "Bot level", levels, heading),
            opener(screen, "coach", "Coach"),
            opener(screen, "rules", "Rules"),
            shelfButton(screen),
            opener(screen, "new", "New game", fillForm),
          ),
        ),
    view.guide && guideBar(screen, view.guide),
    offerBar(screen, view),
    chances && chanceBar(chances, board.seats),
    seatsElement(screen, board.seats, focus, hand),
    actionBar(screen, over && !view.leave && h("button.button.primary", { onclick: playAgain }, "Play again")),
    screen.notices(),
    h(
      "div.market",
      null,
      over
        ? scoreSheet(board.seats)
        : [pilesElement(board, () => screen.open("discards")), displayElement(board.display, hand)],
      !view.leave && logElement(log),
    ),
  ];
  return { felt, dialog: tableDialog(screen) };
}

function tableDialog(screen) {
  const { view, form, send, panel, draw: redraw } = screen;
  const close = () => screen.open(null);
  if (view.progress) return progressDialog(screen, view.progress);
  if (view.shelf) return shelfDialog(screen, view.shelf);
  if (panel === "rules") return rulesDialog(view.board, close);
  if (panel === "discards") return discardsDialog(view.board, close);
  if (panel === "coach") return coachDialog(screen, view.coach, send, close);
  return panel === "new" && newGameDialog(view, form, { send, redraw, close });
}

function chanceBar(chances, seats) {
  const share = (chance, seat) =>
    h(
      "span.chance",
      {
        class: `player-${seat}`,
        style: `flex-grow: ${chance.toFixed(4)}`,
        title: `${seats[seat].name}: ${percent(chance)} to win`,
      },
      chance >= 0.005 && [h("span", null, percent(chance)), h("span", null, ` ${seats[seat].name}`)],
    );
  return h("div.chances", { role: "group", "aria-label": "win chances" }, chances.map(share));
}

function coachDialog(screen, coach, send, close) {
  const toggle = ([name, [label, blurb]]) =>
    h(
      "label.power.scary",
      null,
      h("input", {
        type: "checkbox",
        checked: coach[name],
        oninput: (event) => send({ do: "coach", [name]: event.target.checked }, event),
      }),
      h("span", null, h("b", null, label), h("span.blurb", null, blurb)),
    );
  return dialog(
    "Coach",
    close,
    h("div.powers", null, Object.entries(COACH_SWITCHES).map(toggle)),
    h("div.lead", null, "Hint is beside your moves. Review game is on the final screen."),
    h("div.controls", null, screen.button(LEARN), screen.button(PROGRESS)),
  );
}
