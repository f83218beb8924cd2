"""Each player bids once, so the last bidder's choice is plain, and each earlier one foresees it."""

from libc.string cimport memset

from .._rules.cards cimport lowest_bit


cdef void open_auction(Auction* auction, const Position* position) noexcept nogil:
    """Forget the last auction. The caller fills in `bids` and `utilities`."""
    auction.seats, auction.starter = position.seats, position.starter
    memset(auction.bids, 0, sizeof(auction.bids))
    memset(auction.known, 0, sizeof(auction.known))


cdef Sale ending(Auction* auction, int bids_made, Sale standing) noexcept nogil:
    """How the auction ends from here, if everyone bids their best."""
    if bids_made == auction.seats:
        return standing
    cdef Sale* result = &auction.endings[bids_made][standing.seat][standing.bid]
    if not auction.known[bids_made][standing.seat] >> standing.bid & 1:
        auction.known[bids_made][standing.seat] |= 1u << standing.bid
        result[0] = ending_after(
            auction, bids_made, standing, best_bid(auction, bids_made, standing)
        )
    return result[0]


cdef Sale ending_after(Auction* auction, int bids_made, Sale standing, int bid) noexcept nogil:
    """How the auction ends if the next player bids `bid`."""
    cdef int seat = (auction.starter + bids_made) % auction.seats
    return ending(auction, bids_made + 1, Sale(seat, bid) if bid else standing)


cdef int best_bid(Auction* auction, int bids_made, Sale standing) noexcept nogil:
    """The next player's best bid; the lowest, if several are as good."""
    cdef int bid, best = 0, seat = (auction.starter + bids_made) % auction.seats
    cdef Sale sale = ending(auction, bids_made + 1, standing)
    cdef double most = auction.utilities[sale.seat][sale.bid][seat]
    cdef uint32_t raises = raises_of(auction, seat, standing.bid)
    while raises:
        bid = lowest_bit(raises)
        raises &= raises - 1
        sale = ending(auction, bids_made + 1, Sale(seat, bid))
        if auction.utilities[sale.seat][sale.bid][seat] > most:
            most, best = auction.utilities[sale.seat][sale.bid][seat], bid
    return best
