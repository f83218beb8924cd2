from collections.abc import Mapping
from typing import Any

from .._evaluation.leaf import LeafEvaluator
from .rounds import RoundSearch

class Expectimax(RoundSearch):
    def __init__(
        self, evaluator: LeafEvaluator, memory_mb: float, settings: Mapping[str, Any], /
    ) -> None: ...
    @property
    def ending_count(self) -> int: ...
