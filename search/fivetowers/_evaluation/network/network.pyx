"""The value network as a leaf evaluator. `architecture.pxd` has its layers."""

cimport cython
from libc.math cimport isnan
from libc.string cimport memcmp, memset

from ..._rules.cards cimport SCARY, SUITS
from ..._rules.position cimport copy_position
from ..._rules.tower cimport PAIRS_POWER, score
from ..candidates cimport Candidate, Candidates
from ..value cimport Value, value_of_forecast
from .architecture cimport (
    POINTS_A_UNIT, UNITS, WIDE, choose_kernels, chosen, expert_for, read_outputs,
)
from .features cimport (
    STAGES, Features, look_around, player_features, player_rows, set_scene, set_suit,
    tower_features, tower_rows, view_of,
)

import os

import numpy as np

from .architecture import aligned_zeros


@cython.final
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Network(LeafEvaluator):
    """The learned evaluator. Its weights are `Quantised`."""

    def __cinit__(self, weights):
        cdef Expert* expert
        cdef int index, rows = tower_rows() + 2 * player_rows() + 2 * WIDE
        self.integers, self.heads, scale = weights
        shapes = np.shape(self.integers), np.shape(self.heads)
        if shapes != ((EXPERTS, rows, UNITS), (EXPERTS, 4 * STAGES, UNITS)):
            raise ValueError(f"the weights have the wrong shapes: {shapes}")
        for index in range(EXPERTS):
            expert = &self.experts[index]
            expert.towers, expert.step = &self.integers[index, 0, 0], 1 / scale
            expert.players = expert.towers + tower_rows() * UNITS
            expert.dense = expert.players + player_rows() * WIDE
            expert.transposed = expert.dense + UNITS * WIDE
        self.kernels = choose_kernels(os.environ.get("FIVETOWERS_KERNELS") != "portable")
        self.is_learned, self.row_potentials = True, np.empty(player_rows(), np.float32)
        self.cached_units = aligned_zeros((SUITS << CACHE_BITS, UNITS), np.int16)
        memset(self.cached_keys, 255, sizeof(self.cached_keys))  # no tower looks like that

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef Forecast forecast = self.expanded_forecast
        if not self.is_expanded(position):
            self.forecast(position, &forecast)
        value_of_forecast(value, forecast.scores, position.seats, forecast.inverse_temperature)
        return 0

    cdef void forecast(self, const Position* position, Forecast* forecast) noexcept nogil:
        cdef const int16_t* towers[<int>SUITS]
        cdef int scores[<int>MAX_SEATS]
        cdef Features features
        cdef TowerView view
        cdef int seat, suit
        self.expanded.seats = 0
        set_scene(&self.scene, position)
        self.expert = &self.experts[expert_for(self.scene.stage)]
        self.head = &self.heads[expert_for(self.scene.stage), 4 * self.scene.stage, 0]
        for seat in range(position.seats):
            scores[seat] = score(&position.players[seat], position.powers)
            player_features(&features, position, &self.scene, seat)
            for suit in range(SUITS):
                view = view_of(position, &self.scene, seat, suit)
                towers[suit] = self.tower_units(&view, suit)
            chosen(self.kernels).short_player(
                &self.layers[seat], self.expert, towers, features.rows, features.count
            )
        chosen(self.kernels).heads(self.layers, position.seats, self.head)
        read_outputs(self.layers, scores, position.seats, forecast)

    cdef inline const int16_t* tower_units(self, const TowerView* view, int suit) noexcept nogil:
        """They stay valid until the next call for the same suit."""
        cdef Key key = key_of(view)
        cdef int slot = suit << CACHE_BITS | hash_of(key)
        cdef int16_t* units = &self.cached_units[0, 0] + slot * UNITS
        if not is_same(self.cached_keys[slot], key):
            self.cached_keys[slot] = key
            self.compute_units(units, view[0])
        return units

    cdef void compute_units(self, int16_t* units, TowerView view) noexcept nogil:
        """It takes a copy, so that the callers can keep their views in registers."""
        cdef Features features
        tower_features(&features, &view)
        chosen(self.kernels).short_tower(units, self.expert, features.rows, features.count)

    # Move ordering, by a first-order Taylor expansion of the layers above the towers.

    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil:
        cdef Position changed
        cdef Untouched untouched
        cdef Candidate* candidate
        cdef int other, suit, index
        if not self.is_expanded(passed):  # a round asks for each seat in turn
            self.expand_about(passed)
        chosen(self.kernels).short_lead(&self.lead, self.partials, passed.seats, seat)
        memset(&self.row_potentials[0], 255, player_rows() * sizeof(float))
        copy_position(&changed, passed)
        for suit in range(SUITS):
            if candidates.counts[suit] == 1:  # only differences within a suit matter
                continue
            for other in range(passed.seats):
                if other != seat:
                    untouched.views[other] = view_of(passed, &self.scene, other, suit)
                    untouched.potentials[other] = self.tower_potential(
                        &untouched.views[other], other, suit
                    )
            # The first option leaves the tower alone, so end on it.
            for index in range(candidates.counts[suit] - 1, -1, -1):
                candidate = &candidates.of[suit][index]
                changed.players[seat].towers[suit] = candidate.option.tower
                changed.discard[suit] = candidate.discard
                set_suit(&self.scene, &changed, suit)
                candidate.potential = <int>POINTS_A_UNIT * self.expert.step * self.expert.step * (
                    self.own_potential(&changed, seat, suit)
                    + self.rivals_potential(&untouched, passed.seats, seat, suit)
                )
        return 0

    cdef void expand_about(self, const Position* passed) noexcept nogil:
        cdef int seat
        self.forecast(passed, &self.expanded_forecast)
        copy_position(&self.expanded, passed)
        for seat in range(passed.seats):
            chosen(self.kernels).short_backward(
                &self.partials[seat], self.expert, &self.layers[seat], self.head
            )

    cdef inline bint is_expanded(self, const Position* position) noexcept nogil:
        cdef size_t size = <char*>&position.players[position.seats] - <char*>position
        return self.expanded.seats and not memcmp(&self.expanded, position, size)

    cdef inline float own_potential(
        self, const Position* position, int seat, int suit
    ) noexcept nogil:
        """Of the player's own features, of this tower, and of the tower that it pairs with."""
        cdef Features features
        cdef TowerView view = view_of(position, &self.scene, seat, suit)
        cdef float total = self.tower_potential(&view, seat, suit)
        cdef int index
        if suit <= SCARY and position.powers & PAIRS_POWER:
            view = view_of(position, &self.scene, seat, 1 - suit)
            total += self.tower_potential(&view, seat, 1 - suit)
        player_features(&features, position, &self.scene, seat)
        for index in range(features.count):
            total += self.row_potential(features.rows[index])
        return total

    cdef inline float rivals_potential(
        self, const Untouched* untouched, int seats, int seat, int suit
    ) noexcept nogil:
        """Their towers count too: a card that is taken cannot come round to them."""
        cdef TowerView view
        cdef float total = 0
        cdef int rival
        for rival in range(seats):
            if rival != seat:
                view = untouched.views[rival]
                look_around(&view, &self.scene, rival, suit)
                if is_same(key_of(&view), key_of(&untouched.views[rival])):
                    total += untouched.potentials[rival]
                else:
                    total += self.tower_potential(&view, rival, suit)
        return total

    cdef inline float tower_potential(
        self, const TowerView* view, int seat, int suit
    ) noexcept nogil:
        return chosen(self.kernels).short_dot(
            self.lead.towers[seat], self.tower_units(view, suit), UNITS
        )

    cdef inline float row_potential(self, int row) noexcept nogil:
        if isnan(self.row_potentials[row]):
            self.row_potentials[row] = chosen(self.kernels).short_dot(
                self.lead.input, self.expert.players + row * WIDE, WIDE
            )
        return self.row_potentials[row]


cdef inline Key key_of(const TowerView* view) noexcept nogil:
    return Key(
        view.draw | <uint64_t>view.later << 32,
        view.rubble | <uint64_t>view.rivals_room << 32 | <uint64_t>view.wanted << 48,
        view.top | view.second << 8 | view.height << 16 | view.extra << 24
        | <uint64_t>(view.kind | view.recovers << 8 | view.stage << 16 | view.rivals_height << 24)
        << 32,
    )


cdef inline bint is_same(Key one, Key other) noexcept nogil:
    return not (one.piles ^ other.piles | one.rubble ^ other.rubble | one.tower ^ other.tower)


cdef inline int hash_of(Key key) noexcept nogil:
    return (
        key.piles * 0x9E3779B97F4A7C15ULL + key.rubble * 0xD1342543DE82EF95ULL
        + (key.tower ^ key.tower >> 29) * 0x94D049BB133111EBULL
    ) >> (64 - CACHE_BITS)
