"""The features. Each crosses a few small facts into one row of an embedding table of its own."""

from ..._rules.cards cimport (
    CANDY, count_among, fits_beneath, fits_on, highest_bit, holds, joined,
)
from ..._rules.position cimport FULL_LAST_DISPLAY, STARTER_ROTATES, set_up


cdef struct Table:
    const char* name
    int size


cdef struct Writer:
    uint16_t* rows
    int count
    int offset  # the first row of the next table
    Table* tables  # NULL, unless the features are being listed


cdef inline void put(
    Writer* out, const char* name, int size, bint applies, int row
) noexcept nogil:
    """Declare a feature whose table has `size` rows and, if it applies, choose one of them."""
    if out.tables != NULL:
        out.tables[out.count], applies = Table(name, size), True
    out.rows[out.count] = out.offset + row
    out.count += applies
    out.offset += size


cdef inline int whereabouts(const TowerView* view, int value) noexcept nogil:
    """2 if such a card is in this pile, 1 if it comes after the reshuffle, else 0."""
    return max(2 * holds(view.draw, value), <int>holds(view.later, value))


cdef int[16] IN_BASE_3 = [0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40]


cdef inline int four_below(const TowerView* view, int value) noexcept nogil:
    """The whereabouts of the four values below this one, as one number under 81."""
    return (
        IN_BASE_3[view.draw << 4 >> value & 15]
        + IN_BASE_3[(view.draw | view.later) << 4 >> value & 15]
    )


cdef inline int coming(const TowerView* view, Values values, int now, int later) noexcept nogil:
    """How many such cards are in this pile and the next, as one number under `now * later`."""
    return (
        min(count_among(view.draw, values), now - 1) * later
        + min(count_among(view.later, values), later - 1)
    )


cdef inline int skipped(Values live, Values goals) noexcept nogil:
    """How many of the live values would be lost by building the highest goal."""
    return count_bits((live & ~(1u << 9)) >> highest_bit(goals) >> 1)


cdef inline int second_copies(Bag bag, Values values) noexcept nogil:
    """Which of the values 0, 2, 5, 7, 10 and 12 the bag has twice, as six bits."""
    cdef Values twice = bag >> 16 & values
    return twice & 0b101 | twice >> 4 & 0b1010 | twice >> 6 & 0b10000 | twice >> 7 & 0b100000


