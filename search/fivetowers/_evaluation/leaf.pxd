# The plug-in that tells a search what a position is worth.

from .._rules.chance cimport Random
from .._rules.position cimport OVER, Position, phase_of
from .menu cimport Menu
from .value cimport Value, final_value


# An evaluator may keep scratch space, so each thread needs one of its own.
cdef class Evaluator:
    cdef Random random

    # The value of a position between rounds, in a game that is not over.
    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil
    # Set the outlook of every entry: a quick guess, used to choose which builds to evaluate.
    # `passed` is the position that would follow if everyone passed.
    cdef void rate(self, const Position* passed, int seat, Menu* menu) noexcept nogil


cdef inline int judge(Evaluator evaluator, const Position* position, Value* value) except -1 nogil:
    """The value of any position between rounds: exact if the game is over."""
    if phase_of(position) != OVER:
        return evaluator.evaluate(position, value)
    final_value(value, position)
    return 0
