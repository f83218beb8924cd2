"""The picture beside a reason: the towers that differ after each of two moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ..._names import SUITS
from ..._rules.actions import Bid
from ..._rules.state import State
from .alternatives import Choice
from .differences import Ending, Prospect, Tower, towers_that_differ
from .facts import cards_to_come, room, total_room
from .sentences import Voice, build_words, capitalised, listed

LEGEND = (
    "Dark cards are new. Below each tower is its room: how many of that suit's cards still to "
    "come would fit. They are the draw pile and, in deck 1, the discards. "
    "The final lead is the one expected over the best rival."
)
_OLD_CARDS_SHOWN = 2  # at the top of what stands already


@dataclass(frozen=True)
class Storey:
    kind: Literal["old", "new", "folded"]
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
    removed: list[str]  # from those towers, such as "paid tree 4"


@dataclass(frozen=True)
class Future:
    title: str
    outcome: str  # of the bidding, unless that is over
    text: str  # the move, the outcome and the build
    is_tempting: bool  # its build was chosen for its score, and not by the search
    win: float
    lead: float | None  # at the end of the game, unless the source of `win` has no margins
    is_estimate: bool  # those two are the evaluator's, and not the search's
    holdings: list[Holding]


def futures_of(
    now: State,
    choices: Sequence[Choice],
    prospects: Sequence[Prospect],
    voice: Voice,
    named: Sequence[Tower],
    focus: Sequence[Tower],
) -> list[Future]:
    """The advised one comes first. Where they do not differ, they show what the round changes.

    The towers that the reason has `named` are shown too, and those in `focus` stand out.
    """
    assert now.to_move is not None
    first, last = choices[0].ending.after, choices[-1].ending.after
    differing = towers_that_differ(first, last) or towers_that_differ(now, first)
    shown = {*differing, *named}
    # No sentence lists a rival's build, so all of it is drawn.
    built = (tower for after in (first, last) for tower in towers_that_differ(now, after))
    shown |= {tower for tower in built if tower.seat != now.to_move}
    seats = dict.fromkeys([now.to_move, *sorted(tower.seat for tower in shown)])
    has_leads = any(prospect.lead for prospect in prospects)
    futures = []
    for choice, (win, lead), word in zip(choices, prospects, ("Best", "Other"), strict=False):
        action, ending, _, scores_most = choice
        title = capitalised(str(action)) if isinstance(action, Bid) else f"{word} build"
        outcome = voice.outcome(ending) if isinstance(action, Bid) else ""
        steps = build_words(ending.build.steps) if ending.build else ""
        is_guess = ending.is_sure and ending.buyer not in (now.to_move, None)
        events = filter(None, (outcome, "probably " * is_guess + steps))
        futures.append(
            Future(
                title,
                capitalised(outcome) + ", and probably build this" * is_guess,
                f"{title}: {', and '.join(events)}.",
                scores_most,
                win,
                lead if has_leads else None,
                not all(each.ranked for each in choices),
                [_holding(now, ending, seat, voice.names[seat], shown, focus) for seat in seats],
            )
        )
    return futures


def _holding(
    now: State, ending: Ending, seat: int, name: str, shown: set[Tower], focus: Sequence[Tower]
) -> Holding:
    after, towers = ending.after, []
    for tower in (Tower(seat, suit) for suit in SUITS):
        if tower in shown:
            coming, storeys = cards_to_come(now, tower.suit), _storeys(ending, tower)
            fitting = room(after, tower, coming)
            towers.append(FutureTower(tower.suit, storeys, fitting, len(coming), tower in focus))
    total = total_room(now, after, seat)
    score = after.scores()[seat]
    gain = score - now.scores()[seat]
    suits = tuple(tower.suit for tower in towers)
    removed = [
        f"{verb} {listed(cards)}"
        for verb, cards in (
            ("paid", ending.moved("pay", seat)),
            ("tore down", ending.moved("tear", seat)),
        )
        if cards and cards[0].startswith(suits)
    ]
    return Holding(capitalised(name), score, gain, total, len(after.rubble(seat)), towers, removed)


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
    return storeys
