from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .._evaluation.leaf import LeafEvaluator
from .._rules.actions import Action
from .._rules.state import State

@final
class Lookahead:
    def __new__(cls, evaluator: LeafEvaluator) -> Self: ...
    def evaluate_many(
        self, states: tuple[State, ...], key: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
    def ranked_actions(self, state: State, width: int, key: int) -> list[Action]: ...
