"""The two observations: the full one, which has every card, and the one of `compact.pyx`."""

from cpython.list cimport PyList_GetItem
from cpython.object cimport PyObject
from libc.string cimport memcpy, memset

from .._rules.cards cimport SAND, SUITS, TREE, joined, lowest_bit
from .._rules.position cimport (
    BIDDING, BUILDING, MAX_BID, MAX_SEATS, NO_SUIT, Position, phase_of, seat_after, to_move,
)
from .._rules.tower cimport MAX_HEIGHT, Player, Tower
from .._rules.turn cimport Turn
from .compact cimport (
    GAME_FEATURES, LIMIT, OFFER_FEATURES, PLAYER_FEATURES, TOWER_FEATURES, write_compact,
)
from .situation cimport CARDS

import math

import numpy as np

from .._rules.position_dict import read_seats
from .._settings import OBSERVATIONS, OneOf

BOUNDS = {"full": (0, 2), "compact": (-LIMIT, LIMIT)}  # of every number in an observation
cdef object read_observation = OneOf(OBSERVATIONS)


cdef extern from "Python.h":
    Py_ssize_t references "Py_REFCNT"(PyObject* thing)


cdef enum:
    BUILD_FLAGS = 6  # paid, tore down, placed, sand on top, sand beneath, may recover


def observation_shapes(players=2, observation="full"):
    """The parts of an observation, by name and in order. Seats are counted from the observer."""
    players = read_seats(players)
    if layout_of(observation) == COMPACT:
        return {
            "towers": (players, SUITS, TOWER_FEATURES),
            "players": (players, PLAYER_FEATURES),
            "offers": (players, OFFER_FEATURES),
            "game": (GAME_FEATURES,),
            "display": (CARDS,),
            "build": (BUILD_FLAGS,),
        }
    return {
        "towers": (players, SUITS, MAX_HEIGHT, 16),  # by depth from the top, one-hot
        "rubble": (players, CARDS),  # the piles hold counts
        "display": (CARDS,),
        "discard": (CARDS,),
        "draw_pile": (CARDS,),
        "bids": (players, MAX_BID + 1),
        "starter": (players,),
        "to_move": (players,),
        "phase": (4,),  # deal, bid, build, over
        "reshuffled": (1,),
        "owed": (MAX_BID + 1,),
        "build": (BUILD_FLAGS,),
    }


cdef Layout layout_of(object name) except *:
    return FULL if read_observation("observation", name) == "full" else COMPACT


cdef int SIZES[2][MAX_SEATS + 1]
for _name in OBSERVATIONS:
    for _seats in range(2, MAX_SEATS + 1):
        SIZES[<int>layout_of(_name)][_seats] = sum(
            map(math.prod, observation_shapes(_seats, _name).values())
        )


cdef int observation_size(Layout layout, int seats) noexcept nogil:
    return SIZES[<int>layout][seats]


cdef object empty_rows(list blocks, Py_ssize_t count, int size):
    """An array for observations, in memory that nobody else refers to.

    A block of `blocks` is used again once its last array is gone. Fresh memory of this size comes
    from the operating system, which can take several times as long as filling it.
    """
    cdef Py_ssize_t index
    for index in range(len(blocks)):
        if references(PyList_GetItem(blocks, index)) == 1 and len(blocks[index]) >= count * size:
            block = blocks[index]
            break
    else:
        block = np.empty(count * size, np.float32)
        blocks[:] = block, *blocks[:1]
    return block[:count * size].reshape(count, size)


cdef void piles_of(const Situation* situation, Piles* piles) noexcept nogil:
    cdef const Position* position = &situation.position
    piles.display, piles.discard, piles.draw = position.display, position.discard, position.draw
    if phase_of(position) == BUILDING:
        piles.display = situation.turn.display
        piles.discard[<int>TREE] = joined(piles.discard[<int>TREE], situation.turn.payment)


