"""Flat Monte Carlo: try each move with so many random games, and make the one that wins most.

In a notebook, run `%load_ext cython`, and then this file in a cell that begins with `%%cython`.
"""

from libc.stdint cimport uint64_t

from fivetowers.native cimport (
    Move, Position, Random, move_of, play, playout, position_of, to_move,
)

import fivetowers as ft


cdef class FlatMonteCarlo:
    cdef Random random
    cdef int playouts

    def __init__(self, uint64_t seed=0, int playouts=1000):
        self.random, self.playouts = Random(seed), playouts

    def choose(self, state):
        return max(ft.shortlist(state), key=lambda action: self.win_rate(state, action))

    def win_rate(self, state, action):
        """The share of random games that the mover wins after this action."""
        cdef Position position = position_of(state)
        cdef Move move = move_of(&position, action)
        cdef int seat = to_move(&position)
        cdef double wins = 0
        play(&position, &move)
        with nogil:
            for _ in range(self.playouts):
                wins += playout(&position, &self.random).wins[seat]
        return wins / self.playouts
