"""The compact observation, which shows what fits where.

A tower's *room* is the number of cards to come that fit it. Every figure is a count that follows
from the rules, divided by a constant that brings it near 1. None is an opinion of what is good.
"""

from .._rules.cards cimport (
    CANDY, SAND, SCARY, SUITS, Values, count_among, count_cards, fits_beneath, fits_on, joined,
    lowest_bit, without_card,
)
from .._rules.position cimport (
    BIDDING, BUILDING, DISPLAY_SIZE, MAX_SEATS, Position, phase_of, seat_after, to_move,
)
from .._rules.reach cimport capacity
from .._rules.tower cimport (
    PAIRS_POWER, SAND_POWER, Player, Tower, can_shrink, fitting, is_capped, lift_top, score, top_of,
)
from .._rules.turn cimport Turn, addable, begin_turn, may_add, may_tear


cdef enum:
    CANNOT = 1000  # the cost of what the rules do not allow


# room_lost[tears][cards]: the least room that it costs to take so many cards from the display,
# without or with a tear-down. It is negative where room is gained.
cdef struct Costs:
    int room_lost[2][DISPLAY_SIZE + 1]


cdef struct Outlook:
    const Bag* draw
    Bag later[<int>SUITS]  # what the reshuffle brings back, if nobody takes it
    Bag coming[<int>SUITS]  # both
    int powers


cdef float* write_compact(
    float* row, const Situation* situation, const Bag* draw, const Bag* discard, const Bag* display,
    int observer,
) noexcept nogil:
    cdef const Position* position = &situation.position
    cdef float* players = row + position.seats * SUITS * TOWER_FEATURES
    cdef float* offers = players + position.seats * PLAYER_FEATURES
    cdef Turn turns[<int>MAX_SEATS]
    cdef Outlook outlook
    cdef Costs costs, all_costs
    cdef int place, seat, suit
    outlook.draw, outlook.powers = draw, position.powers
    for suit in range(SUITS):
        outlook.later[suit] = joined(discard[suit], display[suit]) if position.cycle == 1 else 0
        outlook.coming[suit] = joined(draw[suit], outlook.later[suit])
    for seat in range(position.seats):
        imagine_turn(&turns[seat], situation, seat)
    for place in range(position.seats):
        seat = seat_after(position, observer, place)
        clear_costs(&all_costs)
        for suit in range(SUITS):
            clear_costs(&costs)
            if turns[seat].display[suit]:
                tower_costs(&costs, &turns[seat], suit, &outlook)
                add_costs(&all_costs, &costs)
            write_tower(row, &turns[seat], suit, &outlook, &costs)
            row += TOWER_FEATURES
        write_player(players, position, turns, seat, &outlook)
        if turns[seat].owed:
            write_offers(offers, &turns[seat], &all_costs)
        players, offers = players + PLAYER_FEATURES, offers + OFFER_FEATURES
    write_game(offers, situation, count_cards(draw), count_cards(outlook.later))
    return offers + GAME_FEATURES


cdef void imagine_turn(Turn* turn, const Situation* situation, int seat) noexcept nogil:
    """The seat's build, were it to win with the lowest bid that it can still make or has made.

    One who can take no more cards in this round owes nothing, and is offered nothing.
    """
    cdef const Position* position = &situation.position
    cdef int suit, bid = 0
    if phase_of(position) == BIDDING and not has_bid(position, seat):
        bid = position.high_bid + 1
    elif seat == position.high_bidder:
        bid = position.high_bid
    begin_turn(turn, position, seat, bid)
    if phase_of(position) == BUILDING and seat == position.high_bidder:
        turn[0] = situation.turn
    if not turn.owed:
        for suit in range(SUITS):
            turn.display[suit] = 0


cdef inline bint has_bid(const Position* position, int seat) noexcept nogil:
    return (seat - position.starter + position.seats) % position.seats < position.bids_made


