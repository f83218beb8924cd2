"""The figures of a review: a verdict on each move, and each player's luck and skill."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..grades import Verdict

SPLIT_HEADS = ("Start", "Luck", "Own moves", "Rivals' moves", "Review's error", "Result")


@dataclass(frozen=True)
class ReviewedMove(Verdict):
    """A `Verdict` on `game.history[index]`."""

    index: int
    round: int


class Split(NamedTuple):
    """A player's result, by where it came from. `sum(split)` is the result."""

    start: float  # what the seat was worth before the first deal
    luck: float  # how much better the deals were than average ones
    own: float  # what their moves lost
    rivals: float  # what the others' moves gave them, or took from them
    error: float  # the rest: how far the review's own estimates were off

    @property
    def skill(self) -> float:
        return self.own + self.rivals

    @property
    def result(self) -> float:
        return sum(self)


class PlayerReview(NamedTuple):
    """One seat's result, as a share of the win and as a margin in points."""

    name: str
    win: Split
    margin: Split  # NaN throughout, if the evaluator gives no margins

    @property
    def in_points(self) -> bool:
        return not math.isnan(self.margin.start)

    @property
    def unit(self) -> str:
        """Of `shown`."""
        return "Points" if self.in_points else "% of a win"

    @property
    def shown(self) -> Split:
        return self.margin if self.in_points else Split(*(100 * part for part in self.win))
