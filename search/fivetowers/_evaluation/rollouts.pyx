"""The textbook evaluator: play the game to its end at random, and see who won.

Listing every build to pick one is slow. But any of the cards that fit on a tower can go on it
together, highest first. So each bidder picks some of those at random and bids their number, and
only the winner's build is carried out. That is a second copy of the build rules, kept for speed:
`tests/engine/test_rollouts.py` holds it to the first.
"""

cimport cython
from libc.stdint cimport uint64_t

from .._rules.cards cimport (
    ANY_VALUE, CANDY, GROUND, SAND, SCARY, SCRAP, SUITS, TREE, Bag, Values, count_bits,
    count_bits_64, fits_beneath, fits_on, highest_bit, highest_bit_64, is_empty, joined, lowest_bit,
    suit_of, value_of, with_card, without_card,
)
from .._rules.chance cimport (
    Deck, draw_deal, finish_at_random, random_bits, scrambled, shuffle_afresh,
)
from .._rules.position cimport (
    DISPLAY_SIZE, MAX_SEATS, OVER, Move, copy_position, end_round, move_starter, phase_of,
    play_deal, seat_after,
)
from .._rules.tower cimport (
    SAND_POWER, SCRAP_POWER, TREE_POWER, Tower, add_card, can_shrink, fitting, is_capped, lift_top,
    tear_down,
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


cdef Values FITS_ON[GROUND + 1]
cdef Values FITS_BENEATH[<int>GROUND]
FITS_ON[:] = [fits_on(top) for top in range(<int>GROUND + 1)]
FITS_BENEATH[:] = [fits_beneath(bottom) for bottom in range(<int>GROUND)]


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
    copy_position(&game, position)
    finish_round(&game, random)
    find_fits(fits, &game)
    while phase_of(&game) != OVER:
        shuffle_afresh(&deck, &game, random)
        play_whole_deals(&game, &deck, fits, random)
        if deck.dealt < deck.size:
            play_short_deal(&game, &deck, fits, random)
    final_value(result, &game)


cdef inline void play_whole_deals(
    Position* game, Deck* deck, Cards* fits, Random* random
) noexcept nogil:
    """The deck has the order, so its cards can all be discarded at once, and built from there."""
    cdef int suit, index, card, end = deck.size - deck.size % DISPLAY_SIZE
    cdef uint64_t bit, is_sand  # a mask
    cdef Cards display
    if is_empty(game.draw):
        game.cycle = 2
    for suit in range(SUITS):
        game.discard[suit], game.draw[suit] = joined(game.discard[suit], game.draw[suit]), 0
    for index in range(end, deck.size):
        suit, card = suit_of(deck.cards[index]), deck.cards[index]
        game.discard[suit] = without_card(game.discard[suit], value_of(card))
        game.draw[suit] = with_card(game.draw[suit], value_of(card))
    while deck.dealt < end:
        display = Cards(0, 0, 0)
        for index in range(DISPLAY_SIZE):
            card = deck.cards[deck.dealt + index]
            bit, is_sand = 1ULL << (card & 63), -<uint64_t>(card >> 6)
            display.others |= bit & ~is_sand
            display.sand |= bit & is_sand
        deck.dealt += DISPLAY_SIZE
        bid_and_build(game, display, game.discard, fits, random)


cdef inline void play_short_deal(
    Position* game, Deck* deck, Cards* fits, Random* random
) noexcept nogil:
    cdef Move deal
    draw_deal(deck, game, &deal)
    play_deal(game, &deal)
    bid_and_build(game, displayed(game), game.display, fits, random)
    end_round(game)


cdef void finish_round(Position* position, Random* random) noexcept nogil:
    cdef Cards fits[<int>MAX_SEATS]
    cdef Turn turn
    if is_empty(position.display):
        return
    find_fits(fits, position)
    cdef bint is_sold = bid_and_build(position, displayed(position), position.display, fits, random)
    if is_sold or not position.high_bid:
        end_round(position)
    else:  # nobody beat a bid from before the rollout
        begin_turn(&turn, position, position.high_bidder, position.high_bid)
        finish_at_random(&turn, random)
        end_turn(position, position.high_bidder, &turn)


cdef inline Cards displayed(const Position* position) noexcept nogil:
    cdef Cards display = Cards(0, position.display[<int>SAND] & ANY_VALUE, 0)
    cdef int suit
    for suit in range(SAND):
        display.others |= as_cards(position.display[suit] & ANY_VALUE, suit)
    return display


cdef inline bint bid_and_build(
    Position* position, Cards display, Bag* pile, Cards* fits, Random* random
) noexcept nogil:
    """Say whether someone made a new highest bid, and has built it with cards from `pile`.

    `fits` has the cards that fit on each seat's towers, and is kept up to date.
    """
    cdef Sketch sketches[<int>MAX_SEATS]
    cdef int place, seat, bid, winner = 0, high_bid = position.high_bid
    for place in range(position.bids_made, position.seats):
        seat = seat_after(position, position.starter, place)
        bid = sketch_build(&sketches[seat], position, seat, display, fits[seat], random)
        winner += (seat - winner) * (bid > high_bid)  # a branch here could not be predicted
        high_bid = max(high_bid, bid)
    if high_bid == position.high_bid:
        return False
    carry_out(position, pile, winner, &sketches[winner], &fits[winner])
    move_starter(position, winner)
    return True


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
            fit = fit_after(sketch.start, &towers[suit], fit)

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


cdef inline Cards fit_after(int start, const Tower* tower, Cards fit) noexcept nogil:
    """What fits once the tower's top card is paid or torn down."""
    if start == PAY_ONE:
        fit.others &= ~as_cards(ANY_VALUE, TREE)
        return fit
    cdef Values room = FITS_ON[tower.values[tower.height - 2] if tower.height > 1 else GROUND]
    if start == SAND:
        return Cards(fit.others, room, 0)
    fit.others = fit.others & ~as_cards(ANY_VALUE, start) | as_cards(room, start)
    return fit


cdef inline void carry_out(
    Position* position, Bag* pile, int seat, const Sketch* sketch, Cards* fit
) noexcept nogil:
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
        take(pile, towers, SAND, value, False)
    while left.sand_beneath:
        take(pile, towers, SAND, lowest_bit(left.sand_beneath), True)
        left.sand_beneath &= left.sand_beneath - 1
    while left.others:
        card = highest_bit_64(left.others)
        left.others ^= 1ULL << card
        take(pile, towers, suit_of(card), value_of(card), False)
    # Towers can be built in any order, so say that a scrap card came last.
    fit[0] = cards_that_fit(towers, position.powers)
    cdef uint64_t rubble = (
        as_cards(towers[<int>SCRAP].rubble & ANY_VALUE, SCRAP)
        | as_cards(towers[<int>SCARY].rubble & ANY_VALUE, SCARY)
        | as_cards(towers[<int>CANDY].rubble & ANY_VALUE, CANDY)
    )
    cdef bint may_recover = (position.powers & SCRAP_POWER != 0) & (rubble & fit.others != 0)
    if may_recover & (sketch.taken.others >> 16 * SCRAP != 0):  # one branch, and seldom taken
        while recover(&towers[<int>SCRAP]):
            pass
        if not recover(&towers[<int>CANDY]):
            recover(&towers[<int>SCARY])
        fit[0] = cards_that_fit(towers, position.powers)


cdef inline void take(Bag* pile, Tower* towers, int suit, int value, bint beneath) noexcept nogil:
    pile[suit] = without_card(pile[suit], value)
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
    cdef const Tower* sand = &towers[<int>SAND]
    cdef Cards fit = Cards(0, room_on(sand), 0)
    cdef int suit
    cdef bint slides = (powers & SAND_POWER != 0) & (sand.height > 0) & (not is_capped(sand))
    fit.sand_beneath = FITS_BENEATH[sand.values[0]] & -<Values>slides
    for suit in range(SAND):
        fit.others |= as_cards(room_on(&towers[suit]), suit)
    return fit


cdef inline Values room_on(const Tower* tower) noexcept nogil:
    """As `fitting`, without a branch. An empty tower's cards are all zero."""
    cdef bint bare = tower.height == 0
    return FITS_ON[tower.values[tower.height - 1 + bare] + GROUND * bare]


cdef inline uint64_t as_cards(Values values, int suit) noexcept nogil:
    return <uint64_t>values << 16 * suit