cdef void write_tower(
    float* part, const Turn* turn, int suit, const Outlook* outlook, const Costs* costs
) noexcept nogil:
    cdef const Tower* tower = &turn.player.towers[suit]
    cdef Tower torn = tower[0]
    cdef Values fit = fitting(tower, False)
    cdef Values offered = turn.display[suit] & addable(turn, suit, False)
    cdef int other, tallest = 0
    if can_shrink(&torn):
        lift_top(&torn)
    for other in range(SUITS):
        tallest = max(tallest, <int>turn.player.towers[other].height)
    put(&part, tower.height, 8)
    put(&part, tower.height == 0, 1)
    put(&part, is_capped(tower), 1)
    put(&part, tallest - tower.height, 8)
    put(&part, top_of(tower), 16)
    put(&part, count_among(outlook.draw[suit], fit), 8)
    put(&part, count_among(outlook.later[suit], fit), 8)
    put(&part, count_among(outlook.coming[suit], fitting(&torn, False) & ~fit), 8)
    put(&part, (fit & outlook.draw[suit] & 1) * (tower.height + 1), 8)  # a 0 is to come
    put(&part, (fit & outlook.later[suit] & 1) * (tower.height + 1), 8)
    put(&part, count_among(tower.rubble, fit), 1)
    put(&part, (offered & 1) * (tower.height + 1), 8)  # a 0 is offered
    put_cost(&part, costs.room_lost[0][1])
    put_cost(&part, costs.room_lost[0][2])
    put_cost(&part, costs.room_lost[1][1])


cdef void write_player(
    float* part, const Position* position, const Turn* turns, int seat, const Outlook* outlook
) noexcept nogil:
    cdef const Player* player = &turns[seat].player
    cdef Bag rubble[<int>SUITS]
    cdef int suit, rival, points = score(player, position.powers), best_rival = -CANNOT
    cdef int pairs_offered = 0
    cdef Values pairing
    for rival in range(position.seats):
        if rival != seat:
            best_rival = max(best_rival, score(&turns[rival].player, position.powers))
    for suit in range(SUITS):
        rubble[suit] = player.towers[suit].rubble
    put(&part, points, 32)
    put(&part, points - best_rival, 16)
    put(&part, count_cards(rubble), 4)
    put(&part, room_beneath(&player.towers[<int>SAND], SAND, outlook), 8)
    for suit in range(CANDY, SCARY + 1):
        pairing = player.towers[CANDY + SCARY - suit].cards & ~player.towers[suit].cards
        pairing &= fitting(&player.towers[suit], False) if position.powers & PAIRS_POWER else 0
        put(&part, count_among(outlook.coming[suit], pairing), 2)
        pairs_offered += count_among(turns[seat].display[suit], pairing)
    put(&part, pairs_offered, 1)
    put(&part, capacity(&turns[seat]) if turns[seat].owed else 0, 8)
    put(&part, seat == position.starter, 1)
    put(&part, seat == to_move(position), 1)
    put(&part, has_bid(position, seat), 1)
    put(&part, position.high_bid and seat == position.high_bidder, 1)


cdef void write_offers(float* part, const Turn* turn, const Costs* costs) noexcept nogil:
    cdef int tears, cards
    for tears in range(2):
        put_cost(&part, costs.room_lost[tears][turn.owed] if turn.owed <= DISPLAY_SIZE else CANNOT)
        for cards in range(1, DISPLAY_SIZE + 1):
            put_cost(&part, costs.room_lost[tears][cards])


