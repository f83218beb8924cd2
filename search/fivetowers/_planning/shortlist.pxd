# The few most promising builds for each bid, found without listing the rest.

from libc.stdint cimport int16_t, uint8_t, uint16_t

from .._evaluation.candidates cimport Candidates
from .._rules.cards cimport SUITS
from .._rules.position cimport DISPLAY_SIZE, MAX_BID, Position


cdef enum:
    MAX_WIDTH = 16  # builds kept for one bid
    MAX_GROUPS = (MAX_BID + 1) * 2 * (DISPLAY_SIZE + 1)


# A build with some towers settled, and the others untouched.
cdef struct BeamEntry:
    float worth  # the player's score after it, plus the potential of the settled towers
    float settled  # the part of that which no later tower can change
    uint16_t choices[<int>SUITS]  # by suit: indices into the candidates
    uint8_t tallest, rubble  # among the settled towers


# Entries that leave the other towers the same choices, best first.
cdef struct Group:
    int bid, torn, spare, count
    BeamEntry entries[<int>MAX_WIDTH]


cdef struct Beam:
    int count
    int16_t places[<int>MAX_GROUPS]  # by (bid, torn, spare): 1 + the index in `groups`, or 0
    Group groups[<int>MAX_GROUPS]


# `beams` is two zeroed or used beams. The one returned has a group for each bid that can be met.
cdef const Beam* shortlist(
    Beam* beams, const Candidates* candidates, const Position* position, int seat, int width
) noexcept nogil
