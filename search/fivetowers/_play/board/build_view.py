"""A build under way: what a click on each card would do, or why it would do nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product

from ..._analysis.reasons.sentences import ORDERS
from ..._names import SUITS, card_number, spoken
from ..._rules.actions import Step, StepKind
from ..._rules.errors import IllegalAction
from ..._rules.state import PartialBuild
from ..common.presenter import sentence
from .board_view import Board, Card, Option, board_view, card_view, mark_added, seat_view
from .draft import with_step

_FIRST_STEPS = {"tear": "a tower's top card to tear it down", "pay": "your top tree card to pay"}


def draft_view(draft: PartialBuild, names: Sequence[str]) -> Board:
    """The board as `draft` has it, with the `options` or `reason` of every card in reach."""
    state, builder = draft.state, draft.state.to_move
    assert builder is not None
    board = board_view(state, names)
    seat = board.seats[builder] = seat_view(state, builder, names[builder], draft)
    towers = {tower.suit: tower for tower in seat.towers}

    left = Counter(draft.display)
    for index, name in enumerate(state.display):
        left[name] -= 1
        card, steps = card_view(name), _ways_in("place", name, draft)
        board.display[index] = card if left[name] >= 0 else None
        if left[name] >= 0:
            _offer(card, draft, steps)
        if card.reason:
            card.reason += _remedy(draft, steps)

    for card, name in zip(seat.rubble, draft.rubble(), strict=True):
        _offer(card, draft, _ways_in("recover", name, draft))
        # A click on a card that can be recovered recovers it, since the chance passes at once.
        if Step("tear", name) in draft.steps and not card.options:
            _offer_back(card, "Put back", draft.steps.index(Step("tear", name)))

    for card in filter(None, (*board.display, *seat.rubble)):
        towers[card.suit].targets += [each.target for each in card.options or () if each.target]

    for index, card in mark_added(seat, draft.steps).items():
        _offer_back(card, "Take back", index)

    for suit, tower in towers.items():
        if tower.cards and not tower.cards[-1].fresh:
            _offer(tower.cards[-1], draft, _ways_out(suit, draft))
    return board


def tally_view(draft: PartialBuild) -> list[Card | None]:
    """A card for each point of the bid that is met, and None for each that is owed."""
    tally: list[Card | None] = []
    for index, step in enumerate(draft.steps):
        card = card_view(step.card)
        if step.kind == "pay":
            card.paid = True
            _offer_back(card, "Take back", index)
        if step.kind in ("pay", "place"):
            tally.append(card)
    return tally + [None] * draft.owed


def next_step_hint(draft: PartialBuild) -> str:
    """Tell a newcomer what they can click now."""
    kinds = {step.kind for step in draft.legal_steps()}
    if "recover" in kinds:
        otherwise = "go on building" if draft.owed else "Confirm"
        return f"Scrap power: click a lit card in your rubble to recover it now, or {otherwise}."
    if not draft.owed:
        return "Press Confirm, or click a card that you moved to take it back."
    ways = [way for kind, way in _FIRST_STEPS.items() if kind in kinds]
    if "place" not in kinds:
        return f"To meet your bid, first click {' or '.join(ways)}."
    return "Click a lit card to build it" + "".join(f", or {way}" for way in ways) + "."


def _ways_in(kind: StepKind, card: str, draft: PartialBuild) -> list[Step]:
    slides = card_view(card).suit == "sand" and "sand" in draft.state.powers
    if slides and draft.towers()["sand"]:
        return [Step(kind, card), Step(kind, card, beneath=True)]
    return [Step(kind, card)]


def _ways_out(suit: str, draft: PartialBuild) -> list[Step]:
    pays = suit == "tree" and "tree" in draft.state.powers
    kinds: list[StepKind] = ["pay", "tear"] if pays else ["tear"]
    return [Step(kind, f"{suit}{top}") for top in draft.towers()[suit][-1:] for kind in kinds]


def _remedy(draft: PartialBuild, steps: Iterable[Step]) -> str:
    """A tear-down or payment after which one of `steps` would be allowed, if there is one."""
    firsts = [first for suit in SUITS for first in _ways_out(suit, draft)]
    for first, step in product(firsts, steps):
        with suppress(IllegalAction):
            with_step(draft, first).apply(step)
            return f" You could {ORDERS[first.kind]} {spoken(card_number(first.card))} first."
    return ""


def _offer(card: Card, draft: PartialBuild, steps: Iterable[Step]) -> None:
    """The steps that the core allows are the card's options; its refusals are the reason."""
    options, refusals = [], []
    for step in steps:
        try:
            with_step(draft, step)
        except IllegalAction as error:
            refusals.append(sentence(str(error)))
        else:
            options.append(_option(step))
    card.options = options or None
    card.reason = None if options else " ".join(dict.fromkeys(refusals))


def _option(step: Step) -> Option:
    target = None if step.kind in ("pay", "tear") else "beneath" if step.beneath else "top"
    label = ORDERS[step.kind] + {None: "", "top": " on top", "beneath": " beneath"}[target]
    message = {"do": "step", "kind": step.kind, "card": step.card, "beneath": step.beneath}
    return Option(label.capitalize(), step.kind, target, message)


def _offer_back(card: Card, label: str, index: int) -> None:
    back = Option(label, "back", None, {"do": "take_back", "index": index})
    card.options, card.reason = [*(card.options or ()), back], None
