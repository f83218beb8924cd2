"""Putting one option for each tower together into builds."""

from libc.string cimport memset

from .cards cimport SCRAP, TREE, Bag, count_bits, without_bag
from .options cimport (
    ON_TOP, TORN, Limits, add_to_move, begin_walk, next_option, simplest_way, tears,
)
from .position cimport DISPLAY_SIZE, NO_SUIT
from .reach cimport measure_reach, suit_at
from .tower cimport SCRAP_POWER, Tower
from .turn cimport begin_turn


cdef void begin_listing(Lister* lister, const Position* position) noexcept nogil:
    """Get ready to list the builds of the auction's winner. `position` must outlive this."""
    cdef Turn turn
    begin_turn(&turn, position, position.high_bidder, position.high_bid)
    measure_reach(&lister.reach, &turn, DISPLAY_SIZE)
    lister.position = position
    lister.level = 0
    lister.allowances[0] = Allowance(owed=position.high_bid, spare=0, may_tear=True)
    begin_level(lister)


cdef bint next_build(Lister* lister, Move* build) noexcept nogil:
    """Write the next build, if there is one. The walks never enter a dead end."""
    cdef const Option* option
    cdef Allowance rest
    while lister.level >= 0:
        option = next_option(&lister.walks[lister.level])
        if option == NULL:
            lister.level -= 1
            continue
        rest = allowance_after(lister, option.bid, tears(option), option.recovered)
        if not can_be_met(lister, rest):
            continue
        lister.chosen[suit_at(lister.level)] = option
        if lister.level == SUITS - 1:
            build_from_options(build, lister.position, lister.position.high_bidder, lister.chosen)
            return True
        lister.level += 1
        lister.allowances[lister.level] = rest
        begin_level(lister)
    return False


cdef Allowance allowance_after(
    const Lister* lister, int share, bint torn, int recovered
) noexcept nogil:
    cdef Allowance rest = lister.allowances[lister.level]
    rest.owed -= share
    rest.may_tear &= not torn
    rest.spare -= recovered
    if suit_at(lister.level) == SCRAP and lister.position.powers & SCRAP_POWER:
        rest.spare = min(share, <int>DISPLAY_SIZE)
    return rest


cdef inline bint can_be_met(const Lister* lister, Allowance rest) noexcept nogil:
    return rest.owed <= lister.reach.most[lister.level + 1][rest.may_tear][rest.spare]


cdef void begin_level(Lister* lister) noexcept nogil:
    cdef Allowance allowance = lister.allowances[lister.level]
    cdef const Position* position = lister.position
    cdef int torn, share, suit = suit_at(lister.level)
    cdef Limits limits
    limits.most, limits.spare = allowance.owed, allowance.spare
    limits.may_tear, limits.gapless, limits.frugal = allowance.may_tear, False, False
    for torn in range(2):
        share = 0
        while not can_be_met(lister, allowance_after(lister, share, torn, 0)):
            share += 1
        limits.fewest[torn] = share
    begin_walk(
        &lister.walks[lister.level], &position.players[position.high_bidder].towers[suit], suit,
        position.display[suit], position.powers, limits,
    )


cdef inline void begin_build(Move* build) noexcept nogil:
    memset(build, 0, sizeof(Move))
    build.torn = NO_SUIT


cdef void build_from_options(
    Move* build, const Position* position, int seat, const Option** options
) noexcept nogil:
    cdef const Tower* towers = position.players[seat].towers
    cdef int suit
    begin_build(build)
    for suit in range(SUITS):
        add_to_move(build, &towers[suit], position.display[suit], suit, options[suit])


cdef void build_from_turn(
    Move* build, const Position* position, int seat, const Turn* turn
) noexcept nogil:
    """The listed build that ends like this finished turn."""
    cdef const Tower* before
    cdef Option option
    cdef Bag display, taken
    cdef int suit
    begin_build(build)
    for suit in range(SUITS):
        before, display = &position.players[seat].towers[suit], position.display[suit]
        option.tower, option.leftover = turn.player.towers[suit], turn.display[suit]
        option.bid = 0
        option.paid = count_bits(turn.payment) if suit == TREE else 0
        if option.paid:
            option.way = TORN if turn.torn == TREE else ON_TOP
        else:
            taken = without_bag(display, option.leftover)
            option.way = simplest_way(before, &option.tower, taken, suit, turn.powers)
        add_to_move(build, before, display, suit, &option)
    build.bid = position.high_bid
