"""A reason: the best move, one alternative, and the fact that matters most between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from ..._names import split_card
from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..._workers import Slices
from ..history import has_several_moves, legal_bids
from .alternatives import Alternatives, Choice, amount_of, is_near
from .contrasts import Contrasts
from .differences import Differences, Ending, Tower
from .facts import Fact, tear_down, without
from .futures import Future, futures_of
from .sentences import (
    CHANGED_MIND,
    NO_CHOICE,
    NO_COMPARISON,
    Voice,
    capitalised,
    either_is_fine,
    fallback_words,
    headline,
    tear_down_words,
    with_discards,
)

# The build that was advised with a bid, by the position in which it is to be made.
Promises: TypeAlias = dict[State, Build]
BuildChooser: TypeAlias = Callable[[State], Action]

_RIVALS = 7  # the moves after the best one that may be its alternative
_OTHER_BUILDS = 3  # that a player is offered to compare with
_UNSEARCHED_BID = 0.6  # what is left of a bid's clarity, if its fault may be only its build's
_LESS_LIKELY = 0.98  # and of a move's, for each move that ranks above it


@dataclass(frozen=True)
class Reason:
    sentences: tuple[str, ...]  # the first says what to do
    advice: Action
    alternative: Action | None
    label: str  # of the alternative
    fact: Fact | None
    cards: tuple[str, ...]  # that the advice moves, each with its place: "display candy7"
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
        self._contrasts = Contrasts(differences, self._alternatives)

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
        advised, fallback = self._advice(best, choose_build)
        own = next((m for m in (move, played) if m and m.action != advised.action), None)
        if own:
            other: Choice | None = self._alternatives.tempting(own, advised, analysis.proven)
        else:
            other = self._rival(analysis, advised)
        is_moot = other is not None and self._is_moot(advised, other)
        choices = [advised, other] if other else [advised]
        prospects = self._alternatives.prospects(*choices)
        facts = self._contrasts.facts(advised.ending, other.ending) if other else []
        percent = round(100 * prospects[0].win) - round(100 * prospects[-1].win)
        asked = None if move.action == best.action else own
        sentences = [headline(voice.order(advised, is_moot), analysis, asked, percent)]
        if other and is_moot:
            is_highest = advised.action == Bid(max(legal_bids(state)))
            sentences.append(voice.either_way(advised.ending, is_highest))
        elif other:
            words = self._about_who_builds(facts, advised, other)
            facts = [] if words else facts
            words = words or self._comparison(facts, advised, other)
            is_even = not asked and not analysis.proven and is_near(*prospects)
            is_even = is_even and self._contrasts.is_slight(advised.ending, other.ending)
            sentences.append(either_is_fine(other.action, words) if is_even else words)
        else:
            sentences.append(NO_COMPARISON if has_several_moves(state) else NO_CHOICE)
        sentences += filter(None, [self._aside(advised, other, fallback, facts, analysis.proven)])
        sentences = [with_discards(sentence, len(state.draw_pile)) for sentence in sentences]
        focus = [tower for each in facts for tower in _towers_of(each)]
        torn = [
            Tower(self._seat, split_card(c)[0]) for c in advised.ending.moved("tear", self._seat)
        ]
        if self._promises.get(state, advised.action) != advised.action:
            sentences.append(CHANGED_MIND)
        cards = _places_of(advised.ending, self._seat)
        noted = [card for each in facts for card in each.cards]
        return Reason(
            tuple(f"{capitalised(sentence)}." for sentence in sentences),
            advised.action,
            other.action if other else None,
            voice.label(advised, other) if other else "",
            facts[0] if facts else None,
            cards,
            without(noted, (each.split()[1] for each in cards)),
            futures_of(state, choices, prospects, voice, focus + torn, focus or torn),
        )

    def prepare(self, analysis: Analysis) -> Slices[None]:
        """Do the slow part of the best move's reason in slices. What it finds is remembered."""
        advised, _ = self._advice(analysis.moves[0], None)
        moves = analysis.moves[1 : 1 + _RIVALS]
        for move in moves:
            yield
            self._alternatives.tempting(move, advised, analysis.proven)
        for choice in self._alternatives.candidates(moves, advised, analysis.proven):
            yield
            self._contrasts.clarity(advised, choice)
        yield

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

    def _advice(
        self, best: RankedMove, choose_build: BuildChooser | None
    ) -> tuple[Choice, Ending | None]:
        """And how it would end if nobody bid more, where a rival is expected to outbid it."""
        advised = self._promised(self._alternatives.expected(best), choose_build)
        if not amount_of(best.action) or advised.ending.buyer == self._seat:
            return advised, None
        unopposed = Choice(best.action, self._differences.unopposed(best.action), None)
        fallback = self._promised(unopposed, choose_build).ending
        return advised._replace(ending=advised.ending._replace(stood=fallback.after)), fallback

    def _is_moot(self, advised: Choice, other: Choice) -> bool:
        ours, theirs = advised.ending, other.ending
        return ours.after == theirs.after and ours.buyer not in (self._seat, None)

    def _rival(self, analysis: Analysis, advised: Choice) -> Choice | None:
        """The move whose drawback shows most clearly on the cards, if any has one."""
        moves = analysis.moves[1 : 1 + _RIVALS]
        choices = self._alternatives.candidates(moves, advised, analysis.proven)
        clarities = [
            self._contrasts.clarity(advised, choice)
            * _LESS_LIKELY**place
            * (_UNSEARCHED_BID if isinstance(choice.action, Bid) and not choice.ranked else 1)
            for place, choice in enumerate(choices)
        ]
        if any(clarities):
            return choices[clarities.index(max(clarities))]
        differing = (choice for choice in choices if choice.ending.after != advised.ending.after)
        return next(chain(differing, choices), None)

    def _about_who_builds(
        self, facts: Sequence[Fact], advised: Choice, other: Choice
    ) -> str | None:
        """A reason in place of these facts, where who takes the cards is the larger matter."""
        ours, theirs = advised.ending, other.ending
        if ours.stood and theirs.buyer == self._seat:
            is_own = any(fact.tower and fact.tower.seat == self._seat for fact in facts)
            lost = self._contrasts.room_lost(ours, theirs)
            return None if is_own else self._voice.mixed_blessing(advised, other, lost)
        # An optional tear-down needs the last sentence, where a rival's gain would be told.
        is_small = all(fact.awaited or fact.kind in ("adds", "saves") for fact in facts[:1])
        if is_small and ours.moved("tear", self._seat) and self._alternatives.untorn(ours):
            return self._voice.denial(advised, other, is_main=True)
        return None

    def _comparison(self, facts: Sequence[Fact], advised: Choice, other: Choice) -> str:
        if not facts:
            return self._voice.plain_comparison(advised, other)
        owner = facts[0].tower.seat if facts[0].tower else self._seat
        gain = other.ending.after.scores()[owner] - self._state.scores()[owner]
        gain *= advised.ending.buyer != owner  # no news, if they build in both
        return self._voice.comparison(facts[0], advised, other, gain)

    def _aside(
        self,
        advised: Choice,
        other: Choice | None,
        fallback: Ending | None,
        facts: Sequence[Fact],
        is_proven: bool,
    ) -> str | None:
        """The last sentence."""
        voice, ours, more = self._voice, advised.ending, None
        if fallback:
            assert fallback.build is not None
            outbid, stood = map(self._differences.estimate, (ours, fallback))
            return fallback_words(fallback.build, not is_proven and outbid.lead > stood.lead)
        if other and facts and (facts[0].tower is None or facts[0].tower.seat == self._seat):
            more = voice.denial(advised, other)
            more = more or (voice.addition(facts[1], advised, other) if facts[1:] else None)
        if not ours.moved("tear", self._seat):
            return more
        untorn = self._alternatives.untorn(ours)
        tear = self._tear_down(ours, untorn, other, facts[:1], is_proven)
        # A player will wonder at a tear-down that the build does not need.
        return (tear or more) if untorn else (more or tear)

    def _tear_down(
        self,
        ours: Ending,
        untorn: Ending | None,
        other: Choice | None,
        facts: Sequence[Fact],
        is_proven: bool,
    ) -> str | None:
        differences = self._differences
        tear = tear_down(self._state, ours, untorn, self._seat)
        assert tear is not None
        tower = Tower(self._seat, split_card(tear.card)[0])
        is_kept = other is not None and tear.card not in other.ending.moved("tear", self._seat)
        is_told = is_kept and any((fact.kind, fact.tower) == ("narrows", tower) for fact in facts)
        worth = None
        # Where the build without it is pictured, the pictures have the figure.
        is_pictured = other and untorn and other.ending.after == untorn.after
        if untorn and differences.in_points and not is_pictured and not is_proven:
            worth = differences.estimate(ours).lead - differences.estimate(untorn).lead
        return tear_down_words(tear, is_told, worth)


def _places_of(ending: Ending, seat: int) -> tuple[str, ...]:
    torn = ending.moved("tear", seat)
    places = {
        "tower": ending.moved("pay", seat) + torn,
        "display": ending.moved("place", seat),
        "rubble": without(ending.moved("recover", seat), torn),
    }
    return tuple(f"{place} {card}" for place, cards in places.items() for card in cards)


def _towers_of(fact: Fact) -> list[Tower]:
    if fact.tower is None:
        return []
    if fact.kind == "closes":
        return [Tower(fact.tower.seat, split_card(cap)[0]) for cap in fact.cards]
    return [fact.tower]
