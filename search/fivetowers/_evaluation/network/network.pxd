# The learned evaluator.

cimport cython
from libc.stdint cimport int16_t, uint64_t

from ..._rules.cards cimport SUITS
from ..._rules.position cimport MAX_SEATS, Position
from ..leaf cimport LeafEvaluator
from .architecture cimport EXPERTS, Expert, Forecast, Kernels, Layers, Lead, Partials
from .features cimport Scene, TowerView


cdef enum:
    CACHE_BITS = 9  # for each suit: players often have towers that look alike


# A tower's view as three words, which stay in registers.
cdef struct Key:
    uint64_t piles, rubble, tower


# What the tower of each seat in one suit looks like, and adds to the lead, if everyone passes.
cdef struct Untouched:
    TowerView views[<int>MAX_SEATS]
    float potentials[<int>MAX_SEATS]


@cython.final
cdef class Network(LeafEvaluator):
    cdef const int16_t[:, :, ::1] integers
    cdef const float[:, :, ::1] heads
    cdef Expert experts[<int>EXPERTS]
    cdef const Kernels* kernels
    # Of the last position that went forward:
    cdef const Expert* expert
    cdef const float* head
    cdef Scene scene
    cdef Layers layers[<int>MAX_SEATS]
    # If `set_potentials` sent it forward: that position, its forecast and its gradients.
    cdef Position expanded
    cdef Forecast expanded_forecast
    cdef Partials partials[<int>MAX_SEATS]
    cdef Lead lead
    cdef float[::1] row_potentials  # what each player's row adds to that lead, or NaN until asked
    # The units of the towers seen lately: most builds of a round share most of their towers.
    cdef Key cached_keys[SUITS << CACHE_BITS]
    cdef int16_t[:, ::1] cached_units

    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil
    cdef const int16_t* tower_units(self, const TowerView* view, int suit) noexcept nogil
    cdef void compute_units(self, int16_t* units, TowerView view) noexcept nogil
    cdef void expand_about(self, const Position* passed) noexcept nogil
    cdef bint is_expanded(self, const Position* position) noexcept nogil
    cdef float own_potential(self, const Position* position, int seat, int suit) noexcept nogil
    cdef float rivals_potential(
        self, const Untouched* untouched, int seats, int seat, int suit
    ) noexcept nogil
    cdef float tower_potential(self, const TowerView* view, int seat, int suit) noexcept nogil
    cdef float row_potential(self, int row) noexcept nogil
