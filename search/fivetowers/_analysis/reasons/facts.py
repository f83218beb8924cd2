"""What the cards show about two endings of a round. Every figure is a count or a score."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from ..._names import SUITS, split_card
from ..._rules.state import State
from ...reference import fits
from .differences import Ending, Tower, cards_of, rubble_of

# A gain is what the better ending does for the tower's owner, and a loss what the worse one does.
Gain: TypeAlias = Literal["caps", "pairs", "recovers", "awaits", "adds", "tucks", "saves", "opens"]
Loss: TypeAlias = Literal[
    "closes", "narrows", "unpairs", "litters", "shortens", "spends", "reorders"
]
Strength: TypeAlias = Literal[
    "forced",  # true of every legal build for the bid
    "pictured",  # true of the one build that is shown
    "expected",  # it rests on a rival's choice
]

_PARTNERS = {"candy": "scary", "scary": "candy"}
_FEW_CARDS = 3  # so many are named, and more are counted
_TALL = 4  # cards


class Awaited(NamedTuple):
    """The few cards still to come that only one version of a tower has room for."""

    cards: tuple[str, ...]
    bonus: Literal["pair", "tallest", "cap"] | None  # what makes them worth more than a point
    partner: str  # the card that gives the bonus, if one does


class Fact(NamedTuple):
    """`sentences.py` shows what each kind's cards and figures are."""

    kind: Gain | Loss
    tower: Tower | None  # None if it is about the order of bidding
    cards: tuple[str, ...] = ()
    figures: tuple[int, ...] = ()
    strength: Strength = "pictured"
    awaited: Awaited | None = None

    @property
    def is_about_room(self) -> bool:
        return self.kind in ("narrows", "opens", "closes")


class TearDown(NamedTuple):
    card: str
    uncovered: str | None  # None if it empties the tower
    deeper: str | None  # the card beneath that one, if it would take more than either
    admitted: str | None  # the card that takes its place, and would not have fitted on it
    is_recovered: bool
    covered: str | None  # the new card that it is put back on
    is_shallow: bool  # only one card then lies on the uncovered one
    can_return: bool  # a scrap card that is still to come could recover it
    cost: int | None  # in points now, if the same build can be made without it
    opening: Fact | None  # the room that it makes, over that build


def cards_to_come(state: State, suit: str = "") -> list[str]:
    """The discards of the first deck come back."""
    cards = state.draw_pile + (state.discard if state.cycle == 1 else [])
    return [card for card in cards if card.startswith(suit)]


def room(state: State, tower: Tower, cards: Iterable[str]) -> int:
    """How many of these cards the tower could take next."""
    values = state.towers(tower.seat)[tower.suit]
    slides = _slides(state, tower) and values[-1:] != [0]
    return sum(
        not values or fits(value, values[-1]) or (slides and fits(values[0], value))
        for suit, value in map(split_card, cards)
        if suit == tower.suit
    )


def total_room(now: State, after: State, seat: int) -> int:
    """Room is counted among the cards that are to come `now`, which no move changes."""
    coming = cards_to_come(now)
    return sum(room(after, Tower(seat, suit), coming) for suit in SUITS)


def with_every_cap(fact: Fact, now: State, better: State, worse: State) -> Fact:
    """A move that closes several towers is blamed for them all."""
    if fact.kind != "closes" or fact.tower is None:
        return fact
    coming, towers = cards_to_come(now), [Tower(fact.tower.seat, suit) for suit in SUITS]
    capped = (tower for tower in towers if f"{tower.suit}0" in cards_of(worse, tower))
    lost = {f"{t.suit}0": count for t in capped if (count := room(better, t, coming))}
    could_pay = "tree0" in lost and "tree" in now.powers
    funds = len(better.towers(fact.tower.seat)["tree"]) * could_pay
    return fact._replace(cards=tuple(lost), figures=(sum(lost.values()), funds))


