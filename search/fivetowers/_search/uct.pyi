from collections.abc import Mapping
from typing import Any

from .._evaluation.leaf import LeafEvaluator
from .mcts import Search

class Uct(Search):
    def __init__(
        self, evaluator: LeafEvaluator, memory_mb: float, settings: Mapping[str, Any], /
    ) -> None: ...
