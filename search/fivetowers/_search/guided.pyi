from collections.abc import Mapping
from typing import Any

from .._evaluation.leaf import LeafEvaluator
from .._rules.state import State
from .rounds import RoundSearch

class Guided(RoundSearch):
    def __init__(
        self, evaluator: LeafEvaluator, memory_mb: float, settings: Mapping[str, Any], /
    ) -> None: ...
    @property
    def has_softmax_rivals(self) -> bool: ...
    def stand_at(self, state: State) -> bool: ...
