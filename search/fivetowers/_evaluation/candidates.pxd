# One player's options for each tower in one round, each with its potential.

from .._rules.cards cimport SUITS, Bag
from .._rules.options cimport Option
from .._rules.position cimport Position


cdef enum:
    MAX_OPTIONS = 1024  # for one tower; games come nowhere near it, but made-up positions do


cdef struct Candidate:
    Option option
    Bag discard  # this suit's part of the discard pile afterwards
    # The points that the tower has yet to bring. Only differences within a suit matter.
    float potential


cdef struct Candidates:
    int counts[<int>SUITS]
    Candidate of[<int>SUITS][<int>MAX_OPTIONS]


# What a player thinks of doing. The option `overlook` leaves things out.
cdef struct Repertoire:
    int powers
    bint tears


# If it is `frugal`, it leaves out the tear-downs that make no room for any card.
cdef void list_candidates(
    Candidates* candidates, const Position* position, int seat, Repertoire repertoire, bint frugal
) noexcept nogil
# Add the options of some build that meets a legal bid, for when all of those were left out.
cdef void add_one_build(
    Candidates* candidates, const Position* position, int seat, int bid
) noexcept nogil
