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
from .alternatives import Alternatives, Choice
from .differences import Differences, Ending, Part, Tower, cards_of, has_choice
from .facts import Fact, Gain, Versions, about_order, tear_down
from .futures import Future, futures_of
from .sentences import CHANGED_MIND, NO_CHOICE, Voice, headline, tear_down_words

# The build that was advised with a bid, by the position in which it is to be made.
Promises: TypeAlias = dict[State, Build]
BuildChooser: TypeAlias = Callable[[State], Action]

_RIVALS = 7  # the moves after the best one that may be its alternative
_OTHER_BUILDS = 3  # that a player is offered to compare with
_ORDER_DISCOUNT = 0.25  # a tower is easier to learn from than the order of bidding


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
        advised = self._advised(analysis.moves[0], choose_build)
        own = next((m for m in (move, played) if m and m.action != advised.action), None)
        other = self._alternatives.tempting(own, advised) if own else self._rival(analysis, advised)
        fact = self._main_fact(advised.ending, other.ending) if other else None
        order = voice.order(
            advised, other is not None and other.ending.after == advised.ending.after
        )
        is_advice = move.action == advised.action
        ranked = other.ranked if other and is_advice else own
        sentences = [headline(order, analysis, ranked, is_advice)]
        if other:
            sentences.append(self._comparison(fact, advised, other))
        elif not has_choice(state):
            sentences.append(NO_CHOICE)
        named = [fact.tower] if fact and fact.tower else []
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
            tuple(f"{sentence}." for sentence in sentences),
            advised.action,
            other.action if other else None,
            voice.label(advised, other) if other else "",
            fact,
            cards,
            tuple(card for card in (fact.cards if fact else ()) if card not in cards),
            futures_of(state, [advised, other] if other else [advised], voice, named),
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

    def _advised(self, best: RankedMove, choose_build: BuildChooser | None) -> Choice:
        advised = self._alternatives.expected(best)
        won, build = advised.ending.won, advised.ending.build
        if not (isinstance(best.action, Bid) and won and won.to_move == self._seat):
            return advised
        chosen = won.parse(str(choose_build(won) if choose_build else build))
        assert isinstance(chosen, Build)
        self._promises[won] = chosen
        return advised._replace(
            ending=advised.ending._replace(after=won.apply(chosen), build=chosen)
        )

    def _rival(self, analysis: Analysis, advised: Choice) -> Choice | None:
        """The most tempting move whose drawback shows on the cards, if any has one."""
        choices = self._alternatives.in_order(analysis.moves[1 : 1 + _RIVALS], advised)
        choices.sort(key=lambda choice: self._teaches_little(advised.ending, choice.ending))
        fitting = (choice for choice in choices if self._shows_drawback(advised, choice))
        telling = (choice for choice in choices if self._main_fact(advised.ending, choice.ending))
        return next(chain(fitting, telling, choices), None)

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
            bids = legal_bids(self._state) if self._state.phase == "bid" else [0]
            return self._voice.plain_comparison(advised, other, max(bids))
        owner = fact.tower.seat if fact.tower else self._seat
        gain = other.ending.after.scores()[owner] - self._state.scores()[owner]
        return self._voice.comparison(fact, advised, other, gain)

    def _main_fact(self, ours: Ending, theirs: Ending) -> Fact | None:
        if (ours, theirs) not in self._facts:
            parts = [part for part in self._differences.parts(ours, theirs) if part.worth > 0]
            parts.sort(key=lambda part: -part.worth * (1 if part.tower else _ORDER_DISCOUNT))
            fact = next((f for part in parts for f in self._facts_of(part, ours, theirs)), None)
            self._facts[ours, theirs] = fact and self._with_strength(fact, ours, theirs)
        return self._facts[ours, theirs]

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

    def _with_strength(self, fact: Fact, ours: Ending, theirs: Ending) -> Fact:
        tower = fact.tower
        if theirs.buyer not in (self._seat, None) or (tower and tower.seat != self._seat):
            return fact._replace(strength="expected")
        can_be_forced = self._state.phase == "bid" and fact.kind in ("closes", "narrows")
        if (
            tower
            and can_be_forced
            and (builds := theirs.won and self._alternatives.every_build(theirs))
        ):
            versions = (Versions(tower, self._state, ours.after, each.after) for each in builds)
            if all(fact in each.about_later() for each in versions):
                return fact._replace(strength="forced")
        return fact
