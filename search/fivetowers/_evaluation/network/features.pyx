"""The features. Each crosses a few small facts into one row of a table of its own."""

from ..._rules.cards cimport (
    CANDY, count_among, fits_beneath, fits_on, highest_bit, holds, joined,
)
from ..._rules.position cimport set_up
from ..._rules.tower cimport ALL_POWERS


cdef struct Writer:
    uint16_t* rows
    int count
    int table  # the first row of the next table


cdef inline void put(Writer* out, bint applies, int index, int size) noexcept nogil:
    """Choose row `index` of the next table, which has `size` rows."""
    out.rows[out.count] = out.table + index
    out.count += applies
    out.table += size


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


cdef inline void describe_tower(Writer* out, const TowerView* view) noexcept nogil:
    cdef int top = view.top, height = view.height, kind = view.kind, value
    cdef bint last = view.stage < LAST_PILE_STAGES, is_open = top != 0
    cdef bint stands = is_open and height > 0
    cdef Bag live = joined(view.draw, view.later), rubble = view.rubble
    cdef Values fit = fits_on(top), freed = fits_on(view.second) & ~fit
    cdef Values beneath = fits_beneath(view.extra) if stands and kind == SLIDING else 0
    cdef int zeros = 3 * count_among(view.draw, 1) + count_among(view.later, 1)
    cdef int bridges = 3 * whereabouts(view, 8) + whereabouts(view, 9)

    put(out, True, (height * 2 + is_open) * KINDS + kind, 32 * KINDS)
    put(out, True, view.stage * 2 + is_open, 2 * STAGES)
    put(out, True, (count_bits(view.draw) * 16 + min(count_bits(view.later), 15)) * is_open, 368)
    for value in range(4, 17, 4):
        put(out, is_open, four_below(view, value), 81)
    # Room on top.
    put(out, is_open, (top * 9 + bridges) * 2 + last, 17 * 18)
    put(out, is_open, coming(view, fit, 16, 8) * 2 + last, 256)
    put(out, is_open, (coming(view, fit, 16, 1) * 2 + last) * KINDS + kind, 32 * KINDS)
    put(out, is_open, min(count_among(live, fit), 15) * 7 + zeros, 112)
    put(out, is_open, four_below(view, top) * 2 + last, 162)
    put(out, is_open, (min(height, 12) * 7 + zeros) * 2 + last, 182)
    # Room after a tear-down.
    put(out, stands, (top & 15) * 17 + view.second, 272)
    put(out, stands, coming(view, freed, 8, 6), 48)
    # Cards that no rival can take, and how much the rivals want the 0.
    put(
        out, is_open,
        coming(view, (fit | beneath) & ~<Values>view.rivals_room, 9, 6) * 2
        + (view.rivals_room != 0), 108,
    )
    put(
        out, is_open and view.rivals_room != 0,
        (min(<int>view.rivals_height, 9) * 10 + min(height, 9)) * 3 + whereabouts(view, 0), 300,
    )
    # Rubble that could come back.
    cdef bint recovers = is_open and view.recovers and rubble != 0
    put(out, rubble != 0, min(count_bits(rubble), 4) * 2 + recovers, 10)
    put(
        out, recovers,
        (highest_bit(rubble & 0xFFFF | 1) * 2 + (rubble & fit != 0)) * 2 + (kind == RECOVERING), 64,
    )
    put(
        out, recovers,
        (min(count_among(rubble, fit), 4) * 4 + min(count_among(rubble, ~fit & 0xFFFF), 3)) * 8
        + (rubble >> 8 & 3) * 2 + (kind == RECOVERING), 160,
    )
    # What the powers add.
    put(out, stands and kind == PAYING, view.second * 17 + view.extra, 17 * 17)
    put(out, stands and kind == SLIDING, view.extra * 9 + bridges, 144)
    put(out, stands and kind == SLIDING, coming(view, beneath, 12, 8), 96)
    cdef bint pairs = is_open and kind == PAIRING
    cdef Values wanted = view.wanted & live, goals = wanted & fit & ~(1u << 9)
    put(out, pairs, coming(view, wanted & fit, 6, 5) * 2 + last, 60)
    put(
        out, pairs,
        (min(skipped(live & fit, goals), 7) if goals else 8) * 15
        + min(count_bits(wanted & ~fit), 4) * 3 + min(count_bits(wanted & freed), 2), 135,
    )
    put(
        out, pairs,
        min(<int>view.extra, 9) * 9 + holds(wanted, 0) * whereabouts(view, 0) * 3
        + holds(wanted, 8) * whereabouts(view, 8), 90,
    )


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

    put(out, True, scene.cards * 2 + last, 222)
    put(out, not last, count_cards(scene.later), 111)
    put(out, position.powers != ALL_POWERS, position.powers, 16)
    put(out, True, turn * 6 + open_towers, 30)
    put(out, True, (min(rubble, 9) * 2 + recovers) * 2 + last, 40)
    put(out, True, (tallest * 7 + lead) * 2 + is_capped(&towers[tallest]), 70)
    # The share of the pile that fits this player, and the share that fits no rival.
    put(out, True, fit * 12 // scene.cards * 9 + min(fit_alone * 16 // scene.cards, 8), 13 * 9)


cdef int TOWER_ROWS = 0, PLAYER_ROWS = 0


cdef int tower_rows() noexcept nogil:
    return TOWER_ROWS


cdef int player_rows() noexcept nogil:
    return PLAYER_ROWS


cdef void tower_features(Features* features, const TowerView* view) noexcept nogil:
    cdef Writer out = Writer(&features.rows[0], 0, 0)
    describe_tower(&out, view)
    features.count = out.count


cdef void player_features(
    Features* features, const Position* position, const Scene* scene, int seat
) noexcept nogil:
    cdef Writer out = Writer(&features.rows[0], 0, 0)
    describe_player(&out, position, scene, seat)
    features.count = out.count


cdef void measure_tables() noexcept:
    """The tables' sizes are written where they are used, so add them up by using them once."""
    global TOWER_ROWS, PLAYER_ROWS
    cdef Features features
    cdef Writer tower = Writer(&features.rows[0], 0, 0), player = tower
    cdef Position start
    cdef Scene scene
    set_up(&start, 2, 0)
    set_scene(&scene, &start)
    cdef TowerView view = view_of(&start, &scene, 0, CANDY)
    describe_tower(&tower, &view)
    describe_player(&player, &start, &scene, 0)
    TOWER_ROWS, PLAYER_ROWS = tower.table, player.table


measure_tables()
