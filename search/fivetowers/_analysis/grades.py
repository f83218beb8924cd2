"""What a move costs against the best one, and the word for that."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .._bots.registry import bot, watch
from .._names import counted
from .._planning.evaluator import Evaluator, source_of
from .._rules.actions import Action
from .._rules.state import State
from .._search.results import Analysis, RankedMove, ranked_move
from .history import has_several_moves

Grade: TypeAlias = Literal["forced", "best", "good", "inaccuracy", "mistake", "blunder"]

# The least loss that earns each grade: in the chance to win, or else in points, which still tell
# moves apart once the result is settled.
THRESHOLDS: dict[Grade, tuple[float, float]] = {
    "blunder": (0.10, float("inf")),
    "mistake": (0.05, 4.0),
    "inaccuracy": (0.02, 1.5),
}
QUICK_JUDGE = "mcts:simulations=1500,seconds=0.25"  # for when a person is waiting
_QUICK_PROOF_SECONDS = 0.25
_CERTAIN = 1 - 1e-9


@dataclass(frozen=True)
class Verdict:
    """A move, beside the best move of its position."""

    state: State
    analysis: Analysis
    played: RankedMove
    in_points: bool = field(default=True, kw_only=True)  # False if the margins mean nothing

    @property
    def action(self) -> Action:
        return self.played.action

    @property
    def seat(self) -> int:
        assert self.state.to_move is not None
        return self.state.to_move

    @property
    def best(self) -> RankedMove:
        return self.analysis.moves[0]

    @property
    def win_lost(self) -> float:
        return self.best.win - self.played.win

    @property
    def points_lost(self) -> float:
        return self.best.margin - self.played.margin if self.in_points else math.nan

    @property
    def grade(self) -> Grade:
        if self.analysis.proven and self.played.win < _CERTAIN <= self.best.win:
            return "blunder"
        for grade, (win, points) in THRESHOLDS.items():
            if self.win_lost >= win or self.points_lost >= points:
                return grade
        if not has_several_moves(self.state):
            return "forced"
        return "good" if self.win_lost > 0 or self.points_lost > 0 else "best"

    @property
    def is_costly(self) -> bool:
        return self.grade in ("mistake", "blunder")

    @property
    def cost(self) -> str:
        """In words, such as "7% of a win". Once the result is settled, only the score is left."""
        if self.win_lost >= 0.005:
            return f"{self.win_lost:.0%} of a win"
        points = round(self.points_lost) if self.in_points else 0
        return (
            f"about {counted(points, 'point')} of the final score"
            if points > 0
            else "next to nothing"
        )


def verdict_on(state: State, action: Action, analysis: Analysis, evaluator: Evaluator) -> Verdict:
    """Where the search behind `analysis` has not ranked `action`, a quick `mcts` does."""
    played = ranking_of(action, analysis)
    played = played or ranking_of(action, quick_analysis(state, evaluator, action))
    if played is None:  # where builds run into the millions, even mcts leaves out the wildest bids
        assert state.to_move is not None
        reply = quick_analysis(state.apply(action), evaluator).moves[0]
        line = (action, *reply.line)
        played = ranked_move(line, state.to_move, reply.wins, reply.margins, 0, reply.error)
    in_points = analysis.proven or source_of(evaluator).gives_margins
    return Verdict(state, analysis, played, in_points=in_points)


def ranking_of(action: Action, analysis: Analysis) -> RankedMove | None:
    return next((move for move in analysis.moves if move.action == action), None)


def quick_analysis(state: State, evaluator: Evaluator, played: Action | None = None) -> Analysis:
    driver = watch(state, bot(QUICK_JUDGE, evaluator=evaluator), played)
    return driver.conclude(_QUICK_PROOF_SECONDS)


def quick_verdict(state: State, action: Action, evaluator: Evaluator) -> Verdict:
    return verdict_on(state, action, quick_analysis(state, evaluator, action), evaluator)
