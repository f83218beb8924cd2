import numpy as np
from numpy.typing import NDArray

from ..leaf import Evaluator

SHAPE: tuple[int, int]
PART_ROWS: dict[str, int]
HAS_AVX2: bool

def aligned_zeros(shape: tuple[int, int]) -> NDArray[np.float32]: ...

class Network(Evaluator):
    def __init__(self, weights: NDArray[np.float32], vectorised: bool = True) -> None: ...
