"""Seeding the random generators that a user's bot may draw from."""

import contextlib
import random
import sys
from collections.abc import Iterator
from random import seed as seed_random  # bound now, as a student may write `random.seed = 42`

import numpy as np
from numpy.random import seed as seed_numpy

from ..._rules.deck import derived_seed

GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def seed_global_generators(seed: int) -> None:
    seed_random(seed)
    seed_numpy(seed % 2**32)  # noqa: NPY002
    if callable(seed_torch := getattr(sys.modules.get("torch"), "manual_seed", None)):
        seed_torch(seed)


@contextlib.contextmanager
def global_generators_kept() -> Iterator[None]:
    """Or the caller would draw the same numbers after each match."""
    with contextlib.ExitStack() as restoring:
        restoring.callback(random.setstate, random.getstate())
        restoring.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        if hasattr(torch := sys.modules.get("torch"), "get_rng_state"):
            restoring.callback(torch.set_rng_state, torch.get_rng_state())  # type: ignore[union-attr]
        yield


def next_number(generator: object) -> int:
    """Stands for its state, so that two generators which differed still differ once reseeded."""
    if isinstance(generator, np.random.Generator):
        return int(generator.integers(2**62))
    if isinstance(generator, np.random.RandomState):
        return int(generator.randint(2**31))
    assert isinstance(generator, random.Random)
    return generator.getrandbits(62)


def reseed(generator: object, *parts: int | str) -> None:
    seed = derived_seed(*parts)
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = type(generator.bit_generator)(seed).state
    elif isinstance(generator, np.random.RandomState):
        generator.seed(seed % 2**32)
    elif isinstance(generator, random.Random):
        generator.seed(seed)
