"""Backward induction finds each bid's chance, and a pass forwards finds each sale's."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .._rules.cards cimport lowest_bit
from .auction cimport MAX_SALES, raises_of


# One way that the auction can stand.
cdef struct Standing:
    Sale sale
    float utilities[<int>MAX_SEATS]  # expected, for each seat
    # By place in the bidding: the chance of a pass, and then of each raise that is high enough.
    float replies[<int>MAX_SEATS][MAX_BID + 1]


cdef void sale_chances(
    Chances* chances, const Auction* auction, int bids_made, Sale standing,
    const float* temperatures,
) noexcept nogil:
    cdef Standing standings[<int>MAX_SALES]
    cdef int starts[MAX_SEATS + 1]  # by place: the first standing that this bidder's raises make
    cdef int place, index
    list_standings(standings, starts, auction, bids_made, standing)
    for place in range(auction.seats - 1, bids_made - 1, -1):
        for index in range(starts[place]):
            foresee_reply(
                &standings[index], &standings[starts[place]], starts[place + 1] - starts[place],
                auction, place, temperatures[bidder_at(auction, place)] * (place > bids_made),
            )
    memset(chances, 0, sizeof(Chances))
    chances.of[standing.seat][standing.bid] = 1
    for place in range(bids_made, auction.seats):
        for index in range(starts[place]):
            spread_chance(
                chances, &standings[index], &standings[starts[place]],
                starts[place + 1] - starts[place], place,
            )


cdef inline int bidder_at(const Auction* auction, int place) noexcept nogil:
    return (auction.starter + place) % auction.seats


cdef inline void list_standings(
    Standing* standings, int* starts, const Auction* auction, int bids_made, Sale standing
) noexcept nogil:
    """The present one, and then each bidder's raises, highest last."""
    cdef int place, seat, index, count = 1
    cdef uint32_t raises
    standings[0].sale = standing
    for place in range(bids_made, auction.seats):
        starts[place], seat = count, bidder_at(auction, place)
        raises = raises_of(auction, seat, standing.bid)
        while raises:
            standings[count].sale, count = Sale(seat, lowest_bit(raises)), count + 1
            raises &= raises - 1
    starts[auction.seats] = count
    for index in range(count):
        standing = standings[index].sale
        for seat in range(auction.seats):
            standings[index].utilities[seat] = auction.utilities[standing.seat][standing.bid][seat]


cdef inline int first_above(const Standing* raises, int count, int bid) noexcept nogil:
    cdef int index = 0
    while index < count and raises[index].sale.bid <= bid:
        index += 1
    return index


cdef inline void foresee_reply(
    Standing* standing, const Standing* raises, int count, const Auction* auction, int place,
    float temperature,
) noexcept nogil:
    """Take a standing's utilities back from after this bidder's turn to before it."""
    cdef float* replies = standing.replies[place]
    cdef int index, seat = bidder_at(auction, place)
    cdef int first = first_above(raises, count, standing.sale.bid)
    replies[0] = standing.utilities[seat]
    for index in range(first, count):
        replies[1 + index - first] = raises[index].utilities[seat]
    softmax(replies, 1 + count - first, temperature)
    for seat in range(auction.seats):
        standing.utilities[seat] *= replies[0]
        for index in range(first, count):
            standing.utilities[seat] += replies[1 + index - first] * raises[index].utilities[seat]


cdef inline void spread_chance(
    Chances* chances, const Standing* standing, const Standing* raises, int count, int place
) noexcept nogil:
    cdef float* chance = &chances.of[standing.sale.seat][standing.sale.bid]
    cdef int index, first = first_above(raises, count, standing.sale.bid)
    cdef Sale sale
    for index in range(first, count):
        sale = raises[index].sale
        chances.of[sale.seat][sale.bid] += chance[0] * standing.replies[place][1 + index - first]
    chance[0] *= standing.replies[place][0]
