# What the network sees of a position: for each tower and each player, a few categorical
# features, each of which chooses one row of an embedding table.
#
# Stored weights depend on every detail here. Add features at the end, and change none.

from libc.stdint cimport uint8_t, uint16_t

from ..._rules.cards cimport (
    GROUND, SAND, SCARY, SCRAP, SUITS, TREE, Bag, Values, count_bits, count_cards, is_empty,
)
from ..._rules.position cimport DISPLAY_SIZE, MAX_SEATS, Position, next_pile
from ..._rules.tower cimport (
    PAIRS_POWER, SAND_POWER, SCRAP_POWER, TREE_POWER, Tower, fitting, is_capped, top_of,
)


cdef enum:
    MAX_FEATURES = 32  # more than one tower, or one player, has
    STAGES = 16
    LAST_PILE_STAGES = 8  # the first stages count its rounds; the others are for the first pile


# The suits differ only in their powers, so they share their weights.
cdef enum Kind:
    PLAIN, PAIRING, PAYING, RECOVERING, SLIDING
    KINDS


# All that a tower's features depend on, so that its units can be cached.
cdef struct TowerView:
    Bag draw  # this suit's cards in the pile that is dealt next
    Bag later  # and those that wait for the reshuffle
    Bag rubble
    uint16_t rivals_room  # the values that fit some rival
    uint16_t wanted  # the values that would make a pair
    uint8_t top, second, height
    uint8_t extra  # by kind: pairs that need two more cards, the third card, or the bottom one
    uint8_t kind, recovers, stage
    uint8_t rivals_height  # of their tallest open tower in this suit


# What the features of a position have in common, worked out once.
cdef struct Scene:
    Bag draw[<int>SUITS]
    Bag later[<int>SUITS]
    int cards, stage  # cards: in `draw`
    Values rooms[<int>MAX_SEATS][<int>SUITS]
    Values rivals_rooms[<int>MAX_SEATS][<int>SUITS]
    int rivals_heights[<int>MAX_SEATS][<int>SUITS]


cdef struct Features:
    int count
    uint16_t rows[<int>MAX_FEATURES]


cdef int tower_rows() noexcept nogil
cdef int player_rows() noexcept nogil
cdef void tower_features(Features* features, const TowerView* view) noexcept nogil
# Those that no one tower decides. The game must not be over.
cdef void player_features(
    Features* features, const Position* position, const Scene* scene, int seat
) noexcept nogil


cdef inline void set_scene(Scene* scene, const Position* position) noexcept nogil:
    cdef int suit
    scene.cards = count_cards(next_pile(position))
    cdef int rounds = (scene.cards - 1) // DISPLAY_SIZE
    if position.cycle == 2 or is_empty(position.draw):
        scene.stage = min(rounds, LAST_PILE_STAGES - 1)
    else:
        scene.stage = LAST_PILE_STAGES + rounds * 8 // (22 if position.seats > 3 else 16)
    for suit in range(SUITS):
        scene.draw[suit] = next_pile(position)[suit]
        set_suit(scene, position, suit)


cdef inline void set_suit(Scene* scene, const Position* position, int suit) noexcept nogil:
    """Bring the scene up to date with one suit's towers and discards."""
    cdef const Tower* tower
    cdef Values room, once = 0, twice = 0
    cdef int seat, height, tallest = 0, second = 0
    cdef int heights[<int>MAX_SEATS]
    scene.later[suit] = position.discard[suit] if scene.stage >= LAST_PILE_STAGES else 0
    for seat in range(position.seats):
        tower = &position.players[seat].towers[suit]
        room, height = fitting(tower, False), tower.height * (not is_capped(tower))
        if suit == SAND and position.powers & SAND_POWER:
            room |= fitting(tower, True)
        scene.rooms[seat][suit], heights[seat] = room, height
        once, twice = once | room, twice | once & room
        tallest, second = max(tallest, height), max(second, min(tallest, height))
    for seat in range(position.seats):
        scene.rivals_rooms[seat][suit] = twice | once & ~scene.rooms[seat][suit]
        scene.rivals_heights[seat][suit] = second if heights[seat] == tallest else tallest


cdef inline TowerView view_of(
    const Position* position, const Scene* scene, int seat, int suit
) noexcept nogil:
    cdef const Tower* towers = position.players[seat].towers
    cdef const Tower* tower = &towers[suit]
    cdef int height = tower.height
    cdef TowerView view = TowerView(
        draw=scene.draw[suit], later=0, rubble=tower.rubble, rivals_room=0, wanted=0,
        top=top_of(tower), second=tower.values[height - 2] if height > 1 else GROUND,
        height=min(height, 15), extra=0, kind=PLAIN, recovers=position.powers & SCRAP_POWER != 0,
        stage=scene.stage, rivals_height=0,
    )
    look_around(&view, scene, seat, suit)
    if suit <= SCARY and position.powers & PAIRS_POWER:
        view.kind, view.wanted = PAIRING, towers[1 - suit].cards & ~tower.cards
        view.extra = count_bits(pairs_to_come(scene, seat))
    elif suit == TREE and position.powers & TREE_POWER:
        view.kind, view.extra = PAYING, tower.values[height - 3] if height > 2 else GROUND
    elif suit == SCRAP and view.recovers:
        view.kind = RECOVERING
    elif suit == SAND and position.powers & SAND_POWER:
        view.kind, view.extra = SLIDING, tower.values[0]
    return view


cdef inline void look_around(
    TowerView* view, const Scene* scene, int seat, int suit
) noexcept nogil:
    """The part of a view that a rival's build changes."""
    view.later, view.rivals_room = scene.later[suit], scene.rivals_rooms[seat][suit]
    view.rivals_height = scene.rivals_heights[seat][suit]


cdef inline Values pairs_to_come(const Scene* scene, int seat) noexcept nogil:
    """The values of which a candy and a scary card are both still to come, and both fit."""
    return (
        (scene.draw[0] | scene.later[0]) & scene.rooms[seat][0]
        & (scene.draw[1] | scene.later[1]) & scene.rooms[seat][1]
    )
