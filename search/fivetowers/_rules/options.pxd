# What a build can do to one tower. A whole build is one option for each of the five.

from libc.stdint cimport uint8_t, uint32_t

from .cards cimport Bag, Values
from .position cimport Move
from .tower cimport MAX_HEIGHT, Tower


# How a tower is changed. When several ways end alike, the first of them stands for all.
cdef enum:
    ON_TOP = 0
    BENEATH = 1
    TORN = 2  # added to either
    WAYS = 4


cdef struct Option:
    Tower tower  # afterwards
    Bag leftover  # the cards of this suit that get discarded: not taken, or paid
    uint8_t bid  # its share of the bid: cards taken or paid
    uint8_t paid, way
    uint8_t recovered  # recoveries that it uses up; those within scrap are free


cdef struct Limits:
    int fewest[2]  # [torn]: the least share of the bid
    int most  # the greatest share of the bid
    int spare  # recoveries, outside scrap
    bint may_tear
    # Leave out scrap chains that skip a rubble card which would fit in between: they end on the
    # same card with fewer points. This turns millions of options into hundreds.
    bint gapless
    # Leave out the options that tear down, only to build a card which would have fitted anyway.
    bint frugal


cdef struct Frame:
    Option option
    uint32_t untried  # bit v: place v next; bit 16 + v: recover v next
    Values recovered


# A depth-first walk through one tower's options, which can pause after each.
cdef struct Walk:
    Tower before
    Bag display
    Limits limits
    int suit, powers
    int way, depth, payments
    Frame stack[MAX_HEIGHT + 1]


cdef void begin_walk(
    Walk* walk, const Tower* tower, int suit, Bag display, int powers, Limits limits
) noexcept nogil
# The next distinct option, valid until the next call; NULL when there is none.
cdef const Option* next_option(Walk* walk) noexcept nogil
cdef int simplest_way(
    const Tower* before, const Tower* after, Bag taken, int suit, int powers
) noexcept nogil
cdef void add_to_move(
    Move* move, const Tower* before, Bag display, int suit, const Option* option
) noexcept nogil


cdef inline bint tears(const Option* option) noexcept nogil:
    return option.way >= TORN
