from typing import Any

import numpy as np
from numpy.typing import NDArray

ARCHITECTURE: dict[str, Any]
LAYER_ROWS: dict[str, int]
SHAPE: tuple[int, int]

def aligned_zeros(shape: tuple[int, int]) -> NDArray[np.float32]: ...
