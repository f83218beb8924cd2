"""What a search finds."""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._evaluation.answers import Value
from .._names import counted
from .._rules.actions import Action
from .._rules.errors import IllegalAction
from .._rules.requirements import require_decision
from .._rules.state import State

if TYPE_CHECKING:
    import pandas as pd


class Paused(Exception):
    """The solver has used up a slice of time, and will resume."""


class Unsolvable(ValueError):
    """A position with too much still to come for the exact solver."""

    __module__ = "fivetowers"


@dataclass(frozen=True, slots=True)
class RankedMove:
    """One move, as the player who makes it sees it."""

    action: Action
    win: float  # the chance to win, with ties shared
    margin: float  # the expected final lead over the best rival, in points
    visits: int  # simulations that began with this move
    error: float  # the standard error of `win` that comes of sampling; NaN if there were too few
    line: tuple[Action, ...]  # this move and the expected rest of the round
    wins: tuple[float, ...]  # `win` for every seat
    margins: tuple[float, ...]  # `margin` for every seat

    @staticmethod
    def of(
        state: State, action: Action, value: Value, visits: int = 0, error: float = math.nan
    ) -> "RankedMove":
        """For a bot of your own: `action`, made in `state`, leads to `value`."""
        require_decision(state)
        assert state.to_move is not None
        try:
            wins, margins = np.array(value, float).reshape(2, state.players).tolist()
        except (TypeError, ValueError):
            raise ValueError(
                f"the value must be a Value(wins, margins), each with a figure for all "
                f"{state.players} seats, not {reprlib.repr(value)}"
            ) from None
        return ranked_move([action], state.to_move, wins, margins, visits, error)


def ranked_move(
    line: Sequence[Action],
    seat: int,
    wins: Sequence[float],
    margins: Sequence[float],
    visits: int,
    error: float,
) -> RankedMove:
    # The control variate can push a chance past 0 or 1.
    wins = tuple(min(max(win, 0.0), 1.0) for win in wins)
    if abs((total := sum(wins)) - 1) >= 1e-6:  # more than float32's rounding
        wins = tuple(win / total if total else 1 / len(wins) for win in wins)
    return RankedMove(
        line[0], wins[seat], margins[seat], visits, error, tuple(line), wins, tuple(margins)
    )


@dataclass(frozen=True, slots=True, repr=False)
class Analysis:
    """The moves of one position, best first. Of many builds, it has a shortlist."""

    moves: tuple[RankedMove, ...]
    simulations: int = 0
    rounds: int = 1  # the furthest that the search looked, this round included
    proven: bool = False  # the figures are exact
    seconds: float = 0.0
    softmax_rivals: bool = False  # a bid's figures blend several endings of the round
    mean_rounds: float = math.nan  # how far a simulation looked, on average
    evaluations: int | None = None  # the positions that were valued
    true_top: int = 0  # so many of the first moves are proven to be the best of all legal ones
    legal_moves: int | None = None  # how many there are, if the solver counted them

    def __post_init__(self) -> None:
        object.__setattr__(self, "moves", tuple(self.moves))

    @property
    def cut_short(self) -> bool:
        """Whether this is the solver's ranking, and it stops before the last legal move."""
        return 0 < self.true_top != self.legal_moves

    @property
    def has_figures(self) -> bool:
        """False for a bot that only chooses: its one move has NaN for every figure."""
        return not math.isnan(self.moves[0].win)

    @property
    def has_margins(self) -> bool:
        """False for a model that gives only chances to win: it leaves every margin at 0."""
        return self.proven or any(any(move.margins) for move in self.moves)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each move, best first."""
        import pandas as pd  # slow to import

        columns = ["move", "win", "error", "margin", "visits", "line"]
        rows = [
            (str(m.action), m.win, m.error, m.margin, m.visits, "; ".join(map(str, m.line)))
            for m in self.moves
        ]
        return pd.DataFrame(rows, columns=columns)

    def __repr__(self) -> str:
        if self.moves and not self.has_figures:
            return f"{self.moves[0].action} ({effort(self)})"
        lines = [effort(self), f"{'win':>6} {'error':>6} {'margin':>7} {'visits':>8}  move"]
        for move in self.moves:
            error = f"±{move.error:.1%}" if move.error >= 0 else "?"
            margin = f"{move.margin:+z.1f}" if self.has_margins else "?"
            lines.append(f"{move.win:z6.1%} {error:>6} {margin:>7} {move.visits:8,}  {move.action}")
        return "\n".join(lines)


def analysis_of_choice(state: State, action: Action) -> Analysis:
    unknown = (math.nan,) * state.players
    return Analysis((RankedMove.of(state, action, Value(unknown, unknown)),))


def checked_analysis(state: State, analysis: object, author: str) -> Analysis:
    """What a user's bot gave, if it ranks legal moves."""
    if not isinstance(analysis, Analysis):
        raise TypeError(f"{author}.analyse must return an Analysis, not {reprlib.repr(analysis)}")
    if not analysis.moves or not all(isinstance(move, RankedMove) for move in analysis.moves):
        held = reprlib.repr(analysis.moves)
        raise ValueError(f"the Analysis of {author} must hold one RankedMove or more, not {held}")
    for move in analysis.moves:
        check_move(state, move.action, author)
    return analysis


def check_move(state: State, action: Action, author: str) -> None:
    try:
        state.apply(action)
    except (IllegalAction, TypeError) as error:
        raise type(error)(f"{author} gave a move that cannot be played: {error}") from None


def effort(analysis: Analysis, shown: int | None = None) -> str:
    """How hard the search looked, in words, to head all its moves or the first `shown`."""
    if analysis.moves and not analysis.has_figures:
        return "chooses without ranking"
    work = "proven" if analysis.proven else counted(analysis.simulations, "simulation")
    rounds = max(analysis.rounds, analysis.mean_rounds)  # a user's bot may tell only its mean
    depth = "this round only" if rounds == 1 else f"{rounds:.3g} rounds deep"
    top, legal = min(analysis.true_top, shown or analysis.true_top), analysis.legal_moves
    if top in (0, legal):
        return f"{work}, {depth}"
    if legal is None:
        return f"{work}, {depth}; the best move only, of too many to rank"
    return f"{work}, {depth}; the best {top} of {legal:,} moves"


RankedMove.__module__ = Analysis.__module__ = "fivetowers"
