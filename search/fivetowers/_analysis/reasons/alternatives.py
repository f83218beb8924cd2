"""What the best move is set against: the other moves, each with a build."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import RankedMove
from .differences import BUILDS_TRIED, Differences, Ending, Prospect

MOST_BUILDS = 400  # that are gone through for one bid, which can have millions
CLOSE_WIN, CLOSE_POINTS = 0.01, 0.75  # a move that loses less of both is about as good
NEAR_WIN, NEAR_POINTS = 0.035, 2  # and within these, a hint calls either move fine


class Choice(NamedTuple):
    """A move, and one way for its round to end."""

    action: Action
    ending: Ending
    ranked: RankedMove | None  # None if the search has no figures for this ending
    scores_most: bool = False  # its build was chosen for that, and outscores the advice


class Alternatives:
    """For the moves of one position."""

    def __init__(self, differences: Differences, trusts_lines: bool) -> None:
        self._differences, self._trusts_lines = differences, trusts_lines
        self._seat = differences.seat
        self._builds: dict[State, list[Ending]] = {}
        self._greediest: dict[State, Ending] = {}

    def expected(self, move: RankedMove) -> Choice:
        line = move.line if self._trusts_lines else (move.action,)
        ranked = None if math.isnan(move.win) else move  # a bot may give no figures
        return Choice(move.action, self._differences.ending(line), ranked)

    def tempting(self, move: RankedMove, advised: Choice, is_proven: bool) -> Choice:
        """A bid comes with the build that scores most now, if that is a temptation.

        Beside a proof it keeps its own build, as another would have only an estimate.
        """
        choice = self.expected(move)
        if isinstance(move.action, Bid) and choice.ending.buyer == self._seat and not is_proven:
            greedy = Choice(move.action, self._greediest_like(choice.ending), None, True)
            return greedy if self._tempts(greedy, advised, choice) else choice
        return choice

    def candidates(
        self, moves: Sequence[RankedMove], advised: Choice, is_proven: bool
    ) -> list[Choice]:
        """These moves, and then some builds that the search may have passed over."""
        choices = [self.expected(move) for move in moves]
        choices += [self.tempting(move, advised, is_proven) for move in moves]
        if isinstance(advised.action, Build) and not is_proven:
            greedy = self._greediest_like(advised.ending)
            outscores = greedy.after.scores()[self._seat] > self._score(advised)
            choices += [
                Choice(ending.build, ending, None, ending is greedy and outscores)
                for ending in (greedy, *self._variants(advised.ending), *self._cut_short(advised))
                if ending.build and self._differences.prefers(advised.ending, ending)
            ]
        firsts: dict[tuple[int, State], Choice] = {}
        for choice in choices:
            firsts.setdefault((amount_of(choice.action), choice.ending.after), choice)
        return list(firsts.values())

    def untorn(self, ending: Ending) -> Ending | None:
        """The same build without its tear-down, if the rest does not depend on that."""
        assert ending.won is not None
        assert ending.build is not None
        build = Build(tuple(step for step in ending.build.steps if step.kind != "tear"))
        try:
            return ending._replace(after=ending.won.apply(build), build=build)
        except ValueError:
            return None

    def prospects(self, *choices: Choice) -> list[Prospect]:
        """The search's. Where it has not valued one, the evaluator says how far apart they are."""
        searched = [
            Prospect(move.win, move.margin) for choice in choices if (move := choice.ranked)
        ]
        if len(searched) == len(choices):
            return searched
        estimates = [self._differences.estimate(choice.ending) for choice in choices]
        if choices[0].ranked is None:
            return estimates
        return [_corrected(each, estimates[0], searched[0]) for each in estimates]

    def every_build(self, ending: Ending) -> list[Ending] | None:
        """All the ways to meet this ending's bid, or None if there are too many to go through."""
        builds = self._some_builds(ending)
        return builds if len(builds) <= MOST_BUILDS else None

    def _some_builds(self, ending: Ending) -> list[Ending]:
        won = ending.won
        assert won is not None
        if won not in self._builds:
            self._builds[won] = [
                ending._replace(after=won.apply(build), build=build)
                for build in islice(won.legal_actions(), MOST_BUILDS + 1)
                if isinstance(build, Build)
            ]
        return self._builds[won]

    def _variants(self, ending: Ending) -> list[Ending]:
        """For each tower, the best build that differs from this one in that tower alone."""
        towers = ending.after.towers(self._seat)
        by_suit: dict[str, list[Ending]] = {}
        for each in self._some_builds(ending):
            suits = [s for s, cards in each.after.towers(self._seat).items() if cards != towers[s]]
            if len(suits) == 1:
                by_suit.setdefault(suits[0], []).append(each)
        return [self._differences.favourite(builds[:BUILDS_TRIED]) for builds in by_suit.values()]

    def _cut_short(self, advised: Choice) -> list[Ending]:
        """Without its last step, if that is a recovery: `_some_builds` may stop before this one."""
        won, build = advised.ending.won, advised.ending.build
        if not (won and build and build.steps[-1].kind == "recover"):
            return []
        shorter = Build(build.steps[:-1])
        return [advised.ending._replace(after=won.apply(shorter), build=shorter)]

    def _greediest_like(self, ending: Ending) -> Ending:
        assert ending.won is not None
        if ending.won not in self._greediest:
            scored = [(e.after.scores()[self._seat], e) for e in self._some_builds(ending)]
            most = max(score for score, _ in scored)
            tied = [each for score, each in scored if score == most][:BUILDS_TRIED]
            self._greediest[ending.won] = self._differences.favourite(tied)
        return self._greediest[ending.won]

    def _tempts(self, greedy: Choice, advised: Choice, *others: Choice) -> bool:
        scores_most = self._score(greedy) > self._score(advised, *others)
        return scores_most and self._differences.prefers(advised.ending, greedy.ending)

    def _score(self, *choices: Choice) -> int:
        """The highest that the mover has after any of them."""
        return max(choice.ending.after.scores()[self._seat] for choice in choices)


def _corrected(estimate: Prospect, before: Prospect, searched: Prospect) -> Prospect:
    """By as much as the search has corrected another estimate: in the odds, and in the lead."""
    odds = _odds(estimate.win) * _odds(searched.win) / _odds(before.win)
    return Prospect(odds / (1 + odds), estimate.lead + searched.lead - before.lead)


def _odds(chance: float) -> float:
    return (chance + 1e-6) / (1 - chance + 1e-6)


def amount_of(action: Action) -> int:
    return action.amount if isinstance(action, Bid) else 0


def is_close(best: RankedMove, other: RankedMove) -> bool:
    return best.win - other.win < CLOSE_WIN and best.margin - other.margin < CLOSE_POINTS


def is_near(best: Prospect, other: Prospect) -> bool:
    return best.win - other.win < NEAR_WIN and best.lead - other.lead < NEAR_POINTS
