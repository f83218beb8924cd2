"""The textbook evaluator: play the game to its end at random, and see who won.

Listing every build to pick one is slow. But any of the cards that fit on a tower can go on it
together, highest first. So each bidder picks some of those at random and bids their number, and
only the winner's build is carried out. That is a second copy of the build rules, kept for speed:
`tests/engine/test_rollouts.py` holds it to the first.
"""

cimport cython
from libc.stdint cimport uint64_t

from .._rules.cards cimport (
    ANY_VALUE, CANDY, SAND, SCARY, SCRAP, SUITS, TREE, Values, count_bits, count_bits_64,
    highest_bit, highest_bit_64, is_empty, lowest_bit, suit_of, value_of, with_card, without_card,
)
from .._rules.chance cimport (
    Deck, draw_deal, finish_at_random, random_bits, scrambled, shuffle_afresh,
)
from .._rules.position cimport (
    MAX_SEATS, OVER, Move, copy_position, end_build, end_round, phase_of, play_deal, seat_after,
)
from .._rules.tower cimport (
    SAND_POWER, SCRAP_POWER, TREE_POWER, Tower, add_card, can_shrink, fitting, lift_top, tear_down,
)
from .._rules.turn cimport Turn, begin_turn, end_turn
from .heuristic cimport Heuristic
from .value cimport Value, final_value, move_towards


# A set of cards. Sand is apart, as it may go beneath, and the other four suits just fill a word.
cdef struct Cards:
    uint64_t others  # bit n is the card n
    Values sand, sand_beneath


# What a build starts with: a suit, to tear down its top card, or one of these.
cdef enum:
    PAY_ONE = SUITS
    NOTHING


cdef struct Sketch:
    int start
    Cards taken


@cython.final
cdef class Rollouts(Heuristic):
    """Values a position by the mean result of so many random games."""

    cdef int playouts

    def __cinit__(self, int playouts=1):
        self.playouts = playouts

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        cdef Value result
        cdef int played
        playout(position, &self.random, value)
        for played in range(2, self.playouts + 1):
            playout(position, &self.random, &result)
            move_towards(value, &result, <float>1 / played)
        return 0


cdef void playout(const Position* position, Random* random, Value* result) noexcept nogil:
    cdef Position game
    cdef Cards fits[<int>MAX_SEATS]
    cdef Deck deck
    cdef Move deal
    copy_position(&game, position)
    finish_round(&game, random)
    find_fits(fits, &game)
    while phase_of(&game) != OVER:
        shuffle_afresh(&deck, &game, random)
        while deck.dealt < deck.size:
            draw_deal(&deck, &game, &deal)
            play_deal(&game, &deal)
            bid_and_build(&game, fits, random)
    final_value(result, &game)


cdef void finish_round(Position* position, Random* random) noexcept nogil:
    cdef Cards fits[<int>MAX_SEATS]
    cdef Turn turn
    if is_empty(position.display):
        return
    find_fits(fits, position)
    bid_and_build(position, fits, random)
    if position.high_bid:  # nobody beat a bid from before the rollout
        begin_turn(&turn, position, position.high_bidder, position.high_bid)
        finish_at_random(&turn, random)
        end_turn(position, position.high_bidder, &turn)


cdef inline void bid_and_build(Position* position, Cards* fits, Random* random) noexcept nogil:
    """`fits` has the cards that fit on each seat's towers, and is kept up to date."""
    cdef Sketch sketches[<int>MAX_SEATS]
    cdef Cards display = Cards(0, position.display[<int>SAND] & ANY_VALUE, 0)
    cdef int suit, place, seat, bid, winner = 0, high_bid = position.high_bid
    for suit in range(SAND):
        display.others |= as_cards(position.display[suit] & ANY_VALUE, suit)
    for place in range(position.bids_made, position.seats):
        seat = seat_after(position, position.starter, place)
        bid = sketch_build(&sketches[seat], position, seat, display, fits[seat], random)
        winner += (seat - winner) * (bid > high_bid)  # a branch here could not be predicted
        high_bid = max(high_bid, bid)
    if high_bid > position.high_bid:
        carry_out(position, winner, &sketches[winner])
        fits[winner] = cards_that_fit(position.players[winner].towers, position.powers)
        end_build(position, winner)
    elif not high_bid:
        end_round(position)


