"""Which facts tell two endings apart, and how clearly their pictures bear those facts out."""

from typing import NamedTuple, get_args

from ..._rules.state import State
from .alternatives import Alternatives, Choice, amount_of
from .differences import Differences, Ending, Part, cards_of
from .facts import (
    Fact,
    Gain,
    Versions,
    about_order,
    can_recover,
    cards_to_come,
    room,
    total_room,
    with_every_cap,
    with_every_pair,
)

_ORDER_DISCOUNT = 0.25  # a tower is easier to learn from than the order of bidding
_LEAST_SHARE = 0.25  # of the largest difference's worth, for a plainer one to be told instead
_ENOUGH_SHARE = 0.65  # of all that favours the advice: below it, a second fact is told
_PLAIN_POINTS, _PLAIN_ROOM = 2, 4  # less than these looks small
_MOST_WORTH = 2.5  # the final points that a reader will credit to one point or card of room
_RIVAL_DISCOUNT = 0.5  # and one's own tower than a rival's
_BONUS_SIZE = 2  # what a pair or a doubling adds to the look of a few cards of room
# What is left of an alternative's clarity:
_BELIED = 0.2  # if the totals do not point the way that the fact does
_UNTEMPTING = 0.7  # if it scores no more than the advice
_NEEDLESS = 0.4  # if it is the advice after a needless tear-down
_EACH_STEP = 0.85  # for each step in which two builds differ, and each needless raise of a bid


class Told(NamedTuple):
    fact: Fact
    worth: float
    size: int  # how large it looks: in points, or in cards of room