cdef void write_game(float* part, const Situation* situation, int draw, int later) noexcept nogil:
    cdef const Position* position = &situation.position
    cdef int index, owed = situation.turn.owed if phase_of(position) == BUILDING else 0
    for index in range(4):
        put(&part, <int>phase_of(position) == index, 1)
    put(&part, position.cycle == 2, 1)
    put(&part, draw, 40)
    put(&part, later, 40)
    put(&part, DISPLAY_SIZE, DISPLAY_SIZE + draw + later)  # it nears 1 as the game ends
    put(&part, draw <= DISPLAY_SIZE, 1)
    for index in range(DISPLAY_SIZE):
        put(&part, position.high_bid > index, 1)
    put(&part, max(0, position.high_bid - DISPLAY_SIZE), 4)
    for index in range(DISPLAY_SIZE):
        put(&part, owed > index, 1)
    put(&part, max(0, owed - DISPLAY_SIZE), 4)
    for index in range(4):
        put(&part, position.powers >> index & 1, 1)
    for index in range(2):
        put(&part, position.house >> index & 1, 1)


cdef inline void put(float** part, float count, float unit) noexcept nogil:
    part[0][0] = max(<float>-LIMIT, min(count / unit, <float>LIMIT))
    part[0] += 1


cdef inline void put_cost(float** part, int room_lost) noexcept nogil:
    """Two figures: whether it can be done, and what it costs."""
    put(part, room_lost < CANNOT, 1)
    put(part, room_lost if room_lost < CANNOT else 0, 12)


# What it costs to take cards. Paying and recovering are left out.

cdef inline int room_beneath(const Tower* tower, int suit, const Outlook* outlook) noexcept nogil:
    if suit != SAND or not outlook.powers & SAND_POWER:
        return 0
    return count_among(outlook.coming[suit], fitting(tower, True))


cdef inline void clear_costs(Costs* costs) noexcept nogil:
    cdef int cards
    for cards in range(DISPLAY_SIZE + 1):
        costs.room_lost[0][cards] = costs.room_lost[1][cards] = CANNOT
    costs.room_lost[0][0] = 0


cdef void tower_costs(
    Costs* costs, const Turn* turn, int suit, const Outlook* outlook
) noexcept nogil:
    cdef Tower tower = turn.player.towers[suit]
    cdef Bag coming = outlook.coming[suit], display = turn.display[suit]
    cdef int tears, above, below = room_beneath(&tower, suit, outlook)
    cdef int room = count_among(coming, fitting(&tower, False)) + below
    for tears in range(1 + (may_tear(turn) and can_shrink(&tower))):
        if tears:
            lift_top(&tower)
        above = count_among(coming, fitting(&tower, False))
        if may_add(turn, suit, False):
            try_cards(costs.room_lost[tears], top_of(&tower), False, display, coming, room - below)
        if may_add(turn, suit, True) and can_shrink(&tower):
            try_cards(costs.room_lost[tears], tower.values[0], True, display, coming, room - above)


cdef void try_cards(
    int* room_lost, int end, bint beneath, Bag display, Bag coming, int room
) noexcept nogil:
    """Add display cards at one end of a tower, in every order. `room` is what that end had."""
    cdef Values values = display & (fits_beneath(end) if beneath else fits_on(end))
    cdef int value, left
    while values:
        value = lowest_bit(values)
        left = count_among(coming, fits_beneath(value) if beneath else fits_on(value))
        room_lost[1] = min(room_lost[1], room - left)
        try_cards(room_lost + 1, value, beneath, without_card(display, value), coming, room)
        values &= values - 1


cdef void add_costs(Costs* total, const Costs* tower) noexcept nogil:
    """Share the cards and the one tear-down between another tower and those before it."""
    cdef Costs before = total[0]
    cdef int tears, cards, other_tears, others, cost
    for tears in range(2):
        for cards in range(1, DISPLAY_SIZE + 1):
            if tower.room_lost[tears][cards] == CANNOT:
                break
            for other_tears in range(2 - tears):
                for others in range(DISPLAY_SIZE + 1 - cards):
                    if before.room_lost[other_tears][others] < CANNOT:
                        cost = before.room_lost[other_tears][others] + tower.room_lost[tears][cards]
                        lower_to(&total.room_lost[tears + other_tears][cards + others], cost)


cdef inline void lower_to(int* least, int cost) noexcept nogil:
    least[0] = min(least[0], cost)
