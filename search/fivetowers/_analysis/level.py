"""A level on the ladder, with its uncertainty, from what some decisions lost.

The level is the rung whose bot would lose as much in the same positions. Its range holds every
rung from which that total is no surprise, as Wilson's interval does for a share. So a few perfect
moves leave the range wide, since a weak bot often makes those too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._bots.ladder import LADDER

FEWEST_DECISIONS = 10  # for a level
TOP_SHARE = 0.4  # the top level loses about this share of what the one below it does
SURPRISE = 1.96  # standard deviations, for 95% confidence
_RUNGS = np.arange(len(LADDER) + 1)
_TENTHS = np.linspace(0, len(LADDER), 10 * len(LADDER) + 1)


class Loss(NamedTuple):
    """The points that one decision lost, and what each rung from 0 up would lose there."""

    points: float
    means: NDArray[np.float64]
    variances: NDArray[np.float64]

    @classmethod
    def among(
        cls, points: float, losses: NDArray[np.float64], chances: NDArray[np.float64]
    ) -> "Loss":
        """`losses` has each move's, and `chances` is [level][move] for all levels but the top."""
        chances = np.vstack([chances, TOP_SHARE * chances[-1]])
        means = chances @ losses
        variances = np.maximum(chances @ losses**2 - means**2, 0)
        bottom = 2 * means[0] - means[1]  # level 0 is one more step down
        return cls(points, np.append(bottom, means), np.append(variances[0], variances))


class Level(NamedTuple):
    """NaN throughout, if there are too few decisions."""

    likeliest: float
    lowest: float
    highest: float


def level_of(losses: Sequence[Loss]) -> Level:
    if len(losses) < FEWEST_DECISIONS:
        return Level(math.nan, math.nan, math.nan)
    lost = sum(loss.points for loss in losses)
    means = np.minimum.accumulate(np.sum([loss.means for loss in losses], axis=0))
    variances = np.sum([loss.variances for loss in losses], axis=0)
    level = float(np.interp(-lost, -means, _RUNGS))

    # A person may be more erratic than a bot of their level, which widens the range.
    scatter = sum((loss.points - np.interp(level, _RUNGS, loss.means)) ** 2 for loss in losses)
    excess = max(scatter / max(np.interp(level, _RUNGS, variances), 1e-9), 1)
    deviations = np.sqrt(excess * np.interp(_TENTHS, _RUNGS, variances))
    plausible = _TENTHS[abs(lost - np.interp(_TENTHS, _RUNGS, means)) <= SURPRISE * deviations]
    return Level(level, float(plausible.min(initial=level)), float(plausible.max(initial=level)))