cdef void write_observation(
    float* row, Layout layout, const Situation* situation, int observer
) noexcept nogil:
    cdef Piles piles
    piles_of(situation, &piles)
    write_with_piles(row, layout, situation, &piles, observer)


cdef void write_with_piles(
    float* row, Layout layout, const Situation* situation, const Piles* piles, int observer
) noexcept nogil:
    cdef const Position* position = &situation.position
    cdef const Turn* turn = &situation.turn if phase_of(position) == BUILDING else NULL
    memset(row, 0, observation_size(layout, position.seats) * sizeof(float))
    if layout == COMPACT:
        row = write_compact(row, situation, piles.draw, piles.discard, piles.display, observer)
        row = write_pile(row, piles.display)
    else:
        row = write_players(row, position, turn, observer)
        row = write_pile(write_pile(write_pile(row, piles.display), piles.discard), piles.draw)
        row = write_auction(row, position, observer)
        if turn:
            row[turn.owed] = 1
        row += MAX_BID + 1
    if turn:
        write_build(row, position, turn)


# Each of these fills in its part of a row of zeros, and returns where the next part begins.

cdef float* write_players(
    float* part, const Position* position, const Turn* turn, int observer
) noexcept nogil:
    cdef float* rubble = part + position.seats * SUITS * MAX_HEIGHT * 16
    cdef const Player* player
    cdef const Tower* tower
    cdef int place, seat, suit, depth
    for place in range(position.seats):
        seat = seat_after(position, observer, place)
        player = &turn.player if turn and seat == to_move(position) else &position.players[seat]
        for suit in range(SUITS):
            tower = &player.towers[suit]
            for depth in range(min(<int>tower.height, <int>MAX_HEIGHT)):
                part[16 * depth + tower.values[tower.height - 1 - depth]] = 1
            part += MAX_HEIGHT * 16
            rubble = write_bag(rubble, tower.rubble)
    return rubble


cdef float* write_auction(float* part, const Position* position, int observer) noexcept nogil:
    cdef int place, seat, order, seats = position.seats, phase = phase_of(position)
    cdef float* flags = part + seats * (MAX_BID + 1)
    for place in range(seats):
        seat = seat_after(position, observer, place)
        order = (seat - position.starter + seats) % seats
        if order < position.bids_made:
            part[place * (MAX_BID + 1) + position.bids[order]] = 1
        flags[place] = order == 0
        flags[seats + place] = phase in (BIDDING, BUILDING) and seat == to_move(position)
    flags[2 * seats + phase] = 1
    flags[2 * seats + 4] = position.cycle == 2
    return flags + 2 * seats + 5


cdef void write_build(float* part, const Position* position, const Turn* turn) noexcept nogil:
    cdef int sand_kept = position.players[position.high_bidder].towers[<int>SAND].height
    sand_kept -= turn.torn == SAND
    cdef bint began_sand = not sand_kept and turn.player.towers[<int>SAND].height
    part[0], part[1], part[2] = turn.payment != 0, turn.torn != NO_SUIT, turn.placing
    part[3], part[4] = turn.sand_barred[1] or began_sand, turn.sand_barred[0]
    part[5] = turn.triggered


cdef inline float* write_pile(float* part, const Bag* pile) noexcept nogil:
    cdef int suit
    for suit in range(SUITS):
        part = write_bag(part, pile[suit])
    return part


cdef float FOUR_BITS[16][4]
FOUR_BITS[:] = [[number >> bit & 1 for bit in range(4)] for number in range(16)]


cdef inline float* write_bag(float* part, Bag bag) noexcept nogil:
    cdef int first
    for first in range(0, 16, 4):
        memcpy(&part[first], FOUR_BITS[bag >> first & 15], sizeof(FOUR_BITS[0]))
    bag >>= 16  # the second copies
    while bag:
        part[lowest_bit(bag)] += 1
        bag &= bag - 1
    return part + 16