class Contrasts:
    """Between an advised ending, `ours`, and the others of one position."""

    def __init__(self, differences: Differences, alternatives: Alternatives) -> None:
        self._differences, self._alternatives = differences, alternatives
        self._state, self._seat = differences.state, differences.seat
        self._known: dict[tuple[Ending, Ending], list[Told]] = {}

    def facts(self, ours: Ending, theirs: Ending) -> list[Fact]:
        """The main one, and a second if that leaves too much unsaid."""
        facts = [each.fact for each in self._told(ours, theirs)]
        parts = self._differences.parts(ours, theirs)
        if not facts and len(parts) == 1:  # the search's reason, whatever the evaluator thinks
            facts = self._facts_of(parts[0], ours, theirs)[:1]
        return [self._with_strength(fact, ours, theirs) for fact in facts[:1]] + facts[1:]

    def clarity(self, advised: Choice, other: Choice) -> float:
        """From 0 to 1: how well a reader who checks the facts against the pictures is served."""
        ours, theirs, seat = advised.ending, other.ending, self._seat
        if not (told := self._told(ours, theirs)):
            return 0
        fact, size = told[0].fact, sum(each.size for each in told)
        points, cards = self._lead(ours, theirs, seat)
        first, second = self._alternatives.prospects(advised, other)
        to_explain = max(-points, 0) + max(first.lead - second.lead, 0)
        credit = _MOST_WORTH * size * (2 if fact.kind == "closes" else 1)
        if _takes_back_later(self._state, ours, fact):
            credit += max(-points, 0)
        clarity = sum(each.worth for each in told) / self._worth(ours, theirs)
        plain = _PLAIN_ROOM if fact.is_about_room else _PLAIN_POINTS
        clarity *= credit / max(to_explain, credit) * min((size + 1) / (plain + 1), 1)
        nearest = max([amount_of(advised.action), *self._state.bids]) + 1
        excess = max(amount_of(other.action) - nearest, 0)
        clarity *= _EACH_STEP ** (_steps_apart(ours, theirs, seat) + excess)
        clarity *= 1 if points < 0 else _UNTEMPTING
        if fact.tower and fact.tower.seat != seat:
            # What the advice costs a rival does not show what is wrong with a build of one's own.
            return clarity * (_BELIED if theirs.buyer == seat else 1)
        if fact.is_about_room:
            is_borne_out = 3 * cards >= told[0].size and -points <= credit / 2
        else:
            is_borne_out = points > 0 or (points == 0 and cards >= 0)
        is_needless = theirs.moved("tear", seat) and _bought(theirs) == _bought(ours)
        is_needless = is_needless and not ours.moved("tear", seat)
        return clarity * (1 if is_borne_out else _BELIED) * (_NEEDLESS if is_needless else 1)

    def is_slight(self, ours: Ending, theirs: Ending) -> bool:
        """Whether what can be said for the advice looks hardly larger than what it gives up."""
        points, _ = self._lead(ours, theirs, self._seat)
        size = sum(each.size for each in self._told(ours, theirs))
        return points <= 0 and size + points <= _PLAIN_POINTS

    def room_lost(self, ours: Ending, theirs: Ending) -> int:
        return self._lead(ours, theirs, self._seat)[1]

    def _told(self, ours: Ending, theirs: Ending) -> list[Told]:
        if (ours, theirs) not in self._known:
            every = [
                Told(found[0], part.worth * self._discount(part), self._size(part, found[0]))
                for part in self._differences.parts(ours, theirs)
                if part.worth > 0 and (found := self._facts_of(part, ours, theirs))
            ]
            least = _LEAST_SHARE * max((each.worth for each in every), default=0)
            large = [each for each in every if each.worth >= least]
            large.sort(key=lambda each: -each.worth * each.size)
            if self._lead(ours, theirs, self._seat)[0] < 0:  # a card more cannot explain that
                large.sort(key=lambda each: each.fact.kind in ("adds", "saves"))
            self._known[ours, theirs] = self._enough(large, self._worth(ours, theirs))
        return self._known[ours, theirs]

    def _enough(self, large: list[Told], whole: float) -> list[Told]:
        """Only facts about one's own towers are joined."""
        if not large:
            return []
        first = large[0]
        same = [each for each in large if each.fact.cards == first.fact.cards != ()]
        caps = [each for each in same if each.fact.kind == "closes"] or [first]
        first = first._replace(
            worth=sum(each.worth for each in caps), size=sum(each.size for each in caps)
        )
        own = [each for each in large if each.fact.tower and each.fact.tower.seat == self._seat]
        if first.worth >= _ENOUGH_SHARE * whole or large[0] not in own:
            return [first]
        twins = set(first.fact.cards)
        others = [each for each in own[1:] if not twins & set(each.fact.cards)]
        plain = [each for each in others if each.size > 1 or each.fact.kind == "spends"]
        return [first, *plain[:1]]

    def _worth(self, ours: Ending, theirs: Ending) -> float:
        return sum(max(part.worth, 0) for part in self._differences.parts(ours, theirs))

    def _lead(self, ours: Ending, theirs: Ending, seat: int) -> tuple[int, int]:
        """The points and the room that this seat has in `ours`, over `theirs`."""
        first, second = (total_room(self._state, each.after, seat) for each in (ours, theirs))
        return ours.after.scores()[seat] - theirs.after.scores()[seat], first - second

    def _discount(self, part: Part) -> float:
        if part.tower is None:
            return _ORDER_DISCOUNT
        return 1 if part.tower.seat == self._seat else _RIVAL_DISCOUNT

    def _size(self, part: Part, fact: Fact) -> int:
        if (tower := part.tower) is None:
            return 1
        coming, way = cards_to_come(self._state, tower.suit), 1 if tower.seat == self._seat else -1
        points = part.first.scores()[tower.seat] - part.second.scores()[tower.seat]
        cards = room(part.first, tower, coming) - room(part.second, tower, coming)
        bonus = _BONUS_SIZE if fact.awaited and fact.awaited.bonus else 0
        return max(way * points, way * cards, 1) + bonus

    def _facts_of(self, part: Part, ours: Ending, theirs: Ending) -> list[Fact]:
        """Those about points come first if most of the difference's worth is scored at once."""
        if part.tower is None:
            return list(about_order(self._seat, ours.after, theirs.after))
        tower, is_own = part.tower, part.tower.seat == self._seat
        better, worse = (ours, theirs) if is_own else (theirs, ours)
        versions = Versions(tower, self._state, better.after, worse.after)
        now, later = list(versions.about_points()), list(versions.about_later())
        points = part.first.scores()[tower.seat] - part.second.scores()[tower.seat]
        facts = now + later if 2 * (points if is_own else -points) >= part.points else later + now
        more_points, more_room = self._lead(better, worse, tower.seat)

        def is_fair(fact: Fact) -> bool:
            if is_own and ours.stood and theirs.buyer == self._seat:
                return _is_spared(ours.stood, fact, ours.after, theirs.after, self._state)
            if is_own:  # a tear-down is no fault of the one move, if the other makes one too
                return not (fact.kind == "shortens" and ours.moved("tear", tower.seat))
            ending = better if fact.kind in get_args(Gain) else worse
            is_deed = cards_of(ending.after, tower) != cards_of(self._state, tower)
            gain, loss = (
                (more_room, more_points) if fact.is_about_room else (more_points, more_room)
            )
            return is_deed and gain > max(-loss, 0)

        states = self._state, better.after, worse.after
        return [with_every_pair(with_every_cap(f, *states), *states) for f in facts if is_fair(f)]

    def _with_strength(self, fact: Fact, ours: Ending, theirs: Ending) -> Fact:
        tower, state = fact.tower, self._state
        if theirs.buyer not in (self._seat, None) or (tower and tower.seat != self._seat):
            return fact._replace(strength="expected")
        if not (tower and state.phase == "bid" and fact.kind in ("closes", "narrows")):
            return fact
        builds = self._alternatives.every_build(theirs) if theirs.won else None
        for each in builds or ():
            later = Versions(tower, state, ours.after, each.after).about_later()
            if fact not in (with_every_cap(f, state, ours.after, each.after) for f in later):
                return fact
        return fact._replace(strength="forced") if builds else fact


def _is_spared(stood: State, fact: Fact, ours: State, theirs: State, now: State) -> bool:
    """A higher bid is not blamed for what the advised one would do too, if it `stood`."""
    assert fact.tower is not None
    tower, coming = fact.tower, cards_to_come(now)
    if not fact.is_about_room:
        kept = cards_of(ours, tower)
        return cards_of(stood, tower)[: len(kept)] == kept
    best, risked, worst = (room(state, tower, coming) for state in (ours, stood, theirs))
    return risked - worst > best - risked


def _takes_back_later(now: State, ours: Ending, fact: Fact) -> bool:
    """Whether the fact is about a tear-down whose cost a later scrap card can undo."""
    if fact.tower is None or fact.kind != "narrows":
        return False
    top = tuple(cards_of(now, fact.tower)[-1:])
    is_torn = bool(top) and ours.moved("tear", fact.tower.seat) == top == fact.cards[:1]
    return is_torn and can_recover(ours.after, fact.tower.seat, top[0])


def _steps_apart(ours: Ending, theirs: Ending, seat: int) -> int:
    """A move that builds nothing is as easy to take in as one that differs in two steps."""
    if not (ours.build and theirs.build and ours.buyer == theirs.buyer == seat):
        return 2
    first, second = ({(s.kind, s.card) for s in b.steps} for b in (ours.build, theirs.build))
    return len(first ^ second)


def _bought(ending: Ending) -> set[str]:
    steps = ending.build.steps if ending.build else ()
    return {step.card for step in steps if step.kind in ("pay", "place")}
