"""The last bidder's choice is plain, and each earlier one foresees it."""

from libc.math cimport expf
from libc.string cimport memset

from .._evaluation.value cimport add_scaled, clear, utility
from .._rules.cards cimport lowest_bit

cdef float LEAST_EXPONENT = -16  # a bid that is so much worse than the best is never made


cdef void open_auction(Auction* auction, const Position* position) noexcept nogil:
    auction.seats, auction.starter = position.seats, position.starter
    auction.first_place = position.bids_made
    memset(auction.temperatures, 0, sizeof(auction.temperatures))
    memset(auction.bids, 0, sizeof(auction.bids))
    forget_solution(auction)


cdef void set_value(
    Auction* auction, Sale sale, const Value* value, float margin_weight
) noexcept nogil:
    cdef double* utilities = utilities_to_set(auction, sale)
    cdef int seat
    auction.values[sale.seat][sale.bid] = value[0]
    for seat in range(auction.seats):
        utilities[seat] = utility(value, seat, margin_weight)


cdef double* utilities_to_set(Auction* auction, Sale sale) noexcept nogil:
    cdef Subgame* sold = &auction.subgames[auction.seats][sale.seat][sale.bid]
    sold.ending, sold.chance = sale, 1
    return sold.utilities


cdef void forget_solution(Auction* auction) noexcept nogil:
    memset(auction.solved, 0, sizeof(auction.solved))


cdef const Subgame* solve(Auction* auction, int place, Sale standing) noexcept nogil:
    cdef Subgame* subgame = &auction.subgames[place][standing.seat][standing.bid]
    if place == auction.seats or auction.solved[place][standing.seat] >> standing.bid & 1:
        return subgame
    auction.solved[place][standing.seat] |= 1u << standing.bid

    cdef Reply replies[MAX_BID + 1]
    cdef Reply reply
    cdef int seat, count = list_replies(auction, place, standing, replies)
    cdef const Reply* best = best_of(replies, count, bidder_at(auction, place))
    memset(subgame, 0, sizeof(Subgame))
    subgame.best_bid, subgame.ending = best.bid, best.subgame.ending
    for reply in replies[:count]:
        if reply.chance:
            for seat in range(auction.seats):
                subgame.utilities[seat] += reply.chance * reply.subgame.utilities[seat]
            if is_same(reply.subgame.ending, subgame.ending):
                subgame.chance += reply.chance * reply.subgame.chance
    return subgame


cdef int list_replies(Auction* auction, int place, Sale standing, Reply* replies) noexcept nogil:
    cdef int bid, count = 0, seat = bidder_at(auction, place)
    cdef uint32_t bids = 1 | raises_of(auction, seat, standing.bid)
    cdef Reply* reply
    while bids:
        bid, bids = lowest_bit(bids), bids & bids - 1
        reply, count = &replies[count], count + 1
        reply.bid, reply.standing, reply.chance = bid, standing, 0
        if bid:
            reply.standing = Sale(seat, bid)
        reply.subgame = solve(auction, place + 1, reply.standing)
    set_chances(replies, count, seat, temperature_at(auction, place))
    return count


cdef inline Reply* best_of(Reply* replies, int count, int seat) noexcept nogil:
    cdef int index, best = 0
    for index in range(1, count):
        if replies[index].subgame.utilities[seat] > replies[best].subgame.utilities[seat]:
            best = index
    return &replies[best]


cdef inline void set_chances(Reply* replies, int count, int seat, float temperature) noexcept nogil:
    """A softmax."""
    cdef Reply* best = best_of(replies, count, seat)
    cdef float exponent, total = 0
    cdef int index
    if not temperature > 0:
        best.chance = 1
        return
    for index in range(count):
        exponent = replies[index].subgame.utilities[seat] - best.subgame.utilities[seat]
        exponent /= temperature
        replies[index].chance = expf(exponent) if exponent > LEAST_EXPONENT else 0
        total += replies[index].chance
    for index in range(count):
        replies[index].chance /= total


cdef Sale expected_value(
    Auction* auction, int place, Sale standing, Chances* chances, Value* value
) noexcept nogil:
    """Go forwards through the bidders, each of whom spreads the chance of every standing."""
    cdef Sale standings[<int>MAX_SALES]  # those that have had a chance
    cdef Reply replies[MAX_BID + 1]
    cdef Reply reply
    cdef Sale sale, likeliest = standing
    cdef float chance
    cdef int index, count = 1
    memset(chances, 0, sizeof(Chances))
    standings[0], chances.of[standing.seat][standing.bid] = standing, 1
    for place in range(place, auction.seats):
        for index in range(count):
            sale = standings[index]
            chance, chances.of[sale.seat][sale.bid] = chances.of[sale.seat][sale.bid], 0
            for reply in replies[:list_replies(auction, place, sale, replies) if chance else 0]:
                sale = reply.standing
                if reply.bid and chance * reply.chance and not chances.of[sale.seat][sale.bid]:
                    standings[count], count = sale, count + 1
                chances.of[sale.seat][sale.bid] += chance * reply.chance
    clear(value)
    for sale in standings[:count]:
        chance = chances.of[sale.seat][sale.bid]
        add_scaled(value, &auction.values[sale.seat][sale.bid], chance)
        if chance > chances.of[likeliest.seat][likeliest.bid]:
            likeliest = sale
    return likeliest


cdef inline bint is_same(Sale one, Sale other) noexcept nogil:
    return one.seat == other.seat and one.bid == other.bid
