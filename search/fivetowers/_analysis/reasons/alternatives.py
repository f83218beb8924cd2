"""What the best move is set against: the move, with its build, that would tempt a player."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import RankedMove
from .differences import BUILDS_TRIED, Differences, Ending

MOST_BUILDS = 400  # that are gone through for one bid, which can have millions
CLOSE_WIN, CLOSE_POINTS = 0.01, 0.75  # a move that loses less of both is about as good


class Choice(NamedTuple):
    """A move, and one way for its round to end."""

    action: Action
    ending: Ending
    ranked: RankedMove | None  # None if the search has no figures for this ending


class Alternatives:
    """For the moves of one position."""

    def __init__(self, differences: Differences, trusts_lines: bool) -> None:
        self._differences, self._trusts_lines = differences, trusts_lines
        self._seat = differences.seat
        self._builds: dict[State, list[Ending]] = {}
        self._greediest: dict[State, Ending] = {}

    def expected(self, move: RankedMove) -> Choice:
        line = move.line if self._trusts_lines else (move.action,)
        return Choice(move.action, self._differences.ending(line), move)

    def tempting(self, move: RankedMove, advised: Choice) -> Choice:
        """A bid comes with the build that scores most now, if that outscores the advice."""
        choice = self.expected(move)
        if isinstance(move.action, Bid) and choice.ending.buyer == self._seat:
            greedy = Choice(move.action, self._greediest_like(choice.ending), None)
            return greedy if self._score(greedy) > self._score(choice, advised) else choice
        return choice

    def in_order(self, moves: Sequence[RankedMove], advised: Choice) -> list[Choice]:
        """Those that outscore the advice, by their score, and then the rest, by their rank."""
        choices = [self.tempting(move, advised) for move in moves]
        if isinstance(advised.action, Build):
            ending = self._greediest_like(advised.ending)
            assert ending.build is not None
            greedy = Choice(ending.build, ending, None)
            choices += [greedy] * (self._score(greedy) > self._score(advised, *choices))
        return sorted(choices, key=lambda choice: -self._score(choice, advised))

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

    def _greediest_like(self, ending: Ending) -> Ending:
        assert ending.won is not None
        if ending.won not in self._greediest:
            scored = [(e.after.scores()[self._seat], e) for e in self._some_builds(ending)]
            most = max(score for score, _ in scored)
            tied = [each for score, each in scored if score == most][:BUILDS_TRIED]
            self._greediest[ending.won] = self._differences.favourite(tied)
        return self._greediest[ending.won]

    def _score(self, *choices: Choice) -> int:
        """The highest that the mover has after any of them."""
        return max(choice.ending.after.scores()[self._seat] for choice in choices)


def is_close(best: RankedMove, other: RankedMove) -> bool:
    return best.win - other.win < CLOSE_WIN and best.margin - other.margin < CLOSE_POINTS
