# A user's policy and value, which are asked about a batch of situations at a time.

cimport cython

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.value cimport Value
from .observations cimport Layout
from .situation cimport Actions, Situation


cdef struct Question:
    Situation situation
    Actions legal  # none between rounds


@cython.final
cdef class Model(LeafEvaluator):
    cdef object function
    cdef Layout layout
    cdef bint needs_wins
    cdef list blocks  # of memory for observations
    # The last answer, with a row for each question.
    cdef const float[:, ::1] logits
    cdef const float[:, ::1] wins  # counted from the mover

    cdef int ask(self, Question** questions, int count) except -1
    cdef int check_row(self, int row, const Question* question) except -1
    cdef void read_value(self, int row, const Situation* situation, Value* value) noexcept nogil
    # Take the likeliest actions, as far as a bid or the end of a build, and return that move.
    cdef object likeliest_move(self, const Situation* situation)
