"""Where two ways to end a round differ, and what each difference is worth to the evaluator.

One tower at a time is swapped between the two positions, which are then evaluated again.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..._evaluation.leaf import LeafEvaluator
from ..._names import SUITS, split_card
from ..._planning.lookahead import Lookahead
from ..._rules.actions import Action, Bid, Build, StepKind
from ..._rules.state import State
from ..._settings import MARGIN_WEIGHT
from ..history import has_several_moves

BUILDS_TRIED = 8


class Ending(NamedTuple):
    after: State
    won: State | None = None  # once the bids are made, unless everyone passes
    build: Build | None = None
    is_sure: bool = True  # no rival has a choice in the bidding
    stood: State | None = None  # where a bid that is outbid here would end, if nobody bid more

    @property
    def buyer(self) -> int | None:
        return self.won.to_move if self.won else None

    def moved(self, kind: StepKind, seat: int) -> tuple[str, ...]:
        """The cards that this seat pays, tears down, places or recovers."""
        steps = self.build.steps if self.build and self.buyer == seat else ()
        return tuple(step.card for step in steps if step.kind == kind)


class Prospect(NamedTuple):
    """What the mover can expect of the game."""

    win: float
    lead: float  # over the best rival, at the end


class Tower(NamedTuple):
    """With its suit's rubble."""

    seat: int
    suit: str


class Part(NamedTuple):
    """One difference, as two positions that are otherwise alike."""

    worth: float  # of `first` over `second`, to the mover: in the utility by which moves are ranked
    points: float  # the same, in the final margin
    tower: Tower | None  # None if the difference is who bids first
    first: State
    second: State


class Differences:
    """Between the endings of one position's round."""

    def __init__(self, state: State, leaf: LeafEvaluator) -> None:
        assert state.to_move is not None
        self.state, self.seat, self._lookahead = state, state.to_move, Lookahead(leaf)
        self._endings: dict[tuple[Action, ...], Ending] = {}
        self._parts: dict[tuple[State, State], list[Part]] = {}
        self.passed = State.from_dict(state.to_dict() | {"bids": []})
        for _ in range(state.players):
            self.passed = self.passed.apply(Bid(0))
        self.in_points = bool(self._lookahead.evaluate_many((self.passed, state), 0)[1].any())

    def ending(self, line: tuple[Action, ...]) -> Ending:
        """A line that stops short is played on by the evaluator."""
        if line not in self._endings:
            ending, actions = Ending(self.state), list(line)
            while (state := ending.after).display:
                actions = actions or self._lookahead.ranked_actions(state, BUILDS_TRIED, 0)[:1]
                action = actions.pop(0)
                won, build = (state, action) if isinstance(action, Build) else (None, None)
                is_open = not build and state.to_move != self.seat and has_several_moves(state)
                ending = Ending(state.apply(action), won, build, ending.is_sure and not is_open)
            self._endings[line] = ending
        return self._endings[line]

    def unopposed(self, bid: Action) -> Ending:
        """If nobody bids more."""
        passes = self.state.players - len(self.state.bids) - 1
        return self.ending((bid, *[Bid(0)] * passes))

    def estimate(self, ending: Ending) -> Prospect:
        """The evaluator's, without a search."""
        wins, margins = self._lookahead.evaluate_many((ending.after,), 0)
        return Prospect(float(wins[0, self.seat]), float(margins[0, self.seat]))

    def prefers(self, one: Ending, other: Ending) -> bool:
        """Whether neither of the evaluator's figures speaks against `one`."""
        ours, theirs = self.estimate(one), self.estimate(other)
        return ours != theirs and ours.win >= theirs.win and ours.lead >= theirs.lead

    def favourite(self, endings: Sequence[Ending]) -> Ending:
        """The evaluator's, for the mover."""
        wins, margins = self._lookahead.evaluate_many(tuple(each.after for each in endings), 0)
        return endings[int((wins + MARGIN_WEIGHT * margins)[:, self.seat].argmax())]

    def parts(self, one: Ending, other: Ending) -> list[Part]:
        """The one that favours `one` most comes first."""
        first, second = one.after, other.after
        if (first, second) not in self._parts:
            pairs = [(first, second)]
            if one.buyer != other.buyer:  # both may hold the same card, so go by way of neither
                pairs = [(first, self.passed), (self.passed, second)]
            swaps = [(tower, *pair) for pair in pairs for tower in towers_that_differ(*pair)]
            order = [(None, first, second)] * (first.starter != second.starter)
            parts = self._weighed([*swaps, *order])
            self._parts[first, second] = sorted(parts, key=lambda part: -part.worth)
        return self._parts[first, second]

    def _weighed(self, swaps: Sequence[tuple[Tower | None, State, State]]) -> list[Part]:
        """Towers affect one another, so each swap is made from both sides, and averaged."""
        states = [
            state
            for tower, one, other in swaps
            for state in (one, _swapped(one, other, tower), _swapped(other, one, tower), other)
        ]
        if not states:
            return []
        wins, margins = self._lookahead.evaluate_many(tuple(states), 0)
        gains = [
            each[:, self.seat].reshape(-1, 4) @ [0.5, -0.5, 0.5, -0.5] for each in (wins, margins)
        ]
        return [
            Part(win + MARGIN_WEIGHT * points, points, tower, *states[4 * index : 4 * index + 2])
            for index, ((tower, _, _), win, points) in enumerate(zip(swaps, *gains, strict=True))
        ]


def rubble_of(state: State, tower: Tower) -> list[str]:
    return [card for card in state.rubble(tower.seat) if split_card(card)[0] == tower.suit]


def cards_of(state: State, tower: Tower) -> list[str]:
    """From the bottom."""
    return [f"{tower.suit}{value}" for value in state.towers(tower.seat)[tower.suit]]


def towers_that_differ(one: State, other: State) -> list[Tower]:
    towers = (Tower(seat, suit) for seat in range(one.players) for suit in SUITS)
    return [
        tower
        for tower in towers
        if any(of(one, tower) != of(other, tower) for of in (cards_of, rubble_of))
    ]


def _swapped(state: State, source: State, tower: Tower | None) -> State:
    """`state`, with this tower as `source` has it. The discards make up the difference."""
    position = state.to_dict()
    if tower is None:
        return State.from_dict(position | {"starter": source.starter})
    old, new = (Counter(cards_of(each, tower) + rubble_of(each, tower)) for each in (state, source))
    player = position["players"][tower.seat]
    player["towers"][tower.suit] = source.towers(tower.seat)[tower.suit]
    others = [card for card in player["rubble"] if split_card(card)[0] != tower.suit]
    player["rubble"] = others + rubble_of(source, tower)
    position["discard"] = list((Counter(position["discard"]) + old - new).elements())
    return State.from_dict(position)