cdef inline void describe_tower(Writer* out, const TowerView* view) noexcept nogil:
    cdef int top = view.top, height = view.height, kind = view.kind
    cdef bint last = view.stage < LAST_PILE_STAGES, is_open = top != 0
    cdef bint stands = is_open and height > 0
    cdef Bag live = joined(view.draw, view.later), rubble = view.rubble
    cdef Values fit = fits_on(top), freed = fits_on(view.second) & ~fit
    cdef Values beneath = fits_beneath(view.extra) if stands and kind == SLIDING else 0
    cdef int zeros = 3 * count_among(view.draw, 1) + count_among(view.later, 1)
    cdef int bridges = 3 * whereabouts(view, 8) + whereabouts(view, 9)

    put(out, "height", 32 * KINDS, True, (height * 2 + is_open) * KINDS + kind)
    put(out, "stage", 2 * STAGES, True, view.stage * 2 + is_open)
    put(
        out, "suit_to_come", 368, True,
        (count_bits(view.draw) * 16 + min(count_bits(view.later), 15)) * is_open,
    )
    put(out, "values_0_to_3", 81, is_open, four_below(view, 4))
    put(out, "values_4_to_7", 81, is_open, four_below(view, 8))
    put(out, "values_8_to_11", 81, is_open, four_below(view, 12))
    put(out, "values_12_to_15", 81, is_open, four_below(view, 16))
    # Room on top.
    put(out, "top_and_bridges", 17 * 18, is_open, (top * 9 + bridges) * 2 + last)
    put(out, "room", 256, is_open, coming(view, fit, 16, 8) * 2 + last)
    put(
        out, "room_by_kind", 32 * KINDS, is_open,
        (coming(view, fit, 16, 1) * 2 + last) * KINDS + kind,
    )
    put(out, "room_and_zeros", 112, is_open, min(count_among(live, fit), 15) * 7 + zeros)
    put(out, "values_below_top", 162, is_open, four_below(view, top) * 2 + last)
    put(out, "height_and_zeros", 182, is_open, (min(height, 12) * 7 + zeros) * 2 + last)
    # Room after a tear-down.
    put(out, "top_two", 272, stands, (top & 15) * 17 + view.second)
    put(out, "room_freed", 48, stands, coming(view, freed, 8, 6))
    # Cards that no rival can take, and how much the rivals want the 0.
    put(
        out, "uncontested_room", 108, is_open,
        coming(view, (fit | beneath) & ~<Values>view.rivals_room, 9, 6) * 2
        + (view.rivals_room != 0),
    )
    put(
        out, "race_to_cap", 300, is_open and view.rivals_room != 0,
        (min(<int>view.rivals_height, 9) * 10 + min(height, 9)) * 3 + whereabouts(view, 0),
    )
    # Rubble that could come back.
    cdef bint recovers = is_open and view.recovers and rubble != 0
    put(out, "rubble", 10, rubble != 0, min(count_bits(rubble), 4) * 2 + recovers)
    put(
        out, "highest_rubble", 64, recovers,
        (highest_bit(rubble & 0xFFFF | 1) * 2 + (rubble & fit != 0)) * 2 + (kind == RECOVERING),
    )
    put(
        out, "recoverable_rubble", 160, recovers,
        (min(count_among(rubble, fit), 4) * 4 + min(count_among(rubble, ~fit & 0xFFFF), 3)) * 8
        + (rubble >> 8 & 3) * 2 + (kind == RECOVERING),
    )
    # What the powers add.
    put(out, "cards_to_pay", 17 * 17, stands and kind == PAYING, view.second * 17 + view.extra)
    put(out, "bottom_and_bridges", 144, stands and kind == SLIDING, view.extra * 9 + bridges)
    put(out, "room_beneath", 96, stands and kind == SLIDING, coming(view, beneath, 12, 8))
    cdef bint pairs = is_open and kind == PAIRING
    cdef Values wanted = view.wanted & live, goals = wanted & fit & ~(1u << 9)
    put(out, "pairs_in_reach", 60, pairs, coming(view, wanted & fit, 6, 5) * 2 + last)
    put(
        out, "cost_of_pairing", 135, pairs,
        (min(skipped(live & fit, goals), 7) if goals else 8) * 15
        + min(count_bits(wanted & ~fit), 4) * 3 + min(count_bits(wanted & freed), 2),
    )
    put(
        out, "pairs_to_come", 90, pairs,
        min(<int>view.extra, 9) * 9 + holds(wanted, 0) * whereabouts(view, 0) * 3
        + holds(wanted, 8) * whereabouts(view, 8),
    )
    cdef Values buried = view.wanted & rubble
    cdef int reach = buried & freed != 0
    if buried & fit:
        reach = min(skipped(live & fit, buried & fit), 5)
    put(
        out, "pairs_in_rubble", 54, pairs and recovers and buried != 0,
        (min(count_bits(buried & fit), 2) * 3 + min(count_bits(buried & ~fit), 2)) * 6 + reach,
    )
    # Four or five players have second copies, which the values above do not show.
    put(out, "second_copies", 64, is_open and live >> 16 != 0, second_copies(live, fit | beneath))


