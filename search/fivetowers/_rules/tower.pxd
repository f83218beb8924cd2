# One tower, a player's five, and their score.

from libc.stdint cimport uint8_t
from libc.string cimport memmove

from .cards cimport (
    ANY_VALUE, BRIDGES, CANDY, GROUND, SCARY, SUITS, Bag, Values, count_bits, fits_beneath, fits_on,
    holds, with_card, without_card,
)


cdef enum:
    TREE_POWER = 1
    SCRAP_POWER = 2
    SAND_POWER = 4
    PAIRS_POWER = 8
    DEFAULT_POWERS = TREE_POWER | SCRAP_POWER | SAND_POWER | PAIRS_POWER


cdef enum:
    MAX_HEIGHT = 21  # a suit has up to 22 cards, but a tower holds only one of its 0s
    POINTS_A_PAIR = 3


cdef struct Tower:
    Bag cards  # the same cards as `values`
    Bag rubble  # the owner's rubble of this suit
    uint8_t height
    uint8_t values[MAX_HEIGHT + 2]  # from the bottom up; zero above the top, so bytes compare


cdef struct Player:
    Tower towers[<int>SUITS]


cdef struct Score:
    int cards, caps, tallest, pairs, rubble


cdef inline int top_of(const Tower* tower) noexcept nogil:
    return tower.values[tower.height - 1] if tower.height else GROUND


cdef inline bint is_capped(const Tower* tower) noexcept nogil:
    return tower.cards & 1  # a 0 can only be the top card


cdef inline bint can_shrink(const Tower* tower) noexcept nogil:
    """Whether its top card can be torn down or paid."""
    return tower.height > 0 and not is_capped(tower)


cdef inline Values freed_by_tearing(const Tower* tower) noexcept nogil:
    """The values that a tear-down makes room for. An 8 or a 9 may be wanted again, above any."""
    cdef int top = top_of(tower)
    if holds(BRIDGES, top):
        return ANY_VALUE
    return fits_on(tower.values[tower.height - 2] if tower.height > 1 else GROUND) & ~fits_on(top)


cdef inline Values fitting(const Tower* tower, bint beneath) noexcept nogil:
    """The values that can go on top of the tower, or beneath it."""
    if not beneath:
        return fits_on(top_of(tower))
    return fits_beneath(tower.values[0]) if can_shrink(tower) else 0


cdef inline void add_card(Tower* tower, int value, bint beneath) noexcept nogil:
    if beneath:
        memmove(&tower.values[1], &tower.values[0], MAX_HEIGHT)
    tower.values[0 if beneath else tower.height] = value
    tower.height += 1
    tower.cards = with_card(tower.cards, value)


cdef inline int lift_top(Tower* tower) noexcept nogil:
    """Remove the top card and return its value."""
    cdef int value = top_of(tower)
    tower.height -= 1
    tower.values[tower.height] = 0
    tower.cards = without_card(tower.cards, value)
    return value


cdef inline void tear_down(Tower* tower) noexcept nogil:
    tower.rubble = with_card(tower.rubble, lift_top(tower))


cdef inline int tower_points(const Tower* tower) noexcept nogil:
    return tower.height << is_capped(tower)


cdef inline int pair_points(const Tower* candy, const Tower* scary, int powers) noexcept nogil:
    return POINTS_A_PAIR * count_bits(candy.cards & scary.cards) if powers & PAIRS_POWER else 0


cdef inline int rubble_points(int cards) noexcept nogil:
    return -(cards * (cards + 1) // 2)


cdef inline Score score_parts(const Player* player, int powers) noexcept nogil:
    cdef Score parts = Score(0, 0, 0, 0, 0)
    cdef int suit, rubble = 0
    cdef const Tower* tower
    for suit in range(SUITS):
        tower = &player.towers[suit]
        parts.cards += tower.height
        parts.caps += tower_points(tower) - tower.height
        parts.tallest = max(parts.tallest, <int>tower.height)
        rubble += count_bits(tower.rubble)
    parts.pairs = pair_points(&player.towers[<int>CANDY], &player.towers[<int>SCARY], powers)
    parts.rubble = rubble_points(rubble)
    return parts


cdef inline int score(const Player* player, int powers) noexcept nogil:
    cdef Score parts = score_parts(player, powers)
    return parts.cards + parts.caps + parts.tallest + parts.pairs + parts.rubble