def tear_down(now: State, ending: Ending, untorn: Ending | None, seat: int) -> TearDown | None:
    """What this seat's tear-down is for, if it makes one."""
    if not (ending.build and (torn := ending.moved("tear", seat))):
        return None
    suit, value = split_card(torn[0])
    tower, after = Tower(seat, suit), ending.after
    steps = [step for step in ending.build.steps if step.card.startswith(suit)]
    added = [step for step in steps if step.kind in ("place", "recover")]
    left = cards_of(now, tower)[: len(added) - len(steps)]
    first = next((step.card for step in added if not step.beneath), torn[0])
    coming, final = cards_to_come(now, suit), cards_of(after, tower)
    is_needed = first != torn[0] and not fits(split_card(first)[1], value)
    is_recovered = torn[0] in ending.moved("recover", seat)
    is_back_on_top = is_recovered and first != torn[0] == final[-1]
    takes = [
        sum(fits(split_card(card)[1], split_card(base)[1]) for card in coming)
        for base in (*left[-2:], torn[0])
    ]
    later = Versions(tower, now, after, untorn.after).about_later() if untorn else ()
    return TearDown(
        torn[0],
        uncovered=left[-1] if left else None,
        deeper=left[-2] if len(left) > 1 and not added and takes[0] > max(takes[1:]) else None,
        admitted=first if is_needed else None,
        is_recovered=is_recovered,
        covered=final[-2] if is_back_on_top else None,
        is_shallow=bool(final) and final[:-1] == left and final[-1] != f"{suit}0",
        can_return=can_recover(after, seat, torn[0]),
        cost=untorn.after.scores()[seat] - after.scores()[seat] if untorn else None,
        opening=next((fact for fact in later if fact.kind == "narrows"), None),
    )


def about_order(seat: int, better: State, worse: State) -> Iterator[Fact]:
    """Only the first and the last place in the bidding have a plain use."""
    ours, theirs = ((seat - state.starter) % state.players for state in (better, worse))
    if better.phase != "over" and ours != theirs and ours in (0, better.players - 1):
        yield Fact("reorders", None, figures=(ours,))


