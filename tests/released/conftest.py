import functools

import pytest
from recording import RELEASE

from fivetowers._evaluation.network.weights import load_weights
from fivetowers._planning import sources


@functools.cache
def _released_weights(players):
    return load_weights(RELEASE / "shipped" / f"{players}-players.weights")


@pytest.fixture
def released_weights(monkeypatch):
    """The release's networks stand in for today's."""
    monkeypatch.setattr(sources, "shipped_weights", _released_weights)
