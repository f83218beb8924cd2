from typing import Any

from numpy.typing import DTypeLike, NDArray

ARCHITECTURE: dict[str, Any]
LAYER_ROWS: dict[str, int]
SHAPE: tuple[int, int]

def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike = ...) -> NDArray[Any]: ...
