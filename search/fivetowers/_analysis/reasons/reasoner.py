"""A reason: the best move, one alternative, and the fact that matters most between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias, get_args

from ..._names import split_card
from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..history import legal_bids
from .alternatives import Alternatives, Choice, is_near
from .differences import Differences, Ending, Part, Tower, cards_of, has_choice
from .facts import (
    Fact,
    Gain,
    Versions,
    about_order,
    cards_to_come,
    room,
    tear_down,
    total_room,
    with_every_cap,
)
from .futures import Future, futures_of
from .sentences import (
    CHANGED_MIND,
    NO_CHOICE,
    UNOPPOSED,
    Voice,
    capitalised,
    headline,
    if_unopposed,
    tear_down_words,
)

# The build that was advised with a bid, by the position in which it is to be made.
Promises: TypeAlias = dict[State, Build]
BuildChooser: TypeAlias = Callable[[State], Action]

_RIVALS = 7  # the moves after the best one that may be its alternative
_OTHER_BUILDS = 3  # that a player is offered to compare with
_ORDER_DISCOUNT = 0.25  # a tower is easier to learn from than the order of bidding
_LEAST_SHARE = 0.25  # of the largest difference's worth, for a plainer one to be told instead
_PLAIN_SIZE = 3  # points, or cards of room


@dataclass(frozen=True)
class Reason:
    sentences: tuple[str, ...]  # the first says what to do
    advice: Action
    alternative: Action | None
    label: str  # of the alternative
    fact: Fact | None
    cards: tuple[str, ...]  # that the advice moves
    noted: tuple[str, ...]  # the other cards that the fact names
    futures: list[Future]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


class Reasoner:
    """For the moves of one position. It adds to `promises`, and says when it breaks one."""

    def __init__(
        self, differences: Differences, names: Sequence[str], trusts_lines: bool, promises: Promises
    ) -> None:
        self._differences, self._promises = differences, promises
        self._state, self._seat = differences.state, differences.seat
        self._alternatives = Alternatives(differences, trusts_lines)
        self._voice = Voice(self._seat, names)
        self._facts: dict[tuple[Ending, Ending], Fact | None] = {}
        self._sizes: dict[tuple[Ending, Ending], int] = {}  # of what those facts are about

    def reason(
        self,
        move: RankedMove,
        analysis: Analysis,
        played: RankedMove | None = None,
        choose_build: BuildChooser | None = None,
    ) -> Reason:
        """The best move is set against `move`, or else `played`, or else the most tempting.

        `choose_build` is how the build will be advised later, so that a bid names the same one.
        """
        state, voice = self._state, self._voice
        best = analysis.moves[0]
        advised = self._promised(self._alternatives.expected(best), choose_build)
        expected, fallback = advised.ending, self._fallback(advised, choose_build)
        own = next((m for m in (move, played) if m and m.action != advised.action), None)
        if own:
            other: Choice | None = self._alternatives.tempting(own, advised, analysis.proven)
        else:
            other = self._rival(analysis, advised, fallback)
        is_moot = other is not None and self._is_moot(advised, other)
        if other and (pair := self._if_unopposed(advised, fallback, other)):
            advised, other = pair
        is_same = is_moot and not advised.ending.is_supposed
        choices = [advised, other] if other else [advised]
        prospects = self._alternatives.prospects(*choices)
        fact = self._fact(advised.ending, other.ending) if other else None
        is_close = other is not None and not is_same and is_near(*prospects)
        order = voice.order(advised, is_moot)
        sentences = [headline(order, analysis, own, move.action == best.action, is_close)]
        if other and is_moot:
            either_way = voice.either_way(expected, advised.action == Bid(max(legal_bids(state))))
            sentences.append("It hardly matters: " * is_same + either_way)
        if other and not is_same:
            sentences.append(self._comparison(fact, advised, other))
            sentences += filter(None, [self._balance(fact, advised, other, analysis.proven)])
        elif not has_choice(state):
            sentences.append(NO_CHOICE)
        if fallback and fallback.ending.buyer == self._seat != advised.ending.buyer:
            sentences.append(f"{UNOPPOSED}, you can {voice.plan(fallback.ending)}")
        named = _towers_of(fact)
        if tear := tear_down(state, advised.ending, self._seat):
            torn = Tower(self._seat, split_card(tear.card)[0])
            is_told = fact is not None and (fact.kind, fact.tower) == ("narrows", torn)
            sentences.append(tear_down_words(tear, tells_room=not is_told))
            named.append(torn)
        if self._promises.get(state, advised.action) != advised.action:
            sentences.append(CHANGED_MIND)
        build = advised.ending.build if advised.ending.buyer == self._seat else None
        cards = tuple(step.card for step in build.steps) if build else ()
        return Reason(
            tuple(f"{capitalised(sentence)}." for sentence in sentences),
            advised.action,
            other.action if other else None,
            voice.label(advised, other) if other else "",
            fact,
            cards,
            tuple(card for card in (fact.cards if fact else ()) if card not in cards),
            futures_of(state, choices, prospects, voice, named, _towers_of(fact) or named),
        )

    def reasons(
        self,
        move: RankedMove,
        analysis: Analysis,
        played: RankedMove | None = None,
        choose_build: BuildChooser | None = None,
    ) -> Iterator[Reason]:
        """That reason, and then one against each other move that a player may ask about."""
        yield (first := self.reason(move, analysis, played, choose_build))
        others = [other for other in analysis.moves[1:] if other.action != first.alternative]
        labels = {first.label}
        for other in others[: _RIVALS if self._state.phase == "bid" else _OTHER_BUILDS]:
            reason = self.reason(analysis.moves[0], analysis, other, choose_build)
            if reason.label not in labels:  # nobody could tell two such buttons apart
                labels.add(reason.label)
                yield reason

    def _promised(self, advised: Choice, choose_build: BuildChooser | None) -> Choice:
        won, build = advised.ending.won, advised.ending.build
        if not (isinstance(advised.action, Bid) and won and won.to_move == self._seat):
            return advised
        chosen = won.parse(str(choose_build(won) if choose_build else build))
        assert isinstance(chosen, Build)
        self._promises[won] = chosen
        return advised._replace(
            ending=advised.ending._replace(after=won.apply(chosen), build=chosen)
        )

    def _fallback(self, advised: Choice, choose_build: BuildChooser | None) -> Choice | None:
        """The advice as it would end if nobody bid more, where a later bid is expected."""
        won, state = advised.ending.won, self._state
        if state.phase != "bid" or not won or not any(won.bids[len(state.bids) + 1 :]):
            return None
        ending = self._differences.unopposed(advised.action)
        return self._promised(Choice(advised.action, ending, None), choose_build)

    def _is_moot(self, advised: Choice, other: Choice) -> bool:
        ours, theirs = advised.ending, other.ending
        return ours.after == theirs.after and ours.buyer not in (self._seat, None)

    def _if_unopposed(
        self, advised: Choice, fallback: Choice | None, other: Choice
    ) -> tuple[Choice, Choice] | None:
        """Two bids that end alike are compared as if they stood, if that favours the advice."""
        if not (fallback and self._is_moot(advised, other)):
            return None
        ending = self._differences.unopposed(other.action)
        ours = fallback.ending
        if not (self._differences.prefers(ours, ending) and self._fact(ours, ending)):
            return None
        return fallback, Choice(other.action, ending, None)

    def _rival(self, analysis: Analysis, advised: Choice, fallback: Choice | None) -> Choice | None:
        """The most tempting move whose drawback shows on the cards, if any has one."""
        moves = analysis.moves[1 : 1 + _RIVALS]
        choices = self._alternatives.in_order(moves, advised, analysis.proven)
        choices.sort(key=lambda choice: self._teaches_little(advised.ending, choice.ending))
        fitting = (choice for choice in choices if self._shows_drawback(advised, choice))
        telling = (choice for choice in choices if self._main_fact(advised.ending, choice.ending))
        score = advised.ending.after.scores()[self._seat]
        plain = (
            choice
            for choice in choices
            if choice.ending.after.scores()[self._seat] > score
            and self._shows_drawback(advised, choice)
            and self._sizes[advised.ending, choice.ending] >= _PLAIN_SIZE
        )
        nearest = sorted(choices, key=lambda c: abs(_amount(c.action) - _amount(advised.action)))
        supposed = (choice for choice in nearest if self._if_unopposed(advised, fallback, choice))
        return next(chain(plain, fitting, telling, supposed, choices), None)

    def _shows_drawback(self, advised: Choice, other: Choice) -> bool:
        """What the advice costs a rival does not show what is wrong with a build of one's own."""
        fact = self._main_fact(advised.ending, other.ending)
        if fact is None or fact.tower is None:
            return fact is not None
        return fact.tower.seat == self._seat or other.ending.buyer != self._seat

    def _teaches_little(self, ours: Ending, theirs: Ending) -> bool:
        """It ends as the advice does, or is the same build after a needless tear-down."""
        steps = [ending.build.steps if ending.build else () for ending in (ours, theirs)]
        untorn = tuple(step for step in steps[1] if step.kind != "tear")
        return ours.after == theirs.after or (ours.won == theirs.won and untorn == steps[0])

    def _comparison(self, fact: Fact | None, advised: Choice, other: Choice) -> str:
        if fact is None:
            words = self._voice.plain_comparison(advised, other)
        else:
            owner = fact.tower.seat if fact.tower else self._seat
            gain = other.ending.after.scores()[owner] - self._state.scores()[owner]
            gain *= advised.ending.buyer != owner  # no news, if they build in both
            words = self._voice.comparison(fact, advised, other, gain)
        return if_unopposed(words) if advised.ending.is_supposed else words

    def _balance(
        self, fact: Fact | None, advised: Choice, other: Choice, is_proven: bool
    ) -> str | None:
        """The points that the fact leaves out of account."""
        is_own = fact is not None and (fact.tower is None or fact.tower.seat == self._seat)
        if is_own and (denial := self._voice.denial(advised, other)):
            return denial
        if is_proven:
            return None
        ours, theirs = (
            total_room(self._state, each.ending.after, self._seat) for each in (advised, other)
        )
        is_for_room = is_own and fact is not None and fact.is_about_room and ours > theirs
        prospects = self._alternatives.prospects(advised, other)
        return self._voice.payback(advised, other, prospects, is_for_room)

    def _fact(self, ours: Ending, theirs: Ending) -> Fact | None:
        """A sole difference is the search's reason, whatever the evaluator makes of it."""
        fact, parts = self._main_fact(ours, theirs), self._differences.parts(ours, theirs)
        if fact or len(parts) != 1:
            return fact
        found = self._facts_of(parts[0], ours, theirs)
        return self._completed(found[0], ours, theirs) if found else None

    def _main_fact(self, ours: Ending, theirs: Ending) -> Fact | None:
        if (ours, theirs) not in self._facts:
            parts = [part for part in self._differences.parts(ours, theirs) if part.worth > 0]
            parts.sort(key=lambda part: -part.worth * (1 if part.tower else _ORDER_DISCOUNT))
            told = [(p, found[0]) for p in parts if (found := self._facts_of(p, ours, theirs))]
            large = [each for each in told if each[0].worth >= _LEAST_SHARE * told[0][0].worth]
            part, fact = max(
                large, key=lambda each: each[0].worth * self._size(each[0]), default=(None, None)
            )
            self._sizes[ours, theirs] = self._size(part) if part else 0
            self._facts[ours, theirs] = fact and self._completed(fact, ours, theirs)
        return self._facts[ours, theirs]

    def _size(self, part: Part) -> int:
        """How large a difference looks: in points, or in cards of room."""
        if (tower := part.tower) is None:
            return 1
        coming, way = cards_to_come(self._state, tower.suit), 1 if tower.seat == self._seat else -1
        points = part.first.scores()[tower.seat] - part.second.scores()[tower.seat]
        cards = room(part.first, tower, coming) - room(part.second, tower, coming)
        return max(way * points, way * cards, 1)

    def _facts_of(self, part: Part, ours: Ending, theirs: Ending) -> list[Fact]:
        """Those about points come first if most of the difference's worth is scored at once."""
        if part.tower is None:
            return list(about_order(self._seat, ours.after, theirs.after))
        tower, is_own = part.tower, part.tower.seat == self._seat
        better, worse = (ours.after, theirs.after) if is_own else (theirs.after, ours.after)
        versions = Versions(tower, self._state, better, worse)
        now, later = list(versions.about_points()), list(versions.about_later())
        points = part.first.scores()[tower.seat] - part.second.scores()[tower.seat]
        facts = now + later if 2 * (points if is_own else -points) >= part.points else later + now

        def is_deed(fact: Fact) -> bool:
            ending = better if fact.kind in get_args(Gain) else worse
            return cards_of(ending, tower) != cards_of(self._state, tower)

        return facts if is_own else list(filter(is_deed, facts))

    def _completed(self, fact: Fact, ours: Ending, theirs: Ending) -> Fact:
        """With the other caps of the same move, and with its strength."""
        tower = fact.tower
        better, worse = (theirs, ours) if tower and tower.seat != self._seat else (ours, theirs)
        fact = with_every_cap(fact, self._state, better.after, worse.after)
        if theirs.buyer not in (self._seat, None) or (tower and tower.seat != self._seat):
            return fact._replace(strength="expected")
        can_be_forced = self._state.phase == "bid" and fact.kind in ("closes", "narrows")
        if (
            tower
            and can_be_forced
            and (builds := theirs.won and self._alternatives.every_build(theirs))
        ):
            for each in builds:
                later = Versions(tower, self._state, ours.after, each.after).about_later()
                facts = (with_every_cap(f, self._state, ours.after, each.after) for f in later)
                if fact not in facts:
                    return fact
            return fact._replace(strength="forced")
        return fact


def _towers_of(fact: Fact | None) -> list[Tower]:
    if fact is None or fact.tower is None:
        return []
    if fact.kind == "closes":
        return [Tower(fact.tower.seat, split_card(cap)[0]) for cap in fact.cards]
    return [fact.tower]


def _amount(action: Action) -> int:
    return action.amount if isinstance(action, Bid) else 0
