"""A position as a row of numbers, for users' models. Its layout is a promise: see the manual."""

cimport cython

from .._rules.cards cimport GROUND, SAND, SUITS, Bag, Values, count_among, count_bits, count_cards
from .._rules.position cimport (
    BIDDING, BUILDING, DEALING, OVER, Position, phase_of, seat_after, to_move,
)
from .._rules.state cimport State, seats_of
from .._rules.tower cimport SAND_POWER, Tower, fitting, is_capped, score, top_of

import numpy as np

from .. import _names as names
from .._checks import whole_number
from .._rules.position_dict import read_seats
from .._rules.requirements import as_states

cdef tuple GAME_COLUMNS = (
    "deal_due", "bidding", "building", "over", "cycle", "draw_pile", "discards", "high_bid",
    *[f"power_{name}" for name in names.DEFAULT_POWERS], *names.HOUSE_RULES[:2],
)
cdef tuple PLAYER_COLUMNS = ("score", "rubble", "starter", "to_move", "has_bid", "bid")
cdef tuple TOWER_COLUMNS = (
    "height", "top", "second", "bottom", "capped", "room", "room_later", "zeros"
)


def observation_names(players=2):
    """What each column of `observe` holds. `p0` is the observer, and `p1` the next seat."""
    seats = [f"p{place}" for place in range(read_seats(players))]
    columns = list(GAME_COLUMNS)
    for seat in seats:
        columns += [f"{seat}_{column}" for column in PLAYER_COLUMNS]
        columns += [f"{seat}_{suit}_{column}" for suit in names.SUITS for column in TOWER_COLUMNS]
    piles = ["display", "draw", "discard"]
    piles += [f"{seat}_{pile}" for seat in seats for pile in ("towers", "rubble")]
    return columns + [f"{pile}:{card}" for pile in piles for card in names.CARD_NAMES]


cdef dict SIZES = {players: len(observation_names(players)) for players in range(2, 6)}


@cython.boundscheck(False)
def observe(states, seat=0):
    """A float32 array with a row for each state, as `seat` sees it: its own columns come first.

    The states must have one number of players. `observation_names` names the columns.
    """
    cdef tuple batch = as_states(states)
    cdef int seats = seats_of(batch)
    cdef int observer = whole_number("seat", seat, 0, seats - 1 if batch else 4)
    cdef Py_ssize_t index
    observations = np.empty((len(batch), SIZES[seats]), np.float32)
    cdef float[:, ::1] rows = observations
    for index in range(len(batch)):
        write_row(&rows[index, 0], &(<State>batch[index]).position, observer)
    return observations


cdef inline void put(float** row, float number) noexcept:
    row[0][0] = number
    row[0] += 1


cdef void write_row(float* row, const Position* position, int observer) noexcept:
    cdef const Tower* towers
    cdef int place, suit, bit, phase
    for phase in (DEALING, BIDDING, BUILDING, OVER):
        put(&row, <int>phase_of(position) == phase)
    put(&row, position.cycle)
    put(&row, count_cards(position.draw))
    put(&row, count_cards(position.discard))
    put(&row, position.high_bid)
    for bit in range(4):
        put(&row, position.powers >> bit & 1)
    for bit in range(2):
        put(&row, position.house >> bit & 1)
    for place in range(position.seats):
        put_player(&row, position, seat_after(position, observer, place))
    for suit in range(SUITS):
        put_cards(&row, position.display[suit])
    for suit in range(SUITS):
        put_cards(&row, position.draw[suit])
    for suit in range(SUITS):
        put_cards(&row, position.discard[suit])
    for place in range(position.seats):
        towers = position.players[seat_after(position, observer, place)].towers
        for suit in range(SUITS):
            put_cards(&row, towers[suit].cards)
        for suit in range(SUITS):
            put_cards(&row, towers[suit].rubble)


cdef void put_player(float** row, const Position* position, int seat) noexcept:
    cdef const Tower* tower
    cdef Values room
    cdef Bag later
    cdef int suit, rubble = 0, turn = (seat - position.starter + position.seats) % position.seats
    for suit in range(SUITS):
        rubble += count_bits(position.players[seat].towers[suit].rubble)
    put(row, score(&position.players[seat], position.powers))
    put(row, rubble)
    put(row, turn == 0)
    put(row, phase_of(position) in (BIDDING, BUILDING) and to_move(position) == seat)
    put(row, turn < position.bids_made)
    put(row, position.bids[turn])
    for suit in range(SUITS):
        tower = &position.players[seat].towers[suit]
        room, later = fitting(tower, False), position.discard[suit] if position.cycle == 1 else 0
        if suit == SAND and position.powers & SAND_POWER:
            room |= fitting(tower, True)
        put(row, tower.height)
        put(row, top_of(tower))
        put(row, tower.values[tower.height - 2] if tower.height > 1 else GROUND)
        put(row, tower.values[0] if tower.height else GROUND)
        put(row, is_capped(tower))
        put(row, count_among(position.draw[suit], room))
        put(row, count_among(later, room))
        put(row, count_among(position.draw[suit], room & 1) + count_among(later, room & 1))


cdef inline void put_cards(float** row, Bag bag) noexcept:
    cdef int value
    for value in range(16):
        put(row, count_among(bag, 1u << value))
