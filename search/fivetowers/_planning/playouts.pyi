from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._rules.state import State
from .planner import Planner

def play_samples(
    planner: Planner, state: State, rounds: int, key: int, samples: Sequence[int]
) -> tuple[NDArray[np.float32], int]: ...
