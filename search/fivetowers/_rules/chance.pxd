# Random numbers, shuffled decks and random legal moves.

from libc.stdint cimport uint8_t, uint64_t

from .position cimport Move, Position
from .turn cimport Turn


cdef enum:
    DECK_SIZE = 110


# SplitMix64. Any number is a good seed.
cdef struct Random:
    uint64_t state


# One imagined order of the cards that are left. A bot never has the real one.
cdef struct Deck:
    uint64_t key
    int size, dealt
    uint8_t cards[DECK_SIZE + 1]


cdef inline uint64_t scrambled(uint64_t number) noexcept nogil:
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9ULL
    number = (number ^ number >> 27) * 0x94D049BB133111EBULL
    return number ^ number >> 31


cdef inline uint64_t derived(uint64_t key, uint64_t number) noexcept nogil:
    """A new key for each `number`."""
    return scrambled(key + (number + 1) * 0xD1342543DE82EF95ULL)


cdef inline uint64_t random_bits(Random* random) noexcept nogil:
    random.state += 0x9E3779B97F4A7C15ULL
    return scrambled(random.state)


cdef inline int random_below(Random* random, int limit) noexcept nogil:
    return (random_bits(random) >> 32) * limit >> 32


cdef inline float random_share(Random* random) noexcept nogil:
    """From 0 up to, but not including, 1."""
    return <float>(random_bits(random) >> 40) / (1 << 24)


cdef void shuffle(Deck* deck, const Position* position, uint64_t key) noexcept nogil
cdef void shuffle_afresh(Deck* deck, const Position* position, Random* random) noexcept nogil
cdef void shuffle_sample(
    Deck* deck, const Position* position, uint64_t key, int sample
) noexcept nogil
cdef void draw_deal(Deck* deck, const Position* position, Move* deal) noexcept nogil

cdef void finish_at_random(Turn* turn, Random* random) noexcept nogil
cdef void random_move(const Position* position, Random* random, Move* move) noexcept nogil
