# The learned evaluator.

cimport cython

from ..._rules.cards cimport SUITS
from ..._rules.position cimport MAX_SEATS, Position
from ..leaf cimport LeafEvaluator
from .architecture cimport Forecast, Gradients, Layers, Parameters
from .features cimport MAX_FEATURES, Features, Scene, TowerView


cdef enum:
    CACHE_BITS = 6  # for each suit: players often have towers that look alike


cdef struct RatedFeatures:
    Features features
    float worths[<int>MAX_FEATURES]


@cython.final
cdef class Network(LeafEvaluator):
    cdef const float[:, ::1] weights
    cdef Parameters parameters
    cdef Scene scene  # of the last position that went forward
    cdef Layers layers[<int>MAX_SEATS]
    # The units of the towers seen lately: most builds of a round share most of their towers.
    cdef TowerView cached_views[SUITS << CACHE_BITS]
    cdef float[:, ::1] cached_units

    cdef float rate_tower(
        self, const Position* position, int seat, int suit, const Gradients* gradients
    ) noexcept nogil
    cdef float rate_player(
        self, const Position* position, int seat, const Gradients* gradients, RatedFeatures* rated
    ) noexcept nogil
    cdef const float* tower_units(self, const Position* position, int seat, int suit) noexcept nogil
    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil
