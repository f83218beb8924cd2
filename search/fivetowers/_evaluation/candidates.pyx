"""Listing the options that are worth a search's time."""

from .._rules.builds cimport Lister, begin_listing, next_build
from .._rules.cards cimport SCRAP, joined
from .._rules.options cimport Limits, Walk, begin_walk, next_option
from .._rules.position cimport MAX_BID, Move
from .._rules.reach cimport suit_at
from .._rules.tower cimport Tower, freed_by_tearing


cdef void list_candidates(
    Candidates* candidates, const Position* position, int seat, Repertoire repertoire, bint frugal
) noexcept nogil:
    cdef Limits limits
    cdef int level, index, suit, earned = 0
    limits.fewest[0] = limits.fewest[1] = 0
    limits.most, limits.gapless, limits.frugal = MAX_BID, True, frugal
    for level in range(SUITS):
        suit, limits.spare = suit_at(level), earned
        limits.may_tear = repertoire.tears and (not frugal or tearing_helps(position, seat, suit))
        # With too many options to hold, do without the longest runs of recoveries.
        while not list_tower(candidates, position, seat, suit, repertoire, limits) and limits.spare:
            limits.spare -= 1
        if suit == SCRAP:
            for index in range(candidates.counts[suit]):
                earned = max(earned, <int>candidates.of[suit][index].option.bid)


cdef void add_one_build(
    Candidates* candidates, const Position* position, int seat, int bid
) noexcept nogil:
    cdef Position won = position[0]
    cdef Lister lister
    cdef Move build
    cdef int suit
    won.high_bidder, won.high_bid = seat, bid
    begin_listing(&lister, &won)
    next_build(&lister, &build)
    for suit in range(SUITS):
        add_candidate(candidates, position, suit, lister.chosen[suit])


cdef inline bint tearing_helps(const Position* position, int seat, int suit) noexcept nogil:
    """Whether it makes room for a card that could still be built."""
    cdef const Tower* tower = &position.players[seat].towers[suit]
    cdef Bag live = position.display[suit] | position.draw[suit] | tower.rubble
    if position.cycle == 1:
        live |= position.discard[suit]
    return freed_by_tearing(tower) & live != 0


cdef inline bint list_tower(
    Candidates* candidates, const Position* position, int seat, int suit, Repertoire repertoire,
    Limits limits,
) noexcept nogil:
    """List one tower's options, and say whether there was room for all."""
    cdef Walk walk
    cdef const Option* option
    begin_walk(
        &walk, &position.players[seat].towers[suit], suit, position.display[suit],
        position.powers & repertoire.powers, limits,
    )
    candidates.counts[suit] = 0
    while True:
        option = next_option(&walk)
        # The last place is kept for `add_one_build`.
        if option == NULL or candidates.counts[suit] == MAX_OPTIONS - 1:
            return option == NULL
        add_candidate(candidates, position, suit, option)


cdef inline void add_candidate(
    Candidates* candidates, const Position* position, int suit, const Option* option
) noexcept nogil:
    cdef Candidate* candidate = &candidates.of[suit][candidates.counts[suit]]
    candidate.option, candidate.potential = option[0], 0
    candidate.discard = joined(position.discard[suit], option.leftover)
    candidates.counts[suit] += 1
