# Solving an auction by backward induction, once each way that it can end has a utility.

from libc.stdint cimport uint8_t, uint32_t

from .._rules.position cimport MAX_BID, MAX_SEATS, Position


cdef enum:
    MAX_SALES = MAX_SEATS * MAX_BID + 1


# How an auction stands or ends. When everyone passes, both are 0.
cdef struct Sale:
    uint8_t seat, bid


cdef struct Auction:
    int seats, starter
    uint32_t bids[<int>MAX_SEATS]  # by seat: bit n is set if it would think of bidding n
    # [winner][bid][seat]: what that ending is worth to the seat.
    double utilities[<int>MAX_SEATS][MAX_BID + 1][<int>MAX_SEATS]
    # [bids made][high bidder][high bid]: the ending with best play; known if its bit is set.
    Sale endings[<int>MAX_SEATS][<int>MAX_SEATS][MAX_BID + 1]
    uint32_t known[<int>MAX_SEATS][<int>MAX_SEATS]


cdef void open_auction(Auction* auction, const Position* position) noexcept nogil
cdef Sale ending(Auction* auction, int bids_made, Sale standing) noexcept nogil
cdef Sale ending_after(Auction* auction, int bids_made, Sale standing, int bid) noexcept nogil
cdef int best_bid(Auction* auction, int bids_made, Sale standing) noexcept nogil


cdef inline Sale standing_of(const Position* position) noexcept nogil:
    return Sale(position.high_bidder, position.high_bid)


cdef inline bint is_yet_to_bid(const Position* position, int seat) noexcept nogil:
    return (seat - position.starter + position.seats) % position.seats >= position.bids_made


cdef inline uint32_t raises_of(const Auction* auction, int seat, int high_bid) noexcept nogil:
    return auction.bids[seat] & ~1u << high_bid
