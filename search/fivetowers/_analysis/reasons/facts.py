"""What the cards show about two endings of a round. Every figure is a count or a score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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


class Reopening(NamedTuple):
    """What one more tear-down would do for a tower, in a later round."""

    uncovered: str | None  # None if it would empty the tower
    fitting: int
    coming: int
    otherwise: int  # the room that it would make, had this round's tear-down been left out


class TearDown(NamedTuple):
    card: str
    uncovered: str | None  # None if it empties the tower
    admitted: str | None  # the card that takes its place, and would not have fitted on it
    is_recovered: bool
    covered: str | None  # the new card that it is put back on
    can_return: bool  # a later scrap card could recover it, at once or once reopened
    cost: int | None  # in points now, if the same build can be made without it
    opening: Fact | None  # the room that it makes, over that build
    reopening: Reopening | None  # if the opening is small, and this gains more


def cards_to_come(state: State, suit: str = "") -> list[str]:
    """The discards of the first deck come back."""
    cards = state.draw_pile + (state.discard if state.cycle == 1 else [])
    return [card for card in cards if card.startswith(suit)]


def room(state: State, tower: Tower, cards: Iterable[str]) -> int:
    """How many of these cards the tower could take next."""
    return _room_on(state.towers(tower.seat)[tower.suit], state, tower, cards)


def _room_on(values: Sequence[int], state: State, tower: Tower, cards: Iterable[str]) -> int:
    slides = _slides(state, tower) and 0 not in values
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


def with_every_pair(fact: Fact, now: State, better: State, worse: State) -> Fact:
    """A move that makes several pairs is credited with them all."""
    if fact.kind != "pairs" or fact.tower is None:
        return fact
    ours, theirs, old = (_paired(state, fact.tower.seat) for state in (better, worse, now))
    return fact._replace(figures=tuple(sorted(ours - (theirs | old), reverse=True)))


def _paired(state: State, seat: int) -> Counter[int]:
    towers = state.towers(seat)
    return Counter(towers["candy"]) & Counter(towers["scary"])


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
    final = cards_of(after, tower)
    is_needed = first != torn[0] and not fits(split_card(first)[1], value)
    is_recovered = torn[0] in ending.moved("recover", seat)
    is_back_on_top = is_recovered and first != torn[0] == final[-1]
    later = Versions(tower, now, after, untorn.after).about_later() if untorn else ()
    reopening = _reopening(now, tower, after, untorn.after) if untorn else None
    return TearDown(
        torn[0],
        uncovered=left[-1] if left else None,
        admitted=first if is_needed else None,
        is_recovered=is_recovered,
        covered=final[-2] if is_back_on_top else None,
        can_return=can_recover(after, seat, torn[0], is_reopened=reopening is not None),
        cost=untorn.after.scores()[seat] - after.scores()[seat] if untorn else None,
        opening=next((fact for fact in later if fact.kind == "narrows"), None),
        reopening=reopening,
    )


def _reopening(now: State, tower: Tower, after: State, untorn: State) -> Reopening | None:
    coming = cards_to_come(now, tower.suit)
    ours, theirs = (state.towers(tower.seat)[tower.suit] for state in (after, untorn))
    if not ours or 0 in ours or after.phase == "over":
        return None
    fitting, otherwise = (_room_on(each[:-1], now, tower, coming) for each in (ours, theirs))
    at_once, kept = (room(state, tower, coming) for state in (after, untorn))
    if fitting <= at_once or not max(at_once - kept, 0) < min(fitting - otherwise, _FEW_CARDS):
        return None
    uncovered = f"{tower.suit}{ours[-2]}" if ours[1:] else None
    return Reopening(uncovered, fitting, len(coming), otherwise)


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


def can_recover(state: State, seat: int, card: str, is_reopened: bool = False) -> bool:
    """By a scrap card that is still to come. `is_reopened` if its tower first loses its top."""
    suit, value = split_card(card)
    values = state.towers(seat)[suit][: -1 if is_reopened else None]
    scraps = cards_to_come(state, "scrap") if "scrap" in state.powers else []
    if suit == "scrap":
        scraps = [each for each in scraps if fits(value, split_card(each)[1])]
        return bool(_room_on(values, state, Tower(seat, suit), scraps))
    has_scrap = room(state, Tower(seat, "scrap"), scraps)
    return bool(has_scrap and _room_on(values, state, Tower(seat, suit), [card]))


def _slides(state: State, tower: Tower) -> bool:
    return tower.suit == "sand" and "sand" in state.powers


def without(cards: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    return tuple((Counter(cards) - Counter(others)).elements())
