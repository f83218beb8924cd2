// The new-game panel. It edits `form`, a copy of the view's `setup`; Python checks what is sent.
import { dialog, h, icon } from "../dom.js";
import { HOUSE_NOTES, POWER_NOTES } from "../board/rules.js";

export function blankForm(setup) {
  const { seats, powers, house } = structuredClone(setup);
  return { seats, powers, house, seed: "" };
}

function seatRow(seat, index, choices, redraw) {
  const [, blurb] = choices[seat.player];
  const option = ([player, [label]]) =>
    h("option", { value: player, selected: player === seat.player }, label);
  const choose = (event) => {
    seat.player = event.target.value;
    redraw();
  };
  return h(
    "div.form-seat",
    null,
    h("span.avatar", { class: `player-${index}` }, icon(seat.player === "human" ? "person" : "bot")),
    h(
      "select.field",
      { "aria-label": `Seat ${index + 1} player`, oninput: choose },
      Object.entries(choices).map(option),
    ),
    h("input.field", {
      "aria-label": `Seat ${index + 1} name`,
      placeholder: "Name (optional)",
      value: seat.name,
      oninput: (event) => (seat.name = event.target.value),
    }),
    h("span.blurb", null, blurb),
  );
}

function seatCounts(form, setup, redraw) {
  const resize = (count) => () => {
    const isLevel = ({ player }) => setup.levels.includes(player);
    const player = form.seats.findLast(isLevel)?.player ?? setup.default_bot;
    const seatAt = (_, index) => form.seats[index] ?? { player, name: "" };
    form.seats = Array.from({ length: count }, seatAt);
    redraw();
  };
  const button = (count) => {
    const pressed = `${count === form.seats.length}`;
    const attributes = { "aria-label": `${count} players`, "aria-pressed": pressed };
    return h("button.button", { ...attributes, onclick: resize(count) }, `${count}`);
  };
  return setup.seat_counts.map(button);
}

function checkbox(form, list, name) {
  const toggle = ({ target }) => {
    form[list] = form[list].filter((each) => each !== name).concat(target.checked ? name : []);
  };
  return h("input", { type: "checkbox", checked: form[list].includes(name), oninput: toggle });
}

function powerSwitch(name, form) {
  const { suit, brief } = POWER_NOTES[name];
  return h(
    "label.power",
    { class: suit },
    checkbox(form, "powers", name),
    h("span.badge", null, icon("suit")),
    h("span", null, h("b", null, name), h("span.blurb", null, brief)),
  );
}

/** `send(message, event)` asks Python for the game, and `view.setup_error` is its refusal. */
export function newGameDialog(view, form, { send, redraw, close }) {
  const { setup } = view;
  const asked = () => JSON.stringify([form.seats, form.powers, form.house, form.seed]);
  const start = (event) => {
    form.sent = asked();
    send({ do: "new", seats: form.seats, powers: form.powers, house: form.house, seed: form.seed }, event);
  };
  const panel = dialog(
    "New game",
    close,
    h(
      "div.form-row",
      null,
      h("span.topic-title", null, "Players"),
      seatCounts(form, setup, redraw),
    ),
    form.seats.map((seat, index) => seatRow(seat, index, setup.choices, redraw)),
    h("div.topic-title", null, "Powers (switch all off for the base game)"),
    h(
      "div.powers",
      null,
      Object.keys(POWER_NOTES).map((name) => powerSwitch(name, form)),
    ),
    h(
      "div.form-row",
      null,
      h("span.topic-title", null, "House"),
      Object.entries(HOUSE_NOTES).map(([name, { label, brief }]) =>
        h("label.tick-box", { title: brief }, checkbox(form, "house", name), label),
      ),
    ),
    h(
      "div.form-row",
      null,
      h("span.topic-title", null, "Seed"),
      h("input.field", {
        "aria-label": "Seed",
        placeholder: "Random",
        inputmode: "numeric",
        value: form.seed,
        oninput: (event) => (form.seed = event.target.value),
      }),
      view.setup_error && form.sent === asked()
        ? h("span.blurb.error", { role: "alert" }, view.setup_error)
        : h(
            "span.blurb",
            null,
            `The same seed deals the same cards. This game's is ${setup.seed}.`,
          ),
      h("button.button.primary", { onclick: start }, "Start game"),
    ),
  );
  panel.oninput = redraw;
  panel.onkeydown = (event) => {
    if (event.key === "Enter" && !event.target.matches("button")) start(event);
  };
  return panel;
}
