# The plug-in that tells a search what the positions at its leaves are worth.

from .._rules.chance cimport Random
from .._rules.position cimport OVER, Position, phase_of
from .menu cimport Menu
from .value cimport Value, final_value


# It may keep scratch space, so each thread needs one of its own.
cdef class LeafEvaluator:
    cdef Random random
    cdef bint likes_batches  # a call costs far more than a position
    cdef bint is_calling_python

    # The value of a position between rounds, in a game that is not over. A subclass must have it.
    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil
    # As `evaluate`, but `value` need not be set until `flush`, so that positions can be batched.
    cdef int request(self, const Position* position, Value* value) except -1 nogil
    cdef int flush(self) except -1 nogil
    # Set the outlook of every entry: a quick guess, used to choose which builds to evaluate.
    # `passed` is the position that would follow if everyone passed.
    cdef int rate(self, const Position* passed, int seat, Menu* menu) except -1 nogil


cdef inline int request_value(
    LeafEvaluator evaluator, const Position* position, Value* value
) except -1 nogil:
    """As `request`, for any position between rounds: exact if the game is over."""
    if phase_of(position) != OVER:
        return evaluator.request(position, value)
    final_value(value, position)
    return 0


cdef inline int leaf_value(
    LeafEvaluator evaluator, const Position* position, Value* value
) except -1 nogil:
    request_value(evaluator, position, value)
    return evaluator.flush()
