"""Random games with no Python in the loop, checked after every round. `test_soak.py` builds it."""

from libc.stdint cimport uint64_t

from fivetowers._evaluation.rollouts cimport finish_round
from fivetowers._rules.cards cimport (
    SUITS, Bag, count_bits, fits_on, holds, joined, whole_suit, with_card,
)
from fivetowers._rules.chance cimport Random, derived, random_below, random_move
from fivetowers._rules.position cimport (
    BIDDING, DEALING, OVER, Move, Position, phase_of, play, set_up,
)
from fivetowers._rules.tower cimport Tower


def play_games(uint64_t first, uint64_t count):
    """Games take turns through every number of players, mix of powers and mix of house rules.

    Returns the number of rounds.
    """
    cdef Position position
    cdef Random random
    cdef Move move
    cdef uint64_t game, rounds = 0
    with nogil:
        for game in range(first, first + count):
            random = Random(derived(0, game))
            set_up(&position, 2 + game % 4, game // 4 % 16)
            position.house = game // 64 % 4
            while phase_of(&position) != OVER:
                if phase_of(&position) == BIDDING and random_below(&random, 8) == 0:
                    finish_round(&position, &random)
                else:
                    random_move(&position, &random, &move)
                    play(&position, &move)
                if phase_of(&position) in (DEALING, OVER):
                    rounds += 1
                    if not is_sound(&position):
                        with gil:
                            raise AssertionError(f"game {game} has a stray card or a bad tower")
    return rounds


cdef bint is_sound(const Position* position) noexcept nogil:
    cdef const Tower* tower
    cdef Bag found
    cdef int suit, seat, count
    for suit in range(SUITS):
        found = joined(position.draw[suit], position.discard[suit])
        count = count_bits(position.draw[suit]) + count_bits(position.discard[suit])
        for seat in range(position.seats):
            tower = &position.players[seat].towers[suit]
            found = joined(found, joined(tower.cards, tower.rubble))
            count += tower.height + count_bits(tower.rubble)
            if not stands(tower):
                return False
        if found != whole_suit(position.seats) or count != count_bits(found):
            return False
    return True


cdef bint stands(const Tower* tower) noexcept nogil:
    cdef Bag cards = 0
    cdef int level
    for level in range(tower.height):
        cards = with_card(cards, tower.values[level])
        if level and not holds(fits_on(tower.values[level - 1]), tower.values[level]):
            return False
    return cards == tower.cards
