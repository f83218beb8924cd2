"""Quiescence search: a position whose next deal is certain is valued by playing that round.

A network learns what cards are worth on average, and is at its worst when five known ones decide.
"""

cimport cython

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.menu cimport Menu
from .._evaluation.value cimport Value
from .._rules.chance cimport Deck, shuffle_sample
from .planner cimport Planner


@cython.final
cdef class Quiescent(LeafEvaluator):
    cdef LeafEvaluator inner
    cdef Planner planner

    def __cinit__(self, LeafEvaluator inner not None):
        self.inner, self.planner = inner, Planner(inner)

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef Position ahead
        cdef Deck deck
        if not is_forced(position):
            return self.inner.evaluate(position, value)
        ahead = position[0]
        shuffle_sample(&deck, &ahead, 0, 0)
        self.planner.play_out(&ahead, &deck, 1, value)
        return 0

    cdef int rate(self, const Position* passed, int seat, Menu* menu) except -1 nogil:
        return self.inner.rate(passed, seat, menu)
