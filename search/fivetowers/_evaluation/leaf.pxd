# The plug-in that tells a search what the positions at its leaves are worth.

from libc.stdint cimport int64_t

from .._rules.chance cimport Random
from .._rules.position cimport OVER, Position, phase_of
from .candidates cimport Candidates
from .value cimport Value, final_value


# It may keep scratch space, so each thread needs one of its own.
cdef class LeafEvaluator:
    cdef Random random
    cdef bint likes_batches  # a call costs far more than a position
    cdef bint is_learned  # so it knows what cards are worth on average, and needs quiescence
    cdef bint is_calling_python
    cdef int64_t evaluations  # the positions that it has been asked to value

    # The value of a position between rounds, in a game that is not over. A subclass must have it.
    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil
    # As `evaluate`, but `value` need not be set until `flush`, so that positions can be batched.
    cdef int request(self, const Position* position, Value* value) except -1 nogil
    cdef int flush(self) except -1 nogil
    # Move ordering: give each candidate a potential, by which builds are chosen to be evaluated.
    # `passed` is the position that would follow if everyone passed.
    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil


cdef inline int request_value(
    LeafEvaluator evaluator, const Position* position, Value* value
) except -1 nogil:
    """As `request`, for any position between rounds: exact if the game is over."""
    if phase_of(position) != OVER:
        evaluator.evaluations += 1
        return evaluator.request(position, value)
    final_value(value, position)
    return 0


cdef inline int leaf_value(
    LeafEvaluator evaluator, const Position* position, Value* value
) except -1 nogil:
    request_value(evaluator, position, value)
    return evaluator.flush()
