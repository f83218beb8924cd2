"""The architecture as data: the shape of its weights, and what a weights file says of it."""

import numpy as np

from .features import PLAYER_FEATURES, TOWER_FEATURES

ARCHITECTURE = {
    "layers": f"towers {UNITS}, players {UNITS}, heads {<int>STAGES}",
    "experts": <int>EXPERTS,
    "tower_features": TOWER_FEATURES,
    "player_features": PLAYER_FEATURES,
}
# Of one expert. The matrix is UNITS wide, so a wide row takes two.
LAYER_ROWS = {
    "towers": tower_rows(), "players": 2 * player_rows(), "dense": 2 * UNITS, "heads": 4 * STAGES
}
SHAPE = (EXPERTS * sum(LAYER_ROWS.values()), UNITS)


def aligned_zeros(shape, kind=np.float32):
    """Zeros that begin on a cache line, so that no vector straddles two."""
    size = np.prod(shape) * np.dtype(kind).itemsize
    spare = np.zeros(size + 64, np.uint8)
    start = -spare.ctypes.data % 64
    return spare[start:start + size].view(kind).reshape(shape)
