"""The hand-written evaluation function."""

from libc.math cimport sqrtf

from .._rules.cards cimport SUITS, Bag, count_among, count_cards, holds, joined
from .._rules.position cimport DISPLAY_SIZE, MAX_SEATS, Position
from .._rules.tower cimport Tower, fitting, is_capped, score
from .candidates cimport Candidate, Candidates
from .value cimport Value, value_of_forecast

cdef float POINTS_A_FITTING_CARD = 0.5  # for each live card that a tower has room for
cdef float CAP_CHANCE = 0.3  # that a live 0 will double a tower
cdef float LONG_GAME = 12  # rounds: with fewer left, room counts for less
cdef float DRIFT_A_ROUND = 2  # points: how far the margin drifts


cdef class Heuristic(LeafEvaluator):
    """The points now, plus some credit for the room left on each open tower."""

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef float scores[<int>MAX_SEATS]
        cdef float rounds = rounds_left(position)
        cdef int seat, suit
        for seat in range(position.seats):
            scores[seat] = score(&position.players[seat], position.powers)
            for suit in range(SUITS):
                scores[seat] += tower_potential(
                    &position.players[seat].towers[suit],
                    live_cards(position, suit, position.discard[suit]),
                    rounds,
                )
        value_of_forecast(value, scores, position.seats, 1 / (DRIFT_A_ROUND * sqrtf(rounds)))
        return 0

    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil:
        cdef float rounds = rounds_left(passed)
        cdef Candidate* candidate
        cdef int suit, index
        for suit in range(SUITS):
            for index in range(candidates.counts[suit]):
                candidate = &candidates.of[suit][index]
                candidate.potential = tower_potential(
                    &candidate.option.tower, live_cards(passed, suit, candidate.discard), rounds
                )
        return 0


cdef inline Bag live_cards(const Position* position, int suit, Bag discard) noexcept nogil:
    """The cards of a suit that will still be dealt."""
    return joined(position.draw[suit], discard) if position.cycle == 1 else position.draw[suit]


cdef inline float rounds_left(const Position* position) noexcept nogil:
    cdef float cards = count_cards(position.draw)
    if position.cycle == 1:
        cards += cards / 2 + count_cards(position.discard)  # about half will come round again
    return cards / <int>DISPLAY_SIZE


cdef inline float tower_potential(const Tower* tower, Bag live, float rounds) noexcept nogil:
    if is_capped(tower):
        return 0
    cdef float room = POINTS_A_FITTING_CARD * count_among(live, fitting(tower, False))
    cdef float cap = CAP_CHANCE * tower.height if holds(live, 0) else 0
    return cap + room * (1 + min(rounds / LONG_GAME, <float>1)) / 2
