"""Walking through one tower's options, each distinct result once, with no list of those seen."""

from libc.string cimport memcmp

from .cards cimport (
    ANY_VALUE, BRIDGES, SAND, SCRAP, TREE, card_of, fits_on, highest_bit, holds, with_card,
    without_bag, without_card,
)
from .position cimport RECOVERED
from .reach cimport most_placeable
from .tower cimport (
    SAND_POWER, SCRAP_POWER, TREE_POWER, add_card, can_shrink, fitting, freed_by_tearing,
    lift_top, tear_down, top_of,
)


cdef void begin_walk(
    Walk* walk, const Tower* tower, int suit, Bag display, int powers, Limits limits
) noexcept nogil:
    walk.before, walk.display, walk.limits = tower[0], display, limits
    walk.suit, walk.powers = suit, powers
    walk.way, walk.depth, walk.payments = -1, -1, 0


cdef const Option* next_option(Walk* walk) noexcept nogil:
    cdef Frame* frame
    while True:
        while walk.depth >= 0 and not walk.stack[walk.depth].untried:
            walk.depth -= 1
        if walk.depth >= 0:
            add_next_card(walk)
        elif not begin_next_way(walk):
            return next_payment(walk)
        frame = &walk.stack[walk.depth]
        frame.untried = next_cards(walk, frame)
        if frame.option.bid >= walk.limits.fewest[walk.way >= TORN] and is_new(walk, frame):
            return &frame.option


cdef inline bint goes_beneath(int suit, int powers) noexcept nogil:
    return suit == SAND and powers & SAND_POWER != 0


cdef inline Option untouched(const Walk* walk, int way) noexcept nogil:
    cdef Option option
    option.tower, option.leftover, option.way = walk.before, walk.display, way
    option.bid = option.paid = option.recovered = 0
    return option


cdef bint begin_next_way(Walk* walk) noexcept nogil:
    cdef Frame* frame = &walk.stack[0]
    walk.way += 1 if walk.way < 0 or goes_beneath(walk.suit, walk.powers) else TORN
    if walk.way >= (WAYS if walk.limits.may_tear and can_shrink(&walk.before) else TORN):
        walk.way = WAYS
        return False
    frame.option, frame.recovered = untouched(walk, walk.way), 0
    if walk.way >= TORN:
        tear_down(&frame.option.tower)
    walk.depth = 0
    return True


cdef uint32_t next_cards(const Walk* walk, const Frame* frame) noexcept nogil:
    """The cards that can be added to this option, in the form of `Frame.untried`."""
    cdef const Option* option = &frame.option
    cdef const Tower* tower = &option.tower
    cdef Values fit = fitting(tower, walk.way & BENEATH)
    cdef int spare = 0
    if walk.powers & SCRAP_POWER:
        spare = MAX_HEIGHT if walk.suit == SCRAP else walk.limits.spare - option.recovered
    if walk.limits.frugal and walk.way == TORN and walk.depth == 0:
        fit &= freed_by_tearing(&walk.before)
    if not fit or not can_reach_fewest(walk, option, spare):
        return 0
    # When a value is in both places, either order ends alike: keep the one with the display first.
    cdef Values placeable = option.leftover & fit & ~frame.recovered
    cdef Values recoverable = tower.rubble & fit if spare else 0
    if option.bid == walk.limits.most:
        placeable = 0
    if walk.suit == SCRAP and not option.bid:
        recoverable = 0
    if walk.suit == SCRAP and walk.limits.gapless and recoverable & ~BRIDGES:
        fit = ~fits_on(highest_bit(recoverable & ~BRIDGES))
        placeable, recoverable = placeable & fit, recoverable & fit
    return placeable | recoverable << 16


cdef inline bint can_reach_fewest(const Walk* walk, const Option* option, int spare) noexcept nogil:
    cdef int missing = walk.limits.fewest[walk.way >= TORN] - option.bid
    cdef bint beneath = walk.way & BENEATH
    cdef const Tower* tower = &option.tower
    if missing <= 0:
        return True
    cdef int end = tower.values[0] if beneath else top_of(tower)
    return missing <= most_placeable(end, beneath, option.leftover, tower.rubble, spare)


