from typing import Self, final

from ..leaf import LeafEvaluator
from .quantised import Quantised

@final
class Network(LeafEvaluator):
    def __new__(cls, weights: Quantised) -> Self: ...
