# A position, and the course of a round: deal, bid, build, discard.
#
# Nothing here checks that a move is legal. `state.pyx` does so for moves that come from Python.

from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memcpy

from .cards cimport SUITS, Bag, count_cards, is_empty, joined
from .tower cimport Player


cdef enum:
    MAX_SEATS = 5
    DISPLAY_SIZE = 5
    MAX_ROUNDS = 44  # twice through 110 cards
    MAX_BID = 25  # twenty tree cards and the display
    MAX_ADDED = 27  # a build adds at most a whole scrap tower and five more cards
    RECOVERED = 128  # marks a card of a Move as coming from the rubble
    NO_SUIT = -1


cdef enum:
    STARTER_ROTATES = 1
    FULL_LAST_DISPLAY = 2


cdef enum Phase:
    DEALING, BIDDING, BUILDING, OVER


cdef struct Position:
    uint8_t seats, powers, cycle, starter
    uint8_t bids_made, high_bid, high_bidder
    uint8_t bids[<int>MAX_SEATS]  # in the order made
    uint32_t house  # the house rules in play; this wide so that no padding follows
    Bag draw[<int>SUITS]
    Bag discard[<int>SUITS]
    Bag display[<int>SUITS]
    Player players[<int>MAX_SEATS]  # last, so that a copy can stop at the seats in use


# Any action, in 32 bytes. The position's phase says which kind it is.
cdef struct Move:
    uint8_t bid  # a bid: its amount; a build: the amount that it meets
    uint8_t paid  # a build: how many tree cards it pays
    int8_t torn  # a build: the suit that it tears down, or NO_SUIT
    uint8_t beneath  # a build: whether its sand cards go beneath
    uint8_t count
    uint8_t cards[<int>MAX_ADDED]  # a deal: its cards; a build: those added, each tower's in order


cdef void set_up(Position* position, int seats, int powers) noexcept nogil
cdef void play(Position* position, const Move* move) noexcept nogil
cdef void play_deal(Position* position, const Move* deal) noexcept nogil
cdef void play_bid(Position* position, int amount) noexcept nogil
cdef void play_build(Position* position, int seat, const Move* build) noexcept nogil


cdef inline void copy_position(Position* copy, const Position* position) noexcept nogil:
    memcpy(copy, position, sizeof(Position) - (MAX_SEATS - position.seats) * sizeof(Player))


cdef inline const Bag* next_pile(const Position* position) noexcept nogil:
    """The pile that the next deal comes from: the discards, if it begins with the reshuffle."""
    if position.cycle == 1 and is_empty(position.draw):
        return position.discard
    return position.draw


cdef inline int cards_drawn(const Position* position) noexcept nogil:
    """How many cards the next deal takes from its pile."""
    return min(<int>DISPLAY_SIZE, count_cards(next_pile(position)))


cdef inline int cards_filled(const Position* position) noexcept nogil:
    """How many discards join them, by the house rule for a short last display."""
    if not position.house & FULL_LAST_DISPLAY or position.cycle == 1:
        return 0
    return min(DISPLAY_SIZE - cards_drawn(position), count_cards(position.discard))


cdef inline bint has_one_deal(const Position* position) noexcept nogil:
    return count_cards(next_pile(position)) <= DISPLAY_SIZE and not cards_filled(position)


cdef inline Phase phase_of(const Position* position) noexcept nogil:
    if is_empty(position.display):
        return OVER if is_empty(next_pile(position)) else DEALING
    return BIDDING if position.bids_made < position.seats else BUILDING


cdef inline int seat_after(const Position* position, int seat, int places) noexcept nogil:
    """The seat `places` (at most one lap) further clockwise."""
    return seat + places - (position.seats if seat + places >= position.seats else 0)


cdef inline int to_move(const Position* position) noexcept nogil:
    """The seat that bids or builds next."""
    if position.bids_made < position.seats:
        return seat_after(position, position.starter, position.bids_made)
    return position.high_bidder


cdef inline void end_round(Position* position) noexcept nogil:
    """Discard what is left of the display, and forget the bids."""
    cdef int index
    for index in range(SUITS):
        position.discard[index] = joined(position.discard[index], position.display[index])
        position.display[index] = 0
    for index in range(MAX_SEATS):
        position.bids[index] = 0
    position.bids_made = position.high_bid = position.high_bidder = 0


cdef inline void move_starter(Position* position, int winner) noexcept nogil:
    cdef bint rotates = position.house & STARTER_ROTATES
    position.starter = seat_after(position, position.starter if rotates else winner, 1)


cdef inline void end_build(Position* position, int winner) noexcept nogil:
    move_starter(position, winner)
    end_round(position)
