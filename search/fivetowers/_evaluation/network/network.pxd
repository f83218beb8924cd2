# The learned evaluator.

cimport cython
from libc.math cimport expf

from ..._rules.cards cimport SUITS
from ..._rules.position cimport MAX_SEATS, Position
from ..leaf cimport Evaluator
from .features cimport MAX_FEATURES, Features, Scene, TowerView, player_rows, tower_rows


cdef extern from "_evaluation/network/kernels.h" nogil:
    enum:
        UNITS "FT_UNITS"
        WIDE "FT_WIDE"

    ctypedef struct Layers "ft_layers":
        float input[<int>WIDE]
        float units[<int>UNITS]
        float towers[<int>UNITS]
        float outputs[2]

    ctypedef struct Slopes "ft_slopes":
        float input[<int>WIDE]
        float towers[<int>UNITS]

    ctypedef struct Kernels "ft_kernels":
        void (*add_rows)(float* total, const float** rows, int count, int size) noexcept nogil
        void (*tower_units)(float* units, const float** rows, int count) noexcept nogil
        float (*dot)(const float* one, const float* other, int size) noexcept nogil
        void (*forward)(
            Layers* players, int seats, const float* mixing, const float* head
        ) noexcept nogil
        void (*backward)(
            const Layers* players, int seats, const float* mixing, const float* head,
            const float* scales, Slopes* slopes,
        ) noexcept nogil
        void (*nudge)(
            float** rows, const float* steps, int count, const float* direction, int size
        ) noexcept nogil

    const Kernels* choose_kernels "ft_choose_kernels"(bint vectorised)
    bint has_avx2 "ft_has_avx2"()


cdef enum:
    CACHE_BITS = 6  # for each suit
    POINTS_A_UNIT = 8  # of the first output, so that the weights stay near 1


# The parts of the one matrix that holds the weights, in their order.
cdef struct Parts:
    float* towers  # [tower_rows()][UNITS]
    float* players  # [player_rows()][WIDE]
    float* mixing  # [UNITS][WIDE]
    float* heads  # [STAGES][2][WIDE]


# What the network expects of a game.
cdef struct Forecast:
    float scores[<int>MAX_SEATS]  # final scores, less their mean
    float certainty  # see `value_of_forecast`


cdef struct RatedFeatures:
    Features features
    float worths[<int>MAX_FEATURES]


@cython.final
cdef class Network(Evaluator):
    cdef const float[:, ::1] weights
    cdef Parts parts
    cdef const Kernels* kernels
    cdef Scene scene  # of the last position that went forward
    cdef Layers layers[<int>MAX_SEATS]
    # The units of the towers seen lately: most builds of a round share most of their towers.
    cdef TowerView cached_views[SUITS << CACHE_BITS]
    cdef float[:, ::1] cached_units

    cdef float rate_tower(
        self, const Position* position, int seat, int suit, const Slopes* slopes
    ) noexcept nogil
    cdef float rate_player(
        self, const Position* position, int seat, const Slopes* slopes, RatedFeatures* rated
    ) noexcept nogil
    cdef const float* tower_units(self, const Position* position, int seat, int suit) noexcept nogil
    cdef void forward(self, const Position* position) noexcept nogil
    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil


cdef inline Parts parts_of(float* weights) noexcept nogil:
    cdef float* players = weights + tower_rows() * UNITS
    cdef float* mixing = players + player_rows() * WIDE
    return Parts(weights, players, mixing, mixing + UNITS * WIDE)


cdef inline float* head_of(const Parts* parts, int stage) noexcept nogil:
    return parts.heads + stage * 2 * WIDE


cdef inline void point_at_rows(
    float** rows, const Features* features, float* table, int width
) noexcept nogil:
    cdef int index
    for index in range(features.count):
        rows[index] = table + features.rows[index] * width


cdef inline void read_outputs(
    Forecast* forecast, const Layers* players, const int* scores, int seats
) noexcept nogil:
    """The first output corrects a player's present score. The second ones set the certainty."""
    cdef float mean = 0, sureness = 0
    cdef int seat
    for seat in range(seats):
        forecast.scores[seat] = scores[seat] + <int>POINTS_A_UNIT * players[seat].outputs[0]
        mean += forecast.scores[seat]
        sureness += players[seat].outputs[1]
    for seat in range(seats):
        forecast.scores[seat] -= mean / seats
    forecast.certainty = expf(min(max(sureness / seats - <float>1.5, <float>-4), <float>1.5))
