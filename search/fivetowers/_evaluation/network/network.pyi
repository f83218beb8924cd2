from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from ..leaf import LeafEvaluator

@final
class Network(LeafEvaluator):
    def __new__(cls, weights: NDArray[np.float32]) -> Self: ...
