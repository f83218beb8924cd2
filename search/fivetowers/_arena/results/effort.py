"""How hard a bot searched, as far as it tells."""

import math
import numbers
from typing import NamedTuple

from ..._checks import real_number, whole_number
from ..._search.results import Analysis

_MOST = 10**12


class Effort(NamedTuple):
    """Over some moves. What the bot does not tell is None."""

    simulations: int = 0
    evaluations: int | None = None
    mean_rounds: float | None = None
    weight: int = 1  # the moves that `mean_rounds` stands for

    @staticmethod
    def of(analysis: Analysis) -> "Effort":
        rounds = analysis.mean_rounds
        is_untold = isinstance(rounds, numbers.Real) and math.isnan(rounds)
        return Effort.checked(
            analysis.simulations, analysis.evaluations, None if is_untold else rounds
        )

    @staticmethod
    def checked(simulations: object, evaluations: object, rounds: object) -> "Effort":
        return Effort(
            whole_number("simulations", simulations, 0, _MOST),
            None if evaluations is None else whole_number("evaluations", evaluations, 0, _MOST),
            None if rounds is None else real_number("mean_rounds", rounds, 0, _MOST),
        )

    def plus(self, other: "Effort") -> "Effort":
        counts = [each.evaluations for each in (self, other) if each.evaluations is not None]
        depths = [(e.mean_rounds, e.weight) for e in (self, other) if e.mean_rounds is not None]
        weight = sum(moves for _, moves in depths)
        return Effort(
            self.simulations + other.simulations,
            sum(counts) if counts else None,
            sum(rounds * moves for rounds, moves in depths) / weight if weight else None,
            weight,
        )

    def figures(self, moves: int) -> dict[str, float]:
        """As results show them, with NaN for what was not told."""
        return {
            "mean_rounds": math.nan if self.mean_rounds is None else self.mean_rounds,
            "evaluations_per_move": math.nan
            if self.evaluations is None
            else self.evaluations / moves,
        }


class Meter:
    """Adds up the `last_analysis` that a bot leaves after each move, if it leaves one."""

    def __init__(self, bot: object) -> None:
        self._bot, self._seen = bot, getattr(bot, "last_analysis", None)
        self.effort = NO_EFFORT

    def read(self) -> None:
        analysis = getattr(self._bot, "last_analysis", None)
        if analysis is not self._seen and isinstance(analysis, Analysis):
            self._seen, self.effort = analysis, self.effort.plus(Effort.of(analysis))


NO_EFFORT = Effort()
