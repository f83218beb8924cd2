"""What a search finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._rules.actions import Action

if TYPE_CHECKING:
    import pandas as pd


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


def ranked_move(
    line: Sequence[Action],
    seat: int,
    wins: Sequence[float],
    margins: Sequence[float],
    visits: int,
    error: float,
) -> RankedMove:
    # Taking the luck out of a sample can push a chance just past 0 or 1.
    wins = tuple(min(max(win, 0.0), 1.0) for win in wins)
    return RankedMove(
        line[0], wins[seat], margins[seat], visits, error, tuple(line), wins, tuple(margins)
    )


@dataclass(frozen=True, slots=True, repr=False)
class Analysis:
    """The moves of one position, best first. Of many builds, it has a shortlist."""

    moves: tuple[RankedMove, ...]
    simulations: int
    rounds: int  # the furthest that the search looked, this round included
    proven: bool  # the figures are exact
    seconds: float
    _hedged: bool = False  # a bid's figures blend several endings of the round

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
        lines = [effort(self), f"{'win':>6} {'error':>6} {'margin':>7} {'visits':>8}  move"]
        for move in self.moves:
            error = f"±{move.error:.1%}" if move.error >= 0 else "?"
            lines.append(
                f"{move.win:6.1%} {error:>6} {move.margin:+7.1f} {move.visits:8,}  {move.action}"
            )
        return "\n".join(lines)


def effort(analysis: Analysis) -> str:
    """How hard the search looked, in words."""
    work = "proven" if analysis.proven else f"{analysis.simulations:,} simulations"
    depth = "this round only" if analysis.rounds == 1 else f"{analysis.rounds} rounds deep"
    return f"{work}, {depth}"


# Pickles name a class by its module: the public one lets this file move.
RankedMove.__module__ = Analysis.__module__ = "fivetowers"
