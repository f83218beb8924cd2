"""A beam search over the five towers.

Entries compete only with those that have taken as much of the bid, of the tear-down and of the
recoveries. So no bid is ever lost, and the work is bounded however many builds there are.
"""

from libc.string cimport memset

from .._rules.cards cimport CANDY, SCARY, SCRAP, count_bits
from .._rules.options cimport Option, tears
from .._rules.reach cimport suit_at
from .._rules.tower cimport Tower, pair_points, rubble_points, tower_points


# The towers that are settled after this one, as they stand now.
cdef struct Rest:
    int tallest, rubble
    int recoveries  # the most that they could use
    bint exists


cdef const Beam* shortlist(
    Beam* beams, const Candidates* candidates, const Position* position, int seat, int width
) noexcept nogil:
    cdef Rest rests[<int>SUITS]
    cdef Beam* source = &beams[0]
    cdef Beam* target = &beams[1]
    cdef int level, suit, index
    measure_rests(rests, candidates, position.players[seat].towers)
    empty(source)
    memset(place_for(group_for(source, 0, 0, 0), 0, width), 0, sizeof(BeamEntry))
    for level in range(SUITS):
        empty(target)
        suit = suit_at(level)
        for index in range(candidates.counts[suit]):
            extend(target, source, candidates, position, seat, suit, index, rests[level], width)
        source, target = target, source
    return source


cdef inline void measure_rests(
    Rest* rests, const Candidates* candidates, const Tower* towers
) noexcept nogil:
    cdef Rest rest = Rest(tallest=0, rubble=0, recoveries=0, exists=False)
    cdef int level, suit, index, most
    for level in range(SUITS - 1, -1, -1):
        rests[level], suit, most = rest, suit_at(level), 0
        for index in range(candidates.counts[suit]):
            most = max(most, <int>candidates.of[suit][index].option.recovered)
        rest.tallest = max(rest.tallest, <int>towers[suit].height)
        rest.rubble += count_bits(towers[suit].rubble)
        rest.recoveries += most
        rest.exists = True


cdef inline void extend(
    Beam* target, const Beam* source, const Candidates* candidates, const Position* position,
    int seat, int suit, int choice, Rest rest, int width,
) noexcept nogil:
    """Offer every entry that can afford it with one option for this suit."""
    cdef Option option = candidates.of[suit][choice].option
    cdef const Tower* scary = &position.players[seat].towers[<int>SCARY]
    cdef float points = tower_points(&option.tower) + candidates.of[suit][choice].potential
    cdef int pairs = pair_points(&option.tower, scary, position.powers) if suit == CANDY else 0
    cdef const Group* group
    cdef Group* rivals
    cdef const BeamEntry* before
    cdef BeamEntry* entry
    cdef float settled, worth
    cdef int index, rank, torn, spare, tallest, rubble
    for index in range(source.count):
        group = &source.groups[index]
        torn = group.torn + tears(&option)
        spare = option.bid if suit == SCRAP else group.spare - option.recovered
        if torn > 1 or spare < 0:
            continue
        rivals = group_for(
            target, group.bid + option.bid, torn & rest.exists, min(spare, rest.recoveries)
        )
        for rank in range(group.count):
            before = &group.entries[rank]
            tallest = max(before.tallest, option.tower.height)
            rubble = before.rubble + count_bits(option.tower.rubble)
            settled = before.settled + points
            if suit == SCARY:
                settled += pair_points(
                    &candidates.of[<int>CANDY][before.choices[<int>CANDY]].option.tower,
                    &option.tower, position.powers,
                )
            worth = settled + (
                max(tallest, rest.tallest) + rubble_points(rubble + rest.rubble) + pairs
            )
            entry = place_for(rivals, worth, width)
            if entry != NULL:
                entry[0] = before[0]
                entry.worth, entry.settled, entry.choices[suit] = worth, settled, choice
                entry.tallest, entry.rubble = tallest, rubble


cdef inline int place_of(int bid, int torn, int spare) noexcept nogil:
    return (spare * 2 + torn) * (MAX_BID + 1) + bid


cdef inline void empty(Beam* beam) noexcept nogil:
    cdef Group* group
    while beam.count:
        beam.count -= 1
        group = &beam.groups[beam.count]
        beam.places[place_of(group.bid, group.torn, group.spare)] = 0


cdef inline Group* group_for(Beam* beam, int bid, int torn, int spare) noexcept nogil:
    cdef int place = place_of(bid, torn, spare)
    cdef Group* group
    if not beam.places[place]:
        group = &beam.groups[beam.count]
        group.bid, group.torn, group.spare, group.count = bid, torn, spare, 0
        beam.count += 1
        beam.places[place] = beam.count
    return &beam.groups[beam.places[place] - 1]


cdef inline BeamEntry* place_for(Group* group, float worth, int width) noexcept nogil:
    """Make room for an entry of this worth, if it is among the group's `width` best."""
    cdef int rank = group.count
    if rank < width:
        group.count += 1
    elif worth > group.entries[rank - 1].worth:
        rank -= 1
    else:
        return NULL
    while rank and worth > group.entries[rank - 1].worth:
        group.entries[rank] = group.entries[rank - 1]
        rank -= 1
    return &group.entries[rank]
