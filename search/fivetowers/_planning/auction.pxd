# Solving an auction by backward induction, once each sale has a utility for each player.
#
# Each player bids once. So what is left of an auction, a *subgame*, depends only on how many have
# bid and on the highest bid so far. In each subgame the bidder i makes the bid b with the chance
#
#     π(b) ∝ exp(u_i(b) / T_i),
#
# where u(b) is the utility of the subgame that b leads to. The subgame is worth Σ π(b) u(b).
#
# At the temperature T = 0 everyone makes their best bid, which is max^n [1]. With three or more
# players, a small error then flips who is expected to outbid whom, and the others' values jump.
# At T > 0 the bids are quantal responses [2], and values change smoothly.
#
# [1] Luckhardt and Irani, "An algorithmic solution of n-person games", AAAI 1986.
# [2] McKelvey and Palfrey, "Quantal response equilibria for extensive form games", 1998.

from libc.stdint cimport uint8_t, uint32_t

from .._evaluation.value cimport Value
from .._rules.position cimport MAX_BID, MAX_SEATS, Position


cdef enum:
    MAX_SALES = MAX_SEATS * MAX_BID + 1


# How an auction stands or ends. When everyone passes, both are 0.
cdef struct Sale:
    uint8_t seat, bid


cdef struct Subgame:
    double utilities[<int>MAX_SEATS]
    int best_bid  # the lowest, if several are as good
    Sale ending  # to which everyone's best bids lead
    float chance  # that the auction does end so


# One bid that the next bidder can make.
cdef struct Reply:
    int bid
    Sale standing  # after it
    const Subgame* subgame
    float chance  # π(b)


cdef struct Chances:
    float of[<int>MAX_SEATS][MAX_BID + 1]  # [seat][bid]: of each sale


cdef struct Auction:
    int seats, starter
    int first_place  # the place in the bidding of the player to move, who makes their best bid
    float temperatures[<int>MAX_SEATS]  # by seat, for those who bid later
    uint32_t bids[<int>MAX_SEATS]  # by seat: bit n is set if it would think of bidding n
    Value values[<int>MAX_SEATS][MAX_BID + 1]  # [seat][bid]: of each sale
    # [bids made][high bidder][high bid]. Once all have bid, the subgame is the sale itself.
    Subgame subgames[MAX_SEATS + 1][<int>MAX_SEATS][MAX_BID + 1]
    uint32_t solved[<int>MAX_SEATS][<int>MAX_SEATS]  # a bit for each of those subgames


# Setting one up: open it, fill in `bids`, and give each sale its value or just its utilities.
cdef void open_auction(Auction* auction, const Position* position) noexcept nogil
cdef void set_value(
    Auction* auction, Sale sale, const Value* value, float margin_weight
) noexcept nogil
cdef double* utilities_to_set(Auction* auction, Sale sale) noexcept nogil
# Call this after a change to a sale, a temperature or `first_place`.
cdef void forget_solution(Auction* auction) noexcept nogil

cdef const Subgame* solve(Auction* auction, int place, Sale standing) noexcept nogil
# The pass, and then each raise. Returns their number, which is at most MAX_BID + 1.
cdef int list_replies(Auction* auction, int place, Sale standing, Reply* replies) noexcept nogil
# How likely each sale is, and the value to be expected. Returns the likeliest sale.
cdef Sale expected_value(
    Auction* auction, int place, Sale standing, Chances* chances, Value* value
) noexcept nogil


cdef inline Sale standing_of(const Position* position) noexcept nogil:
    return Sale(position.high_bidder, position.high_bid)


cdef inline int bidder_at(const Auction* auction, int place) noexcept nogil:
    return (auction.starter + place) % auction.seats


cdef inline float temperature_at(const Auction* auction, int place) noexcept nogil:
    return auction.temperatures[bidder_at(auction, place)] if place > auction.first_place else 0


cdef inline bint is_yet_to_bid(const Position* position, int seat) noexcept nogil:
    return (seat - position.starter + position.seats) % position.seats >= position.bids_made


cdef inline uint32_t raises_of(const Auction* auction, int seat, int high_bid) noexcept nogil:
    return auction.bids[seat] & ~1u << high_bid