cdef inline void describe_player(
    Writer* out, const Position* position, const Scene* scene, int seat
) noexcept nogil:
    cdef const Tower* towers = position.players[seat].towers
    cdef bint last = scene.stage < LAST_PILE_STAGES
    cdef int suit, rubble = 0, open_towers = 0, fit = 0, fit_alone = 0, tallest = 0, runner_up = 0
    cdef Values room
    for suit in range(SUITS):
        room = scene.rooms[seat][suit]
        rubble += count_bits(towers[suit].rubble)
        open_towers += room != 0
        fit += count_among(scene.draw[suit], room)
        fit_alone += count_among(scene.draw[suit], room & ~scene.rivals_rooms[seat][suit])
        # The height and the suit in one number, so that max() picks the first of the tallest.
        tallest = max(tallest, towers[suit].height << 3 | 7 - suit)
    tallest = 7 - (tallest & 7)
    for suit in range(SUITS):
        runner_up = max(
            runner_up, towers[suit].height * ((suit != tallest) & (not is_capped(&towers[suit])))
        )
    cdef int lead = min(towers[tallest].height - runner_up, 6)
    cdef bint recovers = position.powers & SCRAP_POWER != 0 and not is_capped(&towers[<int>SCRAP])
    cdef int turn = seat - position.starter + (position.seats if seat < position.starter else 0)
    cdef int powers = position.powers & 15  # the four that this table has rows for

    put(out, "pile", 222, True, scene.cards * 2 + last)
    put(out, "discards", 111, not last, count_cards(scene.later))
    put(out, "powers", 16, powers != 15, powers)
    put(out, "turn_and_open_towers", 30, True, turn * 6 + open_towers)
    put(out, "rubble", 40, True, (min(rubble, 9) * 2 + recovers) * 2 + last)
    put(out, "tallest", 70, True, (tallest * 7 + lead) * 2 + is_capped(&towers[tallest]))
    # The share of the pile that fits this player, and the share that fits no rival.
    put(
        out, "share_that_fits", 13 * 9, True,
        fit * 12 // scene.cards * 9 + min(fit_alone * 16 // scene.cards, 8),
    )
    put(out, "starter_rotates", 5, position.house & STARTER_ROTATES != 0, turn)
    put(
        out, "full_last_display", 10, position.house & FULL_LAST_DISPLAY != 0,
        scene.cards % DISPLAY_SIZE + DISPLAY_SIZE * (scene.cards < DISPLAY_SIZE),
    )


cdef int TOWER_ROWS = 0, PLAYER_ROWS = 0


cdef int tower_rows() noexcept nogil:
    return TOWER_ROWS


cdef int player_rows() noexcept nogil:
    return PLAYER_ROWS


cdef void tower_features(Features* features, const TowerView* view) noexcept nogil:
    cdef Writer out = Writer(&features.rows[0], 0, 0, NULL)
    describe_tower(&out, view)
    features.count = out.count


cdef void player_features(
    Features* features, const Position* position, const Scene* scene, int seat
) noexcept nogil:
    cdef Writer out = Writer(&features.rows[0], 0, 0, NULL)
    describe_player(&out, position, scene, seat)
    features.count = out.count


cdef dict list_features(bint of_tower):
    """Each feature's name and rows, found by describing one position."""
    cdef Table tables[256]
    cdef uint16_t rows[256]
    cdef Writer out = Writer(&rows[0], 0, 0, &tables[0])
    cdef Position start
    cdef Scene scene
    set_up(&start, 2, 0)
    set_scene(&scene, &start)
    cdef TowerView view = view_of(&start, &scene, 0, CANDY)
    if of_tower:
        describe_tower(&out, &view)
    else:
        describe_player(&out, &start, &scene, 0)
    features = {table.name.decode(): table.size for table in tables[:out.count]}
    if not len(features) == out.count < MAX_FEATURES:
        raise ImportError("two features have one name, or MAX_FEATURES must be raised")
    return features


TOWER_FEATURES, PLAYER_FEATURES = list_features(True), list_features(False)
TOWER_ROWS, PLAYER_ROWS = sum(TOWER_FEATURES.values()), sum(PLAYER_FEATURES.values())
