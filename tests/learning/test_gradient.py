"""The gradient check: a step of training against finite differences of the loss."""

import numpy as np
import pytest

from fivetowers._evaluation.network.architecture import LAYER_ROWS
from fivetowers._evaluation.network.quantised import quantised
from fivetowers._learning.examples import play_games
from fivetowers._learning.learner import learn
from fivetowers._learning.training import _random_matrix

STEP = 2e-3


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("layer", list(LAYER_ROWS))
def test_training_steps_down_the_gradient(players, layer):
    weights = _random_matrix(seed=1)
    examples = play_games(quantised(weights), players, 1, 7, 0.0, 2)

    def loss(row, unit, change):
        changed = weights[row, unit] + np.float32(change)
        before, weights[row, unit] = weights[row, unit], changed
        error = learn(weights, examples, players, 0.0, 0)
        weights[row, unit] = before
        return error**2

    stepped = weights.copy()
    learn(stepped, examples, players, 3e-5, 0)
    start = sum(list(LAYER_ROWS.values())[: list(LAYER_ROWS).index(layer)])
    rows = np.arange(len(weights))
    place = rows % sum(LAYER_ROWS.values()) - start  # within this layer of some expert
    chosen = (place >= 0) & (place < LAYER_ROWS[layer])
    if layer == "heads":  # the other half is the temperature's, which has a loss of its own
        chosen &= place % 4 < 2
    # Each row has its own learning rate, so only directions can be compared.
    for row in sorted(rows[chosen], key=lambda row: -np.abs(stepped[row] - weights[row]).sum())[:4]:
        descent = [loss(row, unit, -STEP) - loss(row, unit, STEP) for unit in range(64)]
        step = stepped[row] - weights[row]
        assert np.dot(descent, step) / np.linalg.norm(descent) / np.linalg.norm(step) > 0.995
