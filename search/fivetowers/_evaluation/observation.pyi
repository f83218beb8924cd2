from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .._rules.state import State

def observation_names(players: int = 2) -> list[str]: ...
def observe(states: Iterable[State], seat: int = 0) -> NDArray[np.float32]: ...
