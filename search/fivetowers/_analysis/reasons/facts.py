"""Why one version of a tower is better for its owner than another, as can be seen on the cards."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..._names import card_number, counted, split_card, spoken
from ..._rules.state import State
from ...reference import fits
from .differences import Tower, cards_of, rubble_of

_PARTNERS = {"candy": "scary", "scary": "candy"}


class Fact(NamedTuple):
    is_gain: bool  # it tells what the better version does, or else what the worse one does
    words: str  # they follow "would let you" or "would make you"
    cards: tuple[str, ...]


def listed(cards: Iterable[str]) -> str:
    """Such as "scary 15, scary 14 and scrap 1"."""
    return joined([spoken(card_number(card)) for card in cards])


def joined(phrases: Iterable[str]) -> str:
    *others, last = phrases
    return f"{', '.join(others)} and {last}" if others else last


def cards_to_come(state: State) -> list[str]:
    """The discards of the first deck come back."""
    return state.draw_pile + (state.discard if state.cycle == 1 else [])


def room(state: State, tower: Tower, cards: Iterable[str]) -> int:
    """How many of these cards the tower could take next."""
    values = state.towers(tower.seat)[tower.suit]
    slides = tower.suit == "sand" and "sand" in state.powers and values[-1:] != [0]
    return sum(
        not values or fits(value, values[-1]) or (slides and fits(values[0], value))
        for suit, value in map(split_card, cards)
        if suit == tower.suit
    )


def _openness(top: str) -> int:
    """How many values fit on it."""
    return sum(fits(value, split_card(top)[1]) for value in range(16))


class Versions:
    """One tower: as it is `now`, and in two positions that differ only in it."""

    def __init__(self, tower: Tower, now: State, better: State, worse: State, whose: str) -> None:
        self._tower, self._now, self._better, self._worse = tower, now, better, worse
        self._name = f"{whose} {tower.suit} tower"
        self._coming = [c for c in cards_to_come(now) if split_card(c)[0] == tower.suit]
        self._points = better.scores()[tower.seat] - worse.scores()[tower.seat]

    def main_fact(self, worth: float) -> Fact:
        """Of the points now, or of the rounds to come: whichever makes up more of `worth`."""
        now, later = list(self._about_points()), list(self._about_later())
        facts = now + later if self._points >= worth - self._points else later + now
        vague = Fact(True, f"leave {self._name} better placed for the cards to come", ())
        return facts[0] if facts else vague

    def _more(self, one: State, other: State) -> tuple[str, ...]:
        """The cards that the tower has in one position and not in the other."""
        tower = self._tower
        return tuple((Counter(cards_of(one, tower)) - Counter(cards_of(other, tower))).elements())

    def _in_rubble(self, cards: Iterable[str]) -> bool:
        return set(cards) <= set(rubble_of(self._now, self._tower)) - set(self._now.display)

    def _about_points(self) -> Iterator[Fact]:
        if self._points <= 0:
            return
        better, worse, seat = self._better, self._worse, self._tower.seat
        more, lost = self._more(better, worse), self._more(self._now, worse)
        lost = tuple(card for card in lost if card in more)
        ours, theirs = better.score_parts(seat), worse.score_parts(seat)
        points = counted(self._points, "point")
        if lost:
            torn = len(rubble_of(worse, self._tower)) > len(rubble_of(self._now, self._tower))
            # Not "tear down": the better build may do so too, and then recover the card.
            words = "lose {} to the rubble" if torn and len(lost) == 1 else "give up {}"
            yield Fact(False, f"{words.format(listed(lost))}, which costs {points}", lost)
        elif ours.caps > theirs.caps and cards_of(worse, self._tower)[-1:] != [self._cap]:
            doubles = f"cap {self._name} with {listed([self._cap])}, doubling it for {points}"
            yield Fact(True, doubles, (self._cap,))
        elif ours.pairs > theirs.pairs and (pair := self._new_pair(more)):
            one = f"pair {listed(pair[:1])} with {listed(pair[1:])}, for {points}"
            several = f"score {points} with {listed(more)}, thanks to pairs"
            yield Fact(True, one, pair) if len(more) == 1 else Fact(True, several, more)
        elif more and self._in_rubble(more):
            yield Fact(True, f"get {listed(more)} out of the rubble, for {points}", more)
        elif more and ours.rubble > theirs.rubble:
            yield Fact(True, f"have {listed(more)} in a tower and less rubble, for {points}", more)
        elif more:
            yield Fact(True, f"score {points} more with {listed(more)}", more)

    def _about_later(self) -> Iterator[Fact]:
        tower, coming = self._tower, self._coming
        now, better, worse = (
            room(s, tower, coming) for s in (self._now, self._better, self._worse)
        )
        if better > worse:
            narrows = now - worse >= better - now
            yield self._narrowing(worse) if narrows else self._opening(better)
        more, less = self._more(self._better, self._worse), self._more(self._worse, self._better)
        if not cards_to_come(self._now):
            return
        for card in more:
            if (twin := self._twin(card)) in cards_to_come(self._now) and self._may_pair(twin):
                yield Fact(True, f"have {listed([card])}, to pair with {listed([twin])}", (card,))
        if len(more) > len(less) and cards_of(self._better, tower)[-1] != self._cap:
            if tower.suit == "tree" and "tree" in self._now.powers:
                kept = set(more) & set(cards_of(self._now, tower))
                verb = "keep" if kept == set(more) else "have" if kept else "take"
                yield Fact(True, f"{verb} {listed(more)}, which can pay for later bids", more)
            elif better:
                yield Fact(True, f"add {listed(more)} to a tower that can still grow", more)
        yield from self._about_tops(less)
        saved = tuple(set(rubble_of(self._better, tower)) - set(rubble_of(self._worse, tower)))
        if len(saved) == 1 and "scrap" in self._now.powers:
            words = f"keep {listed(saved)} in the rubble, for a scrap card to bring back later"
            yield Fact(True, words, saved)

    def _about_tops(self, extra: tuple[str, ...]) -> Iterator[Fact]:
        """For when as many cards fit next, but fewer will fit on those."""
        ours, theirs = (cards_of(state, self._tower)[-1:] for state in (self._better, self._worse))
        if not theirs or ours == theirs:
            return
        if not ours:
            words = f"start {self._name} with {listed(extra)}, and not wait for a better start"
            yield Fact(False, words, extra)
        elif _openness(ours[0]) > _openness(theirs[0]):
            words = (
                f"leave {listed(ours)} on top, which is easier to build on than {listed(theirs)}"
            )
            yield Fact(True, words, (*ours, *theirs))

    def _narrowing(self, fitting: int) -> Fact:
        top, coming = cards_of(self._worse, self._tower)[-1], len(self._coming)
        suit = self._tower.suit
        if top == self._cap:
            cards = counted(coming, f"{suit} card")
            closes = f"close {self._name} with {listed([top])}"
            return Fact(False, f"{closes}, with {cards} still to come", (top,))
        few = f"only {fitting}" if fitting else "none"
        room_left = f"leaving room for {few} of the {counted(coming, f'{suit} card')} to come"
        verb = "keep" if cards_of(self._now, self._tower)[-1:] == [top] else "put"
        return Fact(False, f"{verb} {listed([top])} on top, {room_left}", (top,))

    def _opening(self, fitting: int) -> Fact:
        gone, coming = self._more(self._now, self._better), len(self._coming)
        cards = gone or self._more(self._better, self._now) or (self._top,)
        every = f"{self._tower.suit} card"
        share = f"every {every}" if fitting == coming else f"{fitting} of the {coming} {every}s"
        verb = "get rid of" if gone else "recover" if self._in_rubble(cards) else "build"
        return Fact(True, f"{verb} {listed(cards)}, making room for {share} to come", cards)

    @property
    def _top(self) -> str:
        return cards_of(self._better, self._tower)[-1]

    @property
    def _cap(self) -> str:
        return f"{self._tower.suit}0"

    def _twin(self, card: str) -> str:
        """The card that it would pair with, or no card's name."""
        partner = _PARTNERS.get(self._tower.suit) if "pairs" in self._now.powers else None
        return f"{partner}{split_card(card)[1]}"

    def _may_pair(self, twin: str) -> bool:
        return room(self._better, Tower(self._tower.seat, split_card(twin)[0]), [twin]) > 0

    def _new_pair(self, cards: Iterable[str]) -> tuple[str, str] | None:
        partners = cards_of(self._better, self._tower._replace(suit=_PARTNERS[self._tower.suit]))
        return next(((c, self._twin(c)) for c in cards if self._twin(c) in partners), None)