cdef inline int sketch_build(
    Sketch* sketch, const Position* position, int seat, Cards display, Cards fit, Random* random
) noexcept nogil:
    """Choose a random legal build, and return the bid that it meets."""
    cdef const Tower* towers = position.players[seat].towers
    cdef uint64_t dice = random_bits(random)
    cdef int suit, whim = dice >> 59  # 0 to 31
    sketch.start = NOTHING
    if whim < SUITS + 2:
        suit = whim if whim < SUITS else TREE
        if can_shrink(&towers[suit]) and (whim < SUITS or position.powers & TREE_POWER):
            sketch.start = min(whim, <int>PAY_ONE)
            fit = fit_after(sketch.start, towers[suit], fit)

    # Each card that fits is taken three times in four.
    cdef uint64_t coins = scrambled(dice)
    cdef Values sand = display.sand & (dice | dice >> 16)
    sketch.taken.others = display.others & fit.others & (coins | dice << 32 | dice >> 32)
    sketch.taken.sand = sand & fit.sand
    sketch.taken.sand_beneath = sand & fit.sand_beneath & -(sketch.taken.sand == 0)
    return (
        (sketch.start == PAY_ONE) + count_bits_64(sketch.taken.others)
        + count_bits(sketch.taken.sand | sketch.taken.sand_beneath)
    )


cdef inline Cards fit_after(int start, Tower tower, Cards fit) noexcept nogil:
    """What fits once the tower's top card is paid or torn down."""
    if start == PAY_ONE:
        fit.others &= ~as_cards(ANY_VALUE, TREE)
        return fit
    lift_top(&tower)
    if start == SAND:
        return Cards(fit.others, fitting(&tower, False), 0)
    fit.others = fit.others & ~as_cards(ANY_VALUE, start) | as_cards(fitting(&tower, False), start)
    return fit


cdef inline void carry_out(Position* position, int seat, const Sketch* sketch) noexcept nogil:
    cdef Tower* towers = position.players[seat].towers
    cdef Cards left = sketch.taken
    cdef int card, value
    if sketch.start == PAY_ONE:
        value = lift_top(&towers[<int>TREE])
        position.discard[<int>TREE] = with_card(position.discard[<int>TREE], value)
    elif sketch.start != NOTHING:
        tear_down(&towers[sketch.start])
    while left.sand:
        value = highest_bit(left.sand)
        left.sand ^= 1u << value
        take(position, towers, SAND, value, False)
    while left.sand_beneath:
        take(position, towers, SAND, lowest_bit(left.sand_beneath), True)
        left.sand_beneath &= left.sand_beneath - 1
    while left.others:
        card = highest_bit_64(left.others)
        left.others ^= 1ULL << card
        take(position, towers, suit_of(card), value_of(card), False)
    # Towers can be built in any order, so say that a scrap card came last.
    if position.powers & SCRAP_POWER and sketch.taken.others >> 16 * SCRAP:
        while recover(&towers[<int>SCRAP]):
            pass
        if not recover(&towers[<int>CANDY]):
            recover(&towers[<int>SCARY])


cdef inline void take(
    Position* position, Tower* towers, int suit, int value, bint beneath
) noexcept nogil:
    position.display[suit] = without_card(position.display[suit], value)
    add_card(&towers[suit], value, beneath)


cdef inline bint recover(Tower* tower) noexcept nogil:
    """Put the highest of its rubble that fits back on a tower, if any does."""
    cdef Values values = tower.rubble & fitting(tower, False)
    if values:
        tower.rubble = without_card(tower.rubble, highest_bit(values))
        add_card(tower, highest_bit(values), False)
    return values != 0


cdef inline void find_fits(Cards* fits, const Position* position) noexcept nogil:
    cdef int seat
    for seat in range(position.seats):
        fits[seat] = cards_that_fit(position.players[seat].towers, position.powers)


cdef inline Cards cards_that_fit(const Tower* towers, int powers) noexcept nogil:
    cdef Cards fit = Cards(0, fitting(&towers[<int>SAND], False), 0)
    cdef int suit
    if powers & SAND_POWER:
        fit.sand_beneath = fitting(&towers[<int>SAND], True)
    for suit in range(SAND):
        fit.others |= as_cards(fitting(&towers[suit], False), suit)
    return fit


cdef inline uint64_t as_cards(Values values, int suit) noexcept nogil:
    return <uint64_t>values << 16 * suit
