"""A reason: the best move, one alternative, and the fact that matters most between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from ..._names import split_card
from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..history import legal_bids
from ..._workers import Slices
from .alternatives import Alternatives, Choice, amount_of, is_near
from .contrasts import Contrasts
from .differences import Differences, Ending, Tower, has_choice
from .facts import Fact, tear_down, without
from .futures import Future, futures_of
from .sentences import (
    CHANGED_MIND,
    NO_CHOICE,
    UNOPPOSED,
    Voice,
    build_words,
    capitalised,
    headline,
    if_unopposed,
    tear_down_words,
    with_discards,
)

# The build that was advised with a bid, by the position in which it is to be made.
Promises: TypeAlias = dict[State, Build]
BuildChooser: TypeAlias = Callable[[State], Action]

_RIVALS = 7  # the moves after the best one that may be its alternative
_OTHER_BUILDS = 3  # that a player is offered to compare with
_ENOUGH_SENTENCES = 3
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
        facts = self._contrasts.facts(advised.ending, other.ending) if other else []
        fact = facts[0] if facts else None
        is_close = other is not None and not is_same and is_near(*prospects)
        percent = round(100 * prospects[0].win) - round(100 * prospects[-1].win)
        percent *= not advised.ending.is_supposed
        asked = None if move.action == best.action else own
        sentences = [headline(voice.order(advised, is_moot), analysis, asked, is_close, percent)]
        if other and is_moot:
            either_way = voice.either_way(expected, advised.action == Bid(max(legal_bids(state))))
            sentences.append("It hardly matters: " * is_same + either_way)
        if other and not is_same:
            sentences.append(self._comparison(fact, advised, other))
        elif not has_choice(state):
            sentences.append(NO_CHOICE)
        sentences += self._asides(
            advised, None if is_moot else other, fallback, facts, len(sentences)
        )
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
            fact,
            cards,
            without(noted, (each.split()[1] for each in cards)),
            futures_of(state, choices, prospects, voice, focus + torn, focus or torn),
        )

    def prepare(self, analysis: Analysis) -> Slices[None]:
        """Do the slow part of the best move's reason in slices. What it finds is remembered."""
        advised = self._promised(self._alternatives.expected(analysis.moves[0]), None)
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
        if not (self._differences.prefers(ours, ending) and self._contrasts.facts(ours, ending)):
            return None
        return fallback, Choice(other.action, ending, None)

    def _rival(self, analysis: Analysis, advised: Choice, fallback: Choice | None) -> Choice | None:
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
        nearest = sorted(
            choices, key=lambda c: abs(amount_of(c.action) - amount_of(advised.action))
        )
        supposed = (choice for choice in nearest if self._if_unopposed(advised, fallback, choice))
        differing = (choice for choice in choices if choice.ending.after != advised.ending.after)
        return next(chain(supposed, differing, choices), None)

    def _comparison(self, fact: Fact | None, advised: Choice, other: Choice) -> str:
        if fact is None:
            words = self._voice.plain_comparison(advised, other)
        else:
            owner = fact.tower.seat if fact.tower else self._seat
            gain = other.ending.after.scores()[owner] - self._state.scores()[owner]
            gain *= advised.ending.buyer != owner  # no news, if they build in both
            words = self._voice.comparison(fact, advised, other, gain)
        return if_unopposed(words) if advised.ending.is_supposed else words

    def _asides(
        self,
        advised: Choice,
        other: Choice | None,
        fallback: Choice | None,
        facts: Sequence[Fact],
        said: int,
    ) -> list[str]:
        """What follows the sentences that are `said`. The least needed give way."""
        voice, ours = self._voice, advised.ending
        more = plan = None
        if other and facts and (facts[0].tower is None or facts[0].tower.seat == self._seat):
            more = voice.denial(advised, other)
            more = more or (voice.addition(facts[1], advised, other) if facts[1:] else None)
        if fallback and fallback.ending.buyer == self._seat != ours.buyer:
            assert fallback.ending.build is not None
            plan = f"{UNOPPOSED}, you can {build_words(fallback.ending.build.steps)}"
        if not ours.moved("tear", self._seat):
            return list(filter(None, [plan or more]))
        untorn = self._alternatives.untorn(ours)
        tear = self._tear_down(ours, untorn, other, facts[:1])
        if untorn:  # a player will wonder at a tear-down that the build does not need
            return list(filter(None, [tear or more]))
        return list(filter(None, [more or tear])) if said < _ENOUGH_SENTENCES else []

    def _tear_down(
        self, ours: Ending, untorn: Ending | None, other: Choice | None, facts: Sequence[Fact]
    ) -> str | None:
        differences = self._differences
        tear = tear_down(self._state, ours, untorn, self._seat)
        assert tear is not None
        tower = Tower(self._seat, split_card(tear.card)[0])
        is_kept = other is not None and tear.card not in other.ending.moved("tear", self._seat)
        is_told = is_kept and any((fact.kind, fact.tower) == ("narrows", tower) for fact in facts)
        worth = None
        # Where the build without it is pictured, the pictures have the figure.
        if untorn and differences.in_points and not (other and other.ending.after == untorn.after):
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
