"""Dynamic programming over the towers.

In the last round only the score matters. So of the part-builds that agree in all that the other
towers can feel, only the one with the most points need be kept.
"""

cimport cython
from libc.stdlib cimport free, qsort, realloc
from libc.string cimport memset

from .._rules.builds cimport build_from_options
from .._rules.cards cimport CANDY, SCARY, SCRAP, count_bits
from .._rules.options cimport Limits, Walk, begin_walk, next_option, tears
from .._rules.reach cimport suit_at
from .._rules.tower cimport PAIRS_POWER, POINTS_A_PAIR, rubble_points, tower_points


cdef enum:
    FEW = 48  # tallies: too few to be worth sorting


@cython.final
cdef class LastRound:
    def __dealloc__(self):
        free(self.options)
        free(self.tower.items)
        free(self.settled.items)
        free(self.extended.items)

    cdef int solve(self, const Position* position, int seat, BestBuilds* best) except -1 nogil:
        cdef const Tally* winners[MAX_BID + 1]
        cdef const Option* chosen[<int>SUITS]
        cdef const Tally* tally
        cdef int level, index, bid, suit, points, highest = 0
        self.option_count = self.settled.count = 0
        memset(add_tally(&self.settled), 0, sizeof(Tally))
        # Scrap last: candy and scary have by far the most tallies until their pairs are counted.
        for level in range(1, SUITS + 1):
            self.tally_tower(position, seat, suit_at(level % SUITS))
            self.combine(position, suit_at(level % SUITS))
        memset(winners, 0, sizeof(winners))
        for index in range(self.settled.count):
            tally = &self.settled.items[index]
            points = tally.points + tally.tallest + rubble_points(tally.rubble)
            if winners[tally.bid] == NULL or points > best.scores[tally.bid]:
                winners[tally.bid], best.scores[tally.bid] = tally, points
                highest = max(highest, tally.bid)
        for bid in range(1, highest + 1):
            for suit in range(SUITS):
                chosen[suit] = &self.options[winners[bid].options[suit]]
            build_from_options(&best.builds[bid], position, seat, chosen)
        return 0

    cdef int tally_tower(self, const Position* position, int seat, int suit) except -1 nogil:
        cdef bint pairs = position.powers & PAIRS_POWER != 0 and suit in (CANDY, SCARY)
        cdef const Option* option
        cdef Tally* tally
        cdef Limits limits
        cdef Walk walk
        limits.fewest[0] = limits.fewest[1] = 0
        limits.most, limits.spare = MAX_BID, count_bits(position.display[<int>SCRAP])
        limits.may_tear, limits.gapless, limits.frugal = True, True, False
        begin_walk(
            &walk, &position.players[seat].towers[suit], suit, position.display[suit],
            position.powers, limits,
        )
        self.tower.count = 0
        option = next_option(&walk)
        while option != NULL:
            make_room(<void**>&self.options, self.option_count, &self.option_room, sizeof(Option))
            self.options[self.option_count] = option[0]
            tally = add_tally(&self.tower)
            tally.pairable = option.tower.cards if pairs else 0
            tally.bid, tally.torn, tally.recovered = option.bid, tears(option), option.recovered
            tally.tallest, tally.rubble = option.tower.height, count_bits(option.tower.rubble)
            tally.points, tally.options[0] = tower_points(&option.tower), self.option_count
            self.option_count += 1
            option = next_option(&walk)
        keep_best(&self.tower)
        return 0

    cdef int combine(self, const Position* position, int suit) except -1 nogil:
        """Extend every settled tally by every tally of this tower that the rules allow."""
        cdef int earned = count_bits(position.display[<int>SCRAP])
        cdef int index, other
        cdef const Tally* before
        cdef const Tally* tower
        cdef Tally* after
        self.extended.count = 0
        for other in range(self.tower.count):
            tower = &self.tower.items[other]
            if suit == SCRAP:
                earned = tower.bid
            for index in range(self.settled.count):
                before = &self.settled.items[index]
                if before.recovered + tower.recovered > earned or before.torn + tower.torn > 1:
                    continue
                after = add_tally(&self.extended)
                after[0] = before[0]
                after.pairable = tower.pairable if suit == CANDY else 0
                after.bid += tower.bid
                after.torn += tower.torn
                after.recovered += tower.recovered
                after.tallest = max(after.tallest, tower.tallest)
                after.rubble += tower.rubble
                after.points += tower.points
                after.points += POINTS_A_PAIR * count_bits(before.pairable & tower.pairable)
                after.options[suit] = tower.options[0]
        keep_best(&self.extended)
        self.settled, self.extended = self.extended, self.settled
        return 0


cdef int make_room(void** items, int count, int* room, size_t size) except -1 nogil:
    cdef void* moved
    if count == room[0]:
        moved = realloc(items[0], (2 * <size_t>count + 64) * size)
        if moved == NULL:
            with gil:
                raise MemoryError
        items[0], room[0] = moved, 2 * count + 64
    return 0


cdef inline Tally* add_tally(Tallies* tallies) except NULL nogil:
    if tallies.count == tallies.room:
        keep_best(tallies)
        if tallies.count >= tallies.room // 2:
            make_room(<void**>&tallies.items, tallies.room, &tallies.room, sizeof(Tally))
    tallies.count += 1
    return &tallies.items[tallies.count - 1]


cdef inline long long kind_of(const Tally* tally) noexcept nogil:
    """Everything about a tally but its points, as one number."""
    cdef int counts = (
        tally.bid << 16 | tally.torn << 15 | tally.recovered << 12 | tally.tallest << 7
        | tally.rubble
    )
    return <long long>counts << 32 | tally.pairable


cdef int by_kind_then_best(const void* one, const void* other) noexcept nogil:
    cdef const Tally* left = <const Tally*>one
    cdef const Tally* right = <const Tally*>other
    if kind_of(left) != kind_of(right):
        return -1 if kind_of(left) < kind_of(right) else 1
    return right.points - left.points


cdef void keep_best(Tallies* tallies) noexcept nogil:
    cdef int index, kept = 1
    if tallies.count <= FEW:
        return
    qsort(tallies.items, tallies.count, sizeof(Tally), by_kind_then_best)
    for index in range(1, tallies.count):
        if kind_of(&tallies.items[index]) != kind_of(&tallies.items[kept - 1]):
            tallies.items[kept] = tallies.items[index]
            kept += 1
    tallies.count = kept
