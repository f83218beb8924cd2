"""A position, as the scripts in `static/board` draw it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..._analysis.history import Transition
from ..._names import split_card
from ..._rules.actions import Build, Step
from ..._rules.state import PartialBuild, State
from ..common.presenter import Event


@dataclass
class Option:
    """What a click on a card can do."""

    label: str
    kind: str  # a step's, or "back"
    target: str | None  # the place in a tower: "top" or "beneath"
    message: Event


@dataclass
class Card:
    suit: str
    value: int
    fresh: bool | None = None  # it was added by the latest build
    paid: bool | None = None
    options: list[Option] | None = None
    reason: str | None = None  # why it has no options


@dataclass
class Tower:
    suit: str
    cards: list[Card]
    targets: list[str] = field(default_factory=list)  # of the options that build on it


@dataclass
class SeatView:
    seat: int
    name: str
    to_move: bool
    starter: bool
    bid: int | None
    leading: bool
    won: bool
    towers: list[Tower]
    rubble: list[Card]
    score: int
    parts: dict[str, int]
    bot: bool = False
    thinking: bool = False
    welcome: tuple[str, str] | None = None


@dataclass
class Board:
    """Everything that lies on the table."""

    seats: list[SeatView]
    dealt: list[Card]
    display: list[Card | None]  # what is dealt, with a gap for each card that a build has taken
    discard: list[Card]
    cards_left: int
    cycle: int
    powers: tuple[str, ...]
    house: tuple[str, ...]


def card_view(card: str) -> Card:
    return Card(*split_card(card))


def board_view(state: State, names: Sequence[str], moves: Sequence[Transition] = ()) -> Board:
    """The cards of the last build among `moves` are marked."""
    seats = [seat_view(state, seat, name) for seat, name in enumerate(names)]
    for before, action, _ in reversed(moves):
        if isinstance(action, Build) and before.to_move is not None:
            mark_added(seats[before.to_move], action.steps)
            break
    return Board(
        seats,
        dealt=[card_view(card) for card in state.display],
        display=[card_view(card) for card in state.display],
        discard=[card_view(card) for card in state.discard],
        cards_left=len(state.draw_pile),
        cycle=state.cycle,
        powers=state.powers,
        house=state.house,
    )


def seat_view(state: State, seat: int, name: str, draft: PartialBuild | None = None) -> SeatView:
    """With the towers, rubble and score of `draft`, if it is given."""
    if draft is None:
        towers, rubble, parts = state.towers(seat), state.rubble(seat), state.score_parts(seat)
    else:
        towers, rubble, parts = draft.towers(), draft.rubble(), draft.score_parts()
    turn = (seat - state.starter) % state.players
    bid = state.bids[turn] if turn < len(state.bids) else None
    over = state.phase == "over"
    shown = [name for name in parts._fields if name != "pairs" or name in state.powers]
    return SeatView(
        seat,
        name,
        to_move=seat == state.to_move,
        starter=turn == 0 and not over,
        bid=bid,
        leading=bool(bid) and bid == max(state.bids),
        won=over and seat in state.winners(),
        towers=[Tower(suit, [Card(suit, value) for value in towers[suit]]) for suit in towers],
        rubble=[card_view(card) for card in rubble],
        score=sum(parts),
        parts={name: getattr(parts, name) for name in shown},
    )


def mark_added(seat: SeatView, steps: Sequence[Step]) -> dict[int, Card]:
    """Mark the cards that `steps` have put in a seat's towers. Returns them by step's index."""
    added: dict[int, Card] = {}
    for tower in seat.towers:
        inward = list(tower.cards)
        for index, step in reversed(list(enumerate(steps))):
            if step.kind in ("place", "recover") and split_card(step.card)[0] == tower.suit:
                added[index] = inward.pop(0 if step.beneath else -1)
                added[index].fresh = True
    return added
