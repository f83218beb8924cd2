# The best build for each bid when nothing comes after it, exactly.

cimport cython
from libc.stdint cimport uint32_t

from .._rules.cards cimport SUITS
from .._rules.options cimport Option
from .._rules.position cimport MAX_BID, Move, Position


# Some towers' options, summed up.
cdef struct Tally:
    uint32_t pairable  # the candy or scary cards, until the pairs have been counted
    int bid, torn, recovered, tallest, rubble
    int points  # the only field in which one tally can be plainly better than another
    int options[<int>SUITS]  # by suit: indices into `LastRound.options`


cdef struct Tallies:
    Tally* items
    int count, room


cdef struct BestBuilds:
    int scores[MAX_BID + 1]
    Move builds[MAX_BID + 1]


@cython.final
cdef class LastRound:
    cdef Option* options
    cdef int option_count, option_room
    cdef Tallies tower, settled, extended

    cdef int solve(self, const Position* position, int seat, BestBuilds* best) except -1 nogil
    cdef int tally_tower(self, const Position* position, int seat, int suit) except -1 nogil
    cdef int combine(self, const Position* position, int suit) except -1 nogil
