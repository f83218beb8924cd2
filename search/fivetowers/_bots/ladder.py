"""The ladder, `level1` to `level12`, on which each level wins about five games in eight against
the one before.

Below the top, a level values this round's moves as the evaluator does, and chooses among them by a
softmax. So it errs as a person does: often in close choices, and seldom in clear ones.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._search.results import RankedMove

# From level 1 to 11: a move that is so many points worse is made e times less often.
TEMPERATURES = (12.5, 9.2, 7.1, 5.5, 4.3, 3.4, 2.7, 2.05, 1.52, 1.07, 0.5)
LADDER = tuple(f"level{number}" for number in range(1, len(TEMPERATURES) + 2))
NAMED_RUNGS = {"beginner": 1, "casual": 5, "strong": 9, "master": 12}
RUNGS = NAMED_RUNGS | {name: number for number, name in enumerate(LADDER, 1)}
SIGHT: dict[str, Any] = {"rounds": 1, "width": 16}  # by which `expectimax` values its moves


def chances_of(moves: Sequence[RankedMove], temperature: float) -> NDArray[np.float64]:
    margins = np.array([move.margin for move in moves])
    odds = np.exp((margins - margins.max()) / temperature)
    return np.asarray(odds / odds.sum())
