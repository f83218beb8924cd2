# A situation as a row of numbers. The layouts are promises: see the manual.

from .._rules.cards cimport Bag
from .situation cimport Situation


cdef enum Layout:
    FULL, COMPACT


cdef struct Piles:
    Bag display[5]
    Bag discard[5]
    Bag draw[5]


cdef Layout layout_of(object name) except *
cdef int observation_size(Layout layout, int seats) noexcept nogil
cdef object empty_rows(list blocks, Py_ssize_t count, int size)
cdef void write_observation(
    float* row, Layout layout, const Situation* situation, int observer
) noexcept nogil
# The same, but with other piles, as in the middle of a deal.
cdef void write_with_piles(
    float* row, Layout layout, const Situation* situation, const Piles* piles, int observer
) noexcept nogil
cdef void piles_of(const Situation* situation, Piles* piles) noexcept nogil