class Versions:
    """One tower: as it is `now`, and in the endings that are better and worse for its owner."""

    def __init__(self, tower: Tower, now: State, better: State, worse: State) -> None:
        self._tower, self._now, self._better, self._worse = tower, now, better, worse
        self._old, self._good, self._bad = (cards_of(s, tower) for s in (now, better, worse))
        self._more = without(self._good, self._bad)
        self._cap = f"{tower.suit}0"

    def about_points(self) -> Iterator[Fact]:
        tower, better, worse = self._tower, self._better, self._worse
        if self._cap in self._more:
            yield Fact("caps", tower, (self._cap,), (len(self._good),))
        ours, theirs = better.score_parts(tower.seat), worse.score_parts(tower.seat)
        for card in self._more if ours.pairs > theirs.pairs else ():
            if self._pairs(better, card) > self._pairs(worse, card):
                is_new = self._pairs(better, card) > self._pairs(self._now, card)
                yield Fact("pairs" if is_new else "unpairs", tower, (card, self._twin(card)))
        littered = without(rubble_of(worse, tower), rubble_of(better, tower))
        if littered and ours.rubble > theirs.rubble:
            torn = without(rubble_of(worse, tower), rubble_of(self._now, tower))
            if back := without(littered, torn):
                yield Fact("recovers", tower, back, (-ours.rubble, -theirs.rubble))
            else:
                yield Fact("litters", tower, littered, (-theirs.rubble, -ours.rubble))
        yield from self._about_height()

    def about_later(self) -> Iterator[Fact]:
        yield from self._about_room()
        if not self._singles(self._worse, without(self._bad, self._good)):  # or both await one
            for card in self._singles(self._better, without(self._more, self._bad)):
                yield Fact("awaits", self._tower, (card, self._twin(card)))

    def _singles(self, state: State, cards: Iterable[str]) -> list[str]:
        """Those of these cards that have no pair, and can still get one."""
        partner = self._tower._replace(suit=_PARTNERS.get(self._tower.suit, ""))
        return [
            card
            for card in cards
            if (twin := self._twin(card)) in cards_to_come(state)
            and not self._pairs(state, card)
            and room(state, partner, [twin])
        ]

    def _awaited(self, coming: list[str], count: int) -> Awaited | None:
        tower, better = self._tower, self._better
        if count > _FEW_CARDS:
            return None
        cards = [c for c in coming if room(better, tower, [c]) > room(self._worse, tower, [c])]
        if len(cards) != count:  # each version takes some card that the other does not
            return None
        names = tuple(sorted(set(cards), key=split_card, reverse=True))
        others = cards_of(better, tower._replace(suit=_PARTNERS.get(tower.suit, tower.suit)))
        for card in names:
            if self._twin(card) in others and card not in self._good:
                return Awaited(names, "pair", self._twin(card))
        if len(self._good) < _TALL:
            return Awaited(names, None, "")
        if len(self._good) == max(map(len, better.towers(tower.seat).values())):
            return Awaited(names, "tallest", "")
        return Awaited(names, "cap" if self._cap in coming else None, self._cap)

    def _about_room(self) -> Iterator[Fact]:
        tower, coming = self._tower, cards_to_come(self._now, self._tower.suit)
        good, bad = room(self._better, tower, coming), room(self._worse, tower, coming)
        if good <= bad:
            return
        if self._bad[-1] == self._cap:
            yield Fact("closes", tower, (self._cap,), (good,))
        else:
            tops = () if _slides(self._now, tower) else (self._bad[-1], *self._good[-1:])
            awaited = self._awaited(coming, good - bad)
            yield Fact("narrows", tower, tops, (bad, len(coming), good), awaited=awaited)
        if good > room(self._now, tower, coming) + 1:  # one more card would convince nobody
            yield Fact("opens", tower, (), (good, len(coming), bad))

    def _about_height(self) -> Iterator[Fact]:
        tower, better = self._tower, self._better
        if len(self._good) <= len(self._bad):
            return
        is_open, goes_on = self._good[-1] != self._cap, better.phase != "over"
        can_pay = tower.suit == "tree" and "tree" in better.powers and is_open and goes_on
        if len(self._bad) < len(self._old):
            yield Fact(
                "spends" if can_pay else "shortens", tower, (), (len(self._bad), len(self._good))
            )
        if added := tuple(card for card in self._more if card not in self._old):
            coming = cards_to_come(self._now, tower.suit)
            shut_out = room(self._worse, tower, coming) - room(better, tower, coming)
            if can_pay:
                yield Fact("saves", tower, added)
            is_counted = coming or not cards_to_come(better, tower.suit)
            price = (max(shut_out, 0), len(coming)) if goes_on and is_counted else ()
            yield Fact("adds", tower, added, price) if is_open else Fact("tucks", tower, added)

    def _twin(self, card: str) -> str:
        """The card that it would pair with, or no card's name."""
        partner = _PARTNERS.get(self._tower.suit) if "pairs" in self._now.powers else None
        return f"{partner}{split_card(card)[1]}"

    def _pairs(self, state: State, card: str) -> int:
        """How many pairs of this card's value the owner has."""
        towers, value = state.towers(self._tower.seat), split_card(card)[1]
        is_paired = self._tower.suit in _PARTNERS
        return min(towers[suit].count(value) for suit in _PARTNERS) if is_paired else 0


def can_recover(state: State, seat: int, card: str) -> bool:
    suit = split_card(card)[0]
    has_scrap = "scrap" in state.powers and room(state, Tower(seat, "scrap"), cards_to_come(state))
    return bool(has_scrap and suit != "scrap" and room(state, Tower(seat, suit), [card]))


def _slides(state: State, tower: Tower) -> bool:
    return tower.suit == "sand" and "sand" in state.powers


def without(cards: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    return tuple((Counter(cards) - Counter(others)).elements())
