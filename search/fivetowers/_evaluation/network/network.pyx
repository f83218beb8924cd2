"""A small value network: towers, then players, then points.

1. Each feature of a tower has a row of weights. Their sum, cut off at 0, is the tower's units.
2. A player's units are fed by their five towers and their own features, and by their rivals'.
3. A head, one for each stage of the game, reads the points that the player has yet to gain.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memset

from ..._rules.cards cimport SCARY, SUITS
from ..._rules.position cimport copy_position
from ..._rules.tower cimport PAIRS_POWER, score
from .features cimport STAGES, player_features, set_scene, set_suit, tower_features, view_of
from ..menu cimport Entry, Menu
from ..value cimport Value, value_of_forecast

import numpy as np

# The rows of each part: see `Parts`. A wide row takes two.
PART_ROWS = {
    "towers": tower_rows(), "players": 2 * player_rows(), "mixing": 2 * UNITS, "heads": 4 * STAGES
}
SHAPE = (sum(PART_ROWS.values()), UNITS)
HAS_AVX2 = has_avx2()


def aligned_zeros(shape):
    """Float32 zeros that begin on a cache line, so that no vector straddles two."""
    size = shape[0] * shape[1]
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start:start + size].reshape(shape)


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Network(Evaluator):
    """The learned evaluator. `weights` must not change while it is in use."""

    def __cinit__(self, weights, bint vectorised=True):
        if np.shape(weights) != SHAPE:
            raise ValueError(f"the weights have the shape {np.shape(weights)}, not {SHAPE}")
        self.weights = weights
        self.parts = parts_of(<float*>&self.weights[0, 0])
        self.kernels = choose_kernels(vectorised)
        self.cached_units = aligned_zeros((SUITS << CACHE_BITS, UNITS))
        memset(self.cached_views, 255, sizeof(self.cached_views))  # no tower looks like that

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef Forecast forecast
        self.forecast(position, &forecast)
        value_of_forecast(value, forecast.scores, position.seats, forecast.certainty)
        return 0

    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil:
        cdef int scores[<int>MAX_SEATS]
        cdef int seat
        for seat in range(position.seats):
            scores[seat] = score(&position.players[seat], position.powers)
        self.forward(position)
        read_outputs(forecast, self.layers, scores, position.seats)

    cdef void forward(self, const Position* position) noexcept nogil:
        cdef const float* rows[<int>MAX_FEATURES]
        cdef Features features
        cdef int seat, suit
        set_scene(&self.scene, position)
        for seat in range(position.seats):
            for suit in range(SUITS):
                rows[suit] = self.tower_units(position, seat, suit)
            self.kernels.add_rows(self.layers[seat].towers, rows, SUITS, UNITS)
            player_features(&features, position, &self.scene, seat)
            point_at_rows(<float**>rows, &features, self.parts.players, WIDE)
            self.kernels.add_rows(self.layers[seat].input, rows, features.count, WIDE)
        self.kernels.forward(
            self.layers, position.seats, self.parts.mixing, head_of(&self.parts, self.scene.stage)
        )

    cdef inline const float* tower_units(
        self, const Position* position, int seat, int suit
    ) noexcept nogil:
        """They stay valid until the next call for the same suit."""
        cdef TowerView view = view_of(position, &self.scene, seat, suit)
        cdef const float* rows[<int>MAX_FEATURES]
        cdef Features features
        cdef int slot = suit << CACHE_BITS | hash_of(&view)
        if memcmp(&self.cached_views[slot], &view, sizeof(TowerView)):
            self.cached_views[slot] = view
            tower_features(&features, &view)
            point_at_rows(<float**>rows, &features, self.parts.towers, UNITS)
            self.kernels.tower_units(&self.cached_units[slot, 0], rows, features.count)
        return &self.cached_units[slot, 0]

    cdef void rate(self, const Position* passed, int seat, Menu* menu) noexcept nogil:
        """Treat all above the towers as linear around this position, which is far quicker."""
        cdef Slopes slopes[<int>MAX_SEATS]
        cdef float scales[<int>MAX_SEATS]
        cdef Position changed
        cdef RatedFeatures rated
        cdef Entry* entry
        cdef int other, suit, index
        for other in range(passed.seats):
            scales[other] = <int>POINTS_A_UNIT * (1 if other == seat else -1.0 / (passed.seats - 1))
        self.forward(passed)
        self.kernels.backward(
            self.layers, passed.seats, self.parts.mixing, head_of(&self.parts, self.scene.stage),
            scales, slopes,
        )
        copy_position(&changed, passed)
        memset(&rated.features, 255, sizeof(Features))
        for suit in range(SUITS):
            # The first option leaves the tower alone, so end on it.
            for index in range(menu.counts[suit] - 1, -1, -1):
                entry = &menu.entries[suit][index]
                changed.players[seat].towers[suit] = entry.option.tower
                changed.discard[suit] = entry.discard
                set_suit(&self.scene, &changed, suit)
                entry.outlook = self.rate_player(&changed, seat, slopes, &rated)
                # The rivals' towers count too: a card that is taken cannot come round to them.
                for other in range(passed.seats):
                    entry.outlook += self.rate_tower(&changed, other, suit, slopes)
                if suit <= SCARY and passed.powers & PAIRS_POWER:
                    entry.outlook += self.rate_tower(&changed, seat, 1 - suit, slopes)

    cdef inline float rate_tower(
        self, const Position* position, int seat, int suit, const Slopes* slopes
    ) noexcept nogil:
        return self.kernels.dot(slopes[seat].towers, self.tower_units(position, seat, suit), UNITS)

    cdef inline float rate_player(
        self, const Position* position, int seat, const Slopes* slopes, RatedFeatures* rated
    ) noexcept nogil:
        """The worth of the player's own features. Most are the same as for the option before."""
        cdef Features features
        cdef float total = 0
        cdef int index, row
        player_features(&features, position, &self.scene, seat)
        for index in range(features.count):
            row = features.rows[index]
            if row != rated.features.rows[index]:
                rated.features.rows[index] = row
                rated.worths[index] = self.kernels.dot(
                    slopes[seat].input, self.parts.players + row * WIDE, WIDE
                )
            total += rated.worths[index]
        return total


cdef inline int hash_of(const TowerView* view) noexcept nogil:
    cdef uint64_t thirds[3]
    memcpy(thirds, view, sizeof(TowerView))
    cdef uint64_t mixed = (
        thirds[0] * 0x9E3779B97F4A7C15ULL + thirds[1] * 0xD1342543DE82EF95ULL
        + thirds[2] * 0x94D049BB133111EBULL
    )
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL >> (64 - CACHE_BITS)
