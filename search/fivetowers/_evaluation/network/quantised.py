"""The weights as 16-bit integers, on which play runs. They fill half the cache that floats do."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .architecture import ARCHITECTURE, LAYER_ROWS, SHAPE, aligned_zeros

FINEST_SCALE = 1024  # that of a compact weights file, whose numbers therefore lose nothing
_LARGEST = np.iinfo(np.int16).max - 64  # the rest is room for rounding


class Quantised(NamedTuple):
    integers: NDArray[np.int16]  # each expert's towers, players, dense and transposed dense layer
    heads: NDArray[np.float32]
    scale: float  # what the weights were multiplied by


def quantised(matrix: NDArray[np.float32]) -> Quantised:
    if np.shape(matrix) != SHAPE:
        raise ValueError(f"the weights have the shape {np.shape(matrix)}, not {SHAPE}")
    experts, units = ARCHITECTURE["experts"], SHAPE[1]
    ends = np.cumsum(list(LAYER_ROWS.values()))[:-1]
    towers, players, dense, heads = np.split(matrix.reshape(experts, -1, units), ends, axis=1)
    dense = dense.reshape(experts, units, 2, units)  # [from][to oneself, or to the rivals][to]
    transposed = dense.transpose(0, 3, 2, 1)
    largest_sum = np.max(
        [
            _largest_sum(towers, ARCHITECTURE["tower_features"]),
            _largest_sum(players.reshape(experts, -1, 2 * units), ARCHITECTURE["player_features"]),
            # A product of two 16-bit numbers leaves one bit of its 32 to spare.
            abs(dense).sum(axis=1).max() / 2,
            abs(transposed).sum(axis=1).max() / 2,
            abs(heads).max() * (1 + abs(dense).sum(axis=(2, 3)).max()),  # of a gradient
        ]
    )
    if not math.isfinite(largest_sum):
        raise ValueError("some of the weights are not numbers")
    scale = float(FINEST_SCALE)
    while scale * largest_sum > _LARGEST:
        scale /= 2
    layers = [towers, players, _in_pairs(dense), _in_pairs(transposed)]
    integers = aligned_zeros((experts, sum(layer.shape[1] for layer in layers), units), np.int16)
    for expert in range(experts):  # one at a time, so that they stay in the cache
        integers[expert] = np.rint(np.concatenate([layer[expert] for layer in layers]) * scale)
    return Quantised(integers, np.ascontiguousarray(heads, np.float32), scale)


def _largest_sum(table: NDArray[np.float32], features: dict[str, int]) -> float:
    """No unit can get more than this from one row of each feature."""
    parts = np.split(table, np.cumsum(list(features.values()))[:-1], axis=1)
    return float(np.sum([abs(part).max(axis=1) for part in parts], axis=0).max())


def _in_pairs(layer: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each two rows interleaved, as a processor multiplies and adds them in one step."""
    experts, units = layer.shape[:2]
    return layer.reshape(experts, units // 2, 2, -1).swapaxes(2, 3).reshape(experts, -1, units)
