"""Flat Monte Carlo: try each move with so many random games, and make the one that wins most.

In a notebook, run `%load_ext cython`, and then this file in a cell that begins with `%%cython`.
"""

from libc.stdint cimport uint64_t

from fivetowers.native cimport (
    Move, Position, Random, move_of, play, playout, position_of, to_move,
)

import numpy as np

import fivetowers as ft


def win_rate(state, action, int playouts, uint64_t seed):
    """The share of random games that the mover wins after this action."""
    cdef Position position = position_of(state)
    cdef Move move = move_of(&position, action)
    cdef Random random = Random(seed)
    cdef int seat = to_move(&position)
    cdef double wins = 0
    play(&position, &move)
    with nogil:
        for _ in range(playouts):
            wins += playout(&position, &random).wins[seat]
    return wins / playouts


class FlatMonteCarlo:
    def __init__(self, seed=0, playouts=1000):
        self.rng, self.playouts = np.random.default_rng(seed), playouts

    def choose(self, state):
        seed = self.rng.integers(2**63)
        return max(ft.shortlist(state), key=lambda move: win_rate(state, move, self.playouts, seed))
