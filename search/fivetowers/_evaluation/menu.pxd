# One player's options for each tower in one round, for an evaluator to rate.

from .._rules.cards cimport SUITS, Bag
from .._rules.options cimport Option
from .._rules.position cimport Position


cdef enum:
    MAX_OPTIONS = 1024  # for one tower; games come nowhere near it, but made-up positions do


cdef struct Entry:
    Option option
    Bag discard  # this suit's part of the discard pile afterwards
    # The points that the tower has yet to bring. Only differences within a suit matter.
    float outlook


cdef struct Menu:
    int counts[<int>SUITS]
    Entry entries[<int>SUITS][<int>MAX_OPTIONS]


# What a player thinks of doing. The weaker levels leave things out.
cdef struct Repertoire:
    int powers
    bint tears


cdef void fill_menu(
    Menu* menu, const Position* position, int seat, Repertoire repertoire
) noexcept nogil
# Add the options of some build that meets a legal bid, for when the menu has left them all out.
cdef void add_one_build(Menu* menu, const Position* position, int seat, int bid) noexcept nogil
