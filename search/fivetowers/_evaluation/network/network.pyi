import numpy as np
from numpy.typing import NDArray

from ..leaf import LeafEvaluator

class Network(LeafEvaluator):
    def __init__(self, weights: NDArray[np.float32]) -> None: ...
