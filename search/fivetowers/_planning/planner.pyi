from typing import Self, final

from .._evaluation.leaf import LeafEvaluator

@final
class Planner:
    def __new__(
        cls,
        evaluator: LeafEvaluator,
        margin_weight: float = ...,
        temperature: float = 0,
        quiescent: bool = True,
    ) -> Self: ...
