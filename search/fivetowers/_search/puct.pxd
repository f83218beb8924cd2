cimport cython
from libc.stdint cimport int64_t

from .._evaluation.value cimport Value
from .._rules.position cimport MAX_SEATS
from .gumbel cimport Halving
from .steps cimport StepSearch
from .tree cimport Node


@cython.final
cdef class Puct(StepSearch):
    cdef float exploration, widening, prior_samples, noise
    cdef readonly bint has_gumbel_root
    cdef Halving halving
    cdef int64_t budget
    # Of each seat's values in this tree.
    cdef float lowest[<int>MAX_SEATS]
    cdef float highest[<int>MAX_SEATS]

    cdef Node* highest_bound(self, Node* node) noexcept nogil
    cdef Node* revisited_deal(self, Node* node) noexcept nogil
    cdef void update_value(self, Node* node) noexcept nogil
    cdef void widen_range(self, const Value* value) noexcept nogil
    cdef void add_root_noise(self) noexcept nogil
    # The training target: a chance for each action's number. `policy` must hold zeros.
    cdef void write_policy(self, float* policy) noexcept nogil
