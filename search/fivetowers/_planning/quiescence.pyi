from typing import Self, final

from .._evaluation.leaf import LeafEvaluator

@final
class Quiescent(LeafEvaluator):
    def __new__(cls, inner: LeafEvaluator) -> Self: ...
