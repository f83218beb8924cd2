"""Games that the planner plays on from a position, for rollouts."""

from libc.stdint cimport uint64_t

from .._evaluation.value cimport Value
from .._rules.chance cimport Deck, Random, derived, shuffle_sample
from .._rules.position cimport MAX_SEATS, Position
from .._rules.state cimport State
from .planner cimport Planner

import numpy as np


def play_samples(Planner planner not None, State state not None, int rounds, uint64_t key, samples):
    """Play `rounds` rounds on each of these samples of the deals: [sample][wins or margins][seat],
    and the most rounds that one of them played.

    Under one key, a sample deals alike from every ending of a round.
    """
    cdef Position position
    cdef Deck deck
    cdef Value value
    cdef int index, sample, most = 0
    if planner.evaluator.is_calling_python:
        raise RuntimeError("an evaluator cannot use the planner that is calling it")
    figures = np.empty((len(samples), 2, MAX_SEATS), np.float32)
    for index, sample in enumerate(samples):
        if sample < 0:
            raise ValueError("samples are numbered from 0")
        with nogil:
            position, planner.evaluator.random = state.position, Random(derived(~key, sample))
            shuffle_sample(&deck, &position, key, sample)
            most = max(most, planner.play_out(&position, &deck, rounds, &value))
        figures[index] = value.win, value.margin
    return figures[:, :, :state.position.seats], most
