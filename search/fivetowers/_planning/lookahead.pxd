# Values in any phase of a round, from an evaluator that only knows positions between rounds.

cimport cython

from .._evaluation.value cimport Value
from .._rules.position cimport Position
from .planner cimport Planner


@cython.final
cdef class Lookahead:
    cdef Planner planner
    cdef bint plays_at_random, is_users

    # `value` is set by the evaluator's next `flush`.
    cdef int request(self, const Position* position, Value* value) except -1 nogil
