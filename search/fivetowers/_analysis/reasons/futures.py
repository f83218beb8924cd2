"""The picture beside a reason: the towers that differ after each of two moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ..._names import SUITS, split_card
from ..._rules.actions import Bid
from ..._rules.state import State
from .alternatives import Choice
from .differences import Ending, Tower, towers_that_differ
from .facts import cards_to_come, room, without
from .sentences import Voice, build_words, capitalised

LEGEND = (
    "Solid cards are new, and dashed ones are removed. Below each tower is its room: "
    "how many of that suit's cards still to come would fit. "
    "In deck 1, cards left on display come again."
)
_OLD_CARDS_SHOWN = 2  # at the top of what stands already


@dataclass(frozen=True)
class Storey:
    kind: Literal["old", "new", "gone", "folded"]
    value: int  # or how many old cards are folded into it


@dataclass(frozen=True)
class FutureTower:
    suit: str
    storeys: list[Storey]  # from the bottom
    room: int
    coming: int
    is_focus: bool  # the reason is about it


@dataclass(frozen=True)
class Holding:
    """One player's part of a future."""

    name: str
    score: int
    gain: int
    room: int  # in all five towers
    rubble: int
    towers: list[FutureTower]


@dataclass(frozen=True)
class Future:
    title: str
    outcome: str  # of the bidding, unless that is over
    text: str  # the move, the outcome and the build
    is_expected: bool  # a rival decides whether it comes about
    is_tempting: bool  # its build was chosen for its score, and not by the search
    win: float | None
    holdings: list[Holding]


def futures_of(
    now: State, choices: Sequence[Choice], voice: Voice, named: Sequence[Tower]
) -> list[Future]:
    """The advised one comes first. Where they do not differ, they show what the round changes.

    The towers that the reason has `named` are shown too, and the first of them stands out.
    """
    assert now.to_move is not None
    first, last = choices[0].ending.after, choices[-1].ending.after
    differing = towers_that_differ(first, last) or towers_that_differ(now, first)
    shown, focus = {*differing, *named}, named[:1]
    seats = dict.fromkeys([now.to_move, *sorted(tower.seat for tower in shown)])
    has_figures = all(choice.ranked for choice in choices)
    futures = []
    for (action, ending, ranked), word in zip(choices, ("Best", "Other"), strict=False):
        title = capitalised(str(action)) if isinstance(action, Bid) else f"{word} build"
        outcome = voice.outcome(ending) if isinstance(action, Bid) else ""
        steps = build_words(ending.build.steps) if ending.build else ""
        futures.append(
            Future(
                title,
                capitalised(outcome),
                f"{title}: {', and '.join(filter(None, (outcome, steps)))}.",
                not ending.is_sure,
                ranked is None,
                ranked.win if ranked and has_figures else None,
                [_holding(now, ending, seat, voice.names[seat], shown, focus) for seat in seats],
            )
        )
    return futures


def _holding(
    now: State, ending: Ending, seat: int, name: str, shown: set[Tower], focus: Sequence[Tower]
) -> Holding:
    after, towers, total = ending.after, [], 0
    for tower in (Tower(seat, suit) for suit in SUITS):
        coming = cards_to_come(after, tower.suit)
        total += (fitting := room(after, tower, coming))
        if tower in shown:
            storeys = _storeys(ending, tower)
            towers.append(FutureTower(tower.suit, storeys, fitting, len(coming), tower in focus))
    score = after.scores()[seat]
    gain = score - now.scores()[seat]
    return Holding(capitalised(name), score, gain, total, len(after.rubble(seat)), towers)


def _storeys(ending: Ending, tower: Tower) -> list[Storey]:
    seat, suit = tower
    values = ending.after.towers(seat)[suit]
    steps = ending.build.steps if ending.build and ending.buyer == seat else ()
    added = [s for s in steps if s.kind in ("place", "recover") and s.card.startswith(suit)]
    low = sum(step.beneath for step in added)
    high = len(values) - (len(added) - low)
    foldable = range(low + (suit == "sand"), high - _OLD_CARDS_SHOWN)  # sand's bottom card matters
    storeys = []
    for folds, run in groupby(range(len(values)), lambda at: at in foldable and len(foldable) > 1):
        cards = [Storey("old" if low <= at < high else "new", values[at]) for at in run]
        storeys += [Storey("folded", len(cards))] if folds else cards
    removed = ending.moved("pay", seat) + ending.moved("tear", seat)
    gone = map(split_card, reversed(without(removed, ending.moved("recover", seat))))
    return storeys + [Storey("gone", value) for of_suit, value in gone if of_suit == suit]
