# The learned evaluator.

cimport cython

from ..._rules.cards cimport SUITS
from ..._rules.position cimport MAX_SEATS, Position
from ..leaf cimport LeafEvaluator
from .architecture cimport EXPERTS, Forecast, Gradients, Layers, Parameters
from .features cimport MAX_FEATURES, Features, Scene, TowerView


cdef enum:
    CACHE_BITS = 8  # for each suit: players often have towers that look alike


cdef struct RatedFeatures:
    Features features
    float worths[<int>MAX_FEATURES]


@cython.final
cdef class Network(LeafEvaluator):
    cdef const float[:, ::1] weights
    cdef Parameters experts[<int>EXPERTS]
    # Of the last position that went forward:
    cdef const Parameters* parameters
    cdef Scene scene
    cdef Layers layers[<int>MAX_SEATS]
    # If `set_potentials` sent it forward: that position, and the gradient of one seat's lead there.
    cdef Position rated
    cdef int rated_seat
    cdef Gradients gradients[<int>MAX_SEATS]
    # The units of the towers seen lately: most builds of a round share most of their towers.
    cdef TowerView cached_views[SUITS << CACHE_BITS]
    cdef float[:, ::1] cached_units

    cdef float find_gradients(self, const Position* passed, int seat) noexcept nogil
    cdef float tower_potential(
        self, const Position* position, int seat, int suit, const Gradients* gradients
    ) noexcept nogil
    cdef float player_potential(
        self, const Position* position, int seat, const Gradients* gradients, RatedFeatures* rated
    ) noexcept nogil
    cdef const float* tower_units(self, const Position* position, int seat, int suit) noexcept nogil
    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil
