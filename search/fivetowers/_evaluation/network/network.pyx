"""The value network as a leaf evaluator. `architecture.pxd` has its layers."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memset

from ..._rules.cards cimport SCARY, SUITS
from ..._rules.position cimport copy_position
from ..._rules.tower cimport PAIRS_POWER, score
from ..candidates cimport Candidate, Candidates
from ..value cimport Value, value_of_forecast
from .architecture cimport (
    POINTS_A_UNIT, UNITS, WIDE, backward, expert_for, find_experts, forward, player_layer,
    tower_layer,
)
from .features cimport player_features, set_scene, set_suit, tower_features, view_of

import os

import numpy as np

from .architecture import SHAPE, aligned_zeros


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Network(LeafEvaluator):
    """The learned evaluator. `weights` must not change while it is in use."""

    def __cinit__(self, weights):
        if np.shape(weights) != SHAPE:
            raise ValueError(f"the weights have the shape {np.shape(weights)}, not {SHAPE}")
        self.weights, self.is_learned = weights, True
        vectorised = os.environ.get("FIVETOWERS_KERNELS") != "portable"
        find_experts(self.experts, <float*>&self.weights[0, 0], vectorised)
        self.cached_units = aligned_zeros((SUITS << CACHE_BITS, UNITS))
        memset(self.cached_views, 255, sizeof(self.cached_views))  # no tower looks like that

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef Forecast forecast
        self.forecast(position, &forecast)
        value_of_forecast(value, forecast.scores, position.seats, forecast.inverse_temperature)
        return 0

    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil:
        cdef const float* towers[<int>SUITS]
        cdef int scores[<int>MAX_SEATS]
        cdef Features features
        cdef int seat, suit
        self.rated.seats = 0
        set_scene(&self.scene, position)
        self.parameters = &self.experts[expert_for(self.scene.stage)]
        for seat in range(position.seats):
            scores[seat] = score(&position.players[seat], position.powers)
            player_features(&features, position, &self.scene, seat)
            for suit in range(SUITS):
                towers[suit] = self.tower_units(position, seat, suit)
            player_layer(self.parameters, &features, towers, &self.layers[seat])
        forward(self.parameters, self.layers, scores, position.seats, self.scene.stage, forecast)

    cdef inline const float* tower_units(
        self, const Position* position, int seat, int suit
    ) noexcept nogil:
        """They stay valid until the next call for the same suit."""
        cdef TowerView view = view_of(position, &self.scene, seat, suit)
        cdef Features features
        cdef int slot = suit << CACHE_BITS | hash_of(&view)
        if memcmp(&self.cached_views[slot], &view, sizeof(TowerView)):
            self.cached_views[slot] = view
            tower_features(&features, &view)
            tower_layer(self.parameters, &features, &self.cached_units[slot, 0])
        return &self.cached_units[slot, 0]

    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil:
        """Use a first-order Taylor expansion of the layers above the towers: it is far quicker."""
        cdef const Gradients* gradients = self.gradients
        cdef float sign = self.find_gradients(passed, seat)
        cdef Position changed
        cdef RatedFeatures rated
        cdef Candidate* candidate
        cdef int other, suit, index
        copy_position(&changed, passed)
        memset(&rated.features, 255, sizeof(Features))
        for suit in range(SUITS):
            # The first option leaves the tower alone, so end on it.
            for index in range(candidates.counts[suit] - 1, -1, -1):
                candidate = &candidates.of[suit][index]
                changed.players[seat].towers[suit] = candidate.option.tower
                changed.discard[suit] = candidate.discard
                set_suit(&self.scene, &changed, suit)
                candidate.potential = self.player_potential(&changed, seat, gradients, &rated)
                # The rivals' towers count too: a card that is taken cannot come round to them.
                for other in range(passed.seats):
                    candidate.potential += self.tower_potential(&changed, other, suit, gradients)
                if suit <= SCARY and passed.powers & PAIRS_POWER:
                    candidate.potential += self.tower_potential(&changed, seat, 1 - suit, gradients)
                candidate.potential *= sign
        return 0

    cdef inline float find_gradients(self, const Position* passed, int seat) noexcept nogil:
        """Of the seat's lead, or of its opposite: returns 1 or -1. A round asks for each seat."""
        cdef float scales[<int>MAX_SEATS]
        cdef Forecast forecast
        cdef int other
        if memcmp(&self.rated, passed, <char*>&passed.players[passed.seats] - <char*>passed):
            self.forecast(passed, &forecast)
            copy_position(&self.rated, passed)
        elif passed.seats == 2:
            return 1 if seat == self.rated_seat else -1
        for other in range(passed.seats):
            scales[other] = <int>POINTS_A_UNIT * (1 if other == seat else -1.0 / (passed.seats - 1))
        backward(
            self.parameters, self.layers, passed.seats, self.scene.stage, scales, self.gradients
        )
        self.rated_seat = seat
        return 1

    cdef inline float tower_potential(
        self, const Position* position, int seat, int suit, const Gradients* gradients
    ) noexcept nogil:
        cdef const float* units = self.tower_units(position, seat, suit)
        return self.parameters.kernels.dot(gradients[seat].towers, units, UNITS)

    cdef inline float player_potential(
        self, const Position* position, int seat, const Gradients* gradients, RatedFeatures* rated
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
                rated.worths[index] = self.parameters.kernels.dot(
                    gradients[seat].input, self.parameters.players + row * WIDE, WIDE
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