cdef inline void add_next_card(Walk* walk) noexcept nogil:
    cdef Frame* frame = &walk.stack[walk.depth]
    cdef int choice = highest_bit(frame.untried), value = choice & 15
    frame.untried ^= 1u << choice
    frame[1] = frame[0]
    frame += 1
    walk.depth += 1
    if choice < 16:
        frame.option.leftover = without_card(frame.option.leftover, value)
        frame.option.bid += 1
    else:
        frame.option.tower.rubble = without_card(frame.option.tower.rubble, value)
        frame.option.recovered += walk.suit != SCRAP
        frame.recovered |= 1u << value
    add_card(&frame.option.tower, value, walk.way & BENEATH)


cdef inline bint is_new(const Walk* walk, const Frame* frame) noexcept nogil:
    """Whether no earlier way ends like this option."""
    if walk.way == ON_TOP:
        return True
    cdef Bag taken = without_bag(walk.display, frame.option.leftover)
    cdef const Tower* after = &frame.option.tower
    return simplest_way(&walk.before, after, taken, walk.suit, walk.powers) == walk.way


cdef int simplest_way(
    const Tower* before, const Tower* after, Bag taken, int suit, int powers
) noexcept nogil:
    """The first way that leads to `after` with the display cards `taken`. One of them must."""
    cdef int way
    for way in range(WAYS - 1):
        if way & BENEATH and not goes_beneath(suit, powers):
            continue
        if leads_to(before, after, taken, suit, way):
            return way
    return TORN + BENEATH


cdef inline bint leads_to(
    const Tower* before, const Tower* after, Bag taken, int suit, int way
) noexcept nogil:
    cdef int kept = before.height - (way >= TORN), added = after.height - kept
    cdef int index, first_added = 0 if way & BENEATH else kept
    if added < 0 or memcmp(before.values, &after.values[added if way & BENEATH else 0], kept):
        return False
    if suit == SCRAP and added and not holds(taken, after.values[first_added]):
        return False
    for index in range(first_added, first_added + added):
        taken = without_card(taken, after.values[index])
    return not taken & ANY_VALUE


cdef const Option* next_payment(Walk* walk) noexcept nogil:
    """Paying 1, 2, ... tree cards, each without and with a tear-down."""
    cdef Option* option = &walk.stack[0].option
    cdef int paid, torn
    if walk.suit != TREE or not walk.powers & TREE_POWER or not can_shrink(&walk.before):
        return NULL
    while True:
        paid, torn = 1 + walk.payments // 2, walk.payments % 2
        if paid > walk.limits.most or paid + torn > walk.before.height:
            return NULL
        walk.payments += 1
        if paid >= walk.limits.fewest[torn] and torn <= walk.limits.may_tear:
            break
    option[0] = untouched(walk, TORN if torn else ON_TOP)
    option.bid = option.paid = paid
    for _ in range(paid):
        option.leftover = with_card(option.leftover, lift_top(&option.tower))
    if torn:
        tear_down(&option.tower)
    return option


cdef void add_to_move(
    Move* move, const Tower* before, Bag display, int suit, const Option* option
) noexcept nogil:
    """Write one tower's part of a build."""
    cdef int kept = before.height - option.paid - tears(option)
    cdef int index, value, added = option.tower.height - kept
    cdef Bag taken = 0 if option.paid else without_bag(display, option.leftover)
    move.bid += option.bid
    move.paid += option.paid
    move.beneath |= option.way & BENEATH
    if tears(option):
        move.torn = suit
    for index in range(added):
        value = option.tower.values[added - 1 - index if option.way & BENEATH else kept + index]
        move.cards[move.count] = card_of(suit, value) | (0 if holds(taken, value) else RECOVERED)
        move.count += 1
        taken = without_card(taken, value)
