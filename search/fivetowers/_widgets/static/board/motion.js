// Cards fly from where they lay to where they lie. This compares two drawings and knows no moves.

const FLIGHT = { duration: 420, easing: "cubic-bezier(.3, .7, .3, 1)", fill: "backwards" };
const STAGGER_MS = 60;

function wantsStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** Where every card under `root` lies. */
export function locateCards(root) {
  return [...root.querySelectorAll("[data-card]")].map((element) => ({
    element,
    card: element.dataset.card,
    zone: element.dataset.zone,
    box: element.getBoundingClientRect(),
  }));
}

function takeFirst(list, test) {
  const index = list.findIndex(test);
  return index < 0 ? null : list.splice(index, 1)[0];
}

/** The transform that puts something lying in `box` over `other`. */
function onto(other, box) {
  const x = other.x + other.width / 2 - (box.x + box.width / 2);
  const y = other.y + other.height / 2 - (box.y + box.height / 2);
  return `translate(${x}px, ${y}px) scale(${Math.min(1.6, other.width / box.width)})`;
}

/** Animate from `before`, an earlier `locateCards(root)`. Leaving cards are drawn in `layer`. */
export function moveCards(root, layer, before) {
  if (wantsStillness() || !root.offsetWidth) return;
  const gone = [...before];
  const arrived = locateCards(root).filter(
    (now) => !takeFirst(gone, (old) => old.card === now.card && old.zone === now.zone),
  );
  const pile = (name) => root.querySelector(`[data-pile=${name}]`)?.getBoundingClientRect();
  let delay = 0;
  const fly = ({ element, box }, from, opacity) => {
    const start = { transform: onto(from, box), opacity, zIndex: 5 };
    element.animate([start, { transform: "none", opacity: 1, zIndex: 5 }], { ...FLIGHT, delay });
    delay += STAGGER_MS;
  };
  const dealt = [];
  for (const now of arrived) {
    const old = takeFirst(gone, ({ card }) => card === now.card);
    const isDrawn = old?.box.width && now.box.width; // A folded seat does not draw its rubble.
    if (isDrawn) fly(now, old.box, 1);
    else if (now.zone === "display") dealt.push(now);
  }
  const [draw, discard] = [pile("draw"), pile("discard")];
  if (discard) gone.filter((old) => !old.element.isConnected).forEach(sweep(layer, discard));
  if (before.length) delay += FLIGHT.duration / 2;
  if (draw) dealt.forEach((now) => fly(now, draw, 0));
}

function sweep(layer, pile) {
  const origin = layer.getBoundingClientRect();
  return ({ element, box }) => {
    const ghost = element.cloneNode(true);
    delete ghost.dataset.card;
    Object.assign(ghost.style, {
      position: "absolute",
      left: `${box.x - origin.x}px`,
      top: `${box.y - origin.y}px`,
      width: `${box.width}px`,
      height: `${box.height}px`,
    });
    layer.append(ghost);
    const flight = ghost.animate({ transform: onto(pile, box), opacity: 0 }, FLIGHT);
    flight.onfinish = flight.oncancel = () => ghost.remove();
  };
}

export function shake(element) {
  if (!wantsStillness()) element.animate({ rotate: ["0deg", "-4deg", "4deg", "0deg"] }, 240);
}
