"""One round: shortlist builds, evaluate where each leads, and solve the auction."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from .._evaluation.leaf cimport leaf_value, request_value
from .._evaluation.menu cimport add_one_build, fill_menu
from .._evaluation.value cimport add_scaled, clear, point_utility, utility
from .._rules.builds cimport build_from_options
from .._rules.cards cimport SUITS, highest_bit, lowest_bit
from .._rules.chance cimport draw_deal
from .._rules.options cimport Option
from .._rules.position cimport (
    DEALING, OVER, copy_position, end_build, end_round, phase_of, play_deal,
)
from .._rules.tower cimport score
from .auction cimport MAX_SALES, ending, is_yet_to_bid, open_auction, raises_of, standing_of
from .rivals cimport sale_chances
from .shortlist cimport Group, shortlist

from .._settings import MARGIN_WEIGHT

cdef Breadth PLAYOUT_BREADTH = Breadth(width=1, slack=1)
# A user's model may not be a sum over towers, and a batch costs it little more than a position.
cdef Breadth BATCH_BREADTH = Breadth(width=2, slack=INFINITY)


@cython.final
cdef class Planner:
    def __cinit__(
        self, LeafEvaluator evaluator not None, float margin_weight=MARGIN_WEIGHT,
        float temperature=0,
    ):
        self.evaluator, self.margin_weight, self.temperature = evaluator, margin_weight, temperature
        self.repertoire = Repertoire(powers=~0, tears=True)
        self.work = <Workspace*>calloc(1, sizeof(Workspace))
        if self.work == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.work)

    cdef int plan(self, const Position* position, Breadth breadth) except -1 nogil:
        cdef Sale sales[<int>MAX_SALES]
        cdef Position passed
        cdef int seat, index, count = 0
        cdef uint32_t bids
        copy_position(&self.position, position)
        copy_position(&passed, position)
        end_round(&passed)
        open_auction(&self.auction, position)
        for seat in range(position.seats):
            if is_yet_to_bid(position, seat) or position.high_bid and seat == position.high_bidder:
                self.shortlist_builds(&passed, seat, breadth.width)
        if breadth.slack < INFINITY:
            self.drop_poor_bids(breadth.slack)
        if not position.high_bid:
            self.outcomes(Sale(0, 0)).count = 1
            sales[0], count = Sale(0, 0), 1
        for seat in range(position.seats):
            bids = self.auction.bids[seat]
            while bids:
                sales[count], count = Sale(seat, lowest_bit(bids)), count + 1
                bids &= bids - 1
        for index in range(count):
            self.request_values(sales[index], breadth.slack)
        self.evaluator.flush()
        for index in range(count):
            self.rank_outcomes(sales[index])
        return 0

    cdef int shortlist_builds(self, const Position* passed, int seat, int width) except -1 nogil:
        cdef Menu* menu = &self.work.menus[seat]
        fill_menu(menu, &self.position, seat, self.repertoire)
        self.choose_from_menu(passed, seat, width)
        if not self.auction.bids[seat] and not is_yet_to_bid(&self.position, seat):
            add_one_build(menu, &self.position, seat, self.position.high_bid)
            self.choose_from_menu(passed, seat, width)
        return 0

    cdef int choose_from_menu(self, const Position* passed, int seat, int width) except -1 nogil:
        cdef Menu* menu = &self.work.menus[seat]
        cdef const Group* group
        cdef Outcomes* outcomes
        cdef int index, rank, suit, high_bid = self.position.high_bid
        cdef bint bidding = is_yet_to_bid(&self.position, seat)
        if phase_of(passed) != OVER:
            self.evaluator.rate(passed, seat, menu)
        cdef float untouched = score(&passed.players[seat], passed.powers)
        for suit in range(SUITS):
            untouched += menu.entries[suit][0].outlook
        cdef const Beam* beam = shortlist(self.work.beams, menu, &self.position, seat, width)
        for index in range(beam.count):
            group = &beam.groups[index]
            if group.bid > high_bid if bidding else group.bid == high_bid:
                self.auction.bids[seat] |= 1u << group.bid
                outcomes = self.outcomes(Sale(seat, group.bid))
                outcomes.count, outcomes.gain = group.count, group.drafts[0].worth - untouched
                for rank in range(group.count):
                    outcomes.ranked[rank].draft = group.drafts[rank]
        return 0

    cdef void drop_poor_bids(self, float slack) noexcept nogil:
        """Drop a bid if a higher one gains more, or if it costs more than any rival could gain."""
        cdef float best_gains[<int>MAX_SEATS]
        cdef float gain, bar
        cdef int seat, rival, bid
        cdef uint32_t bids
        for seat in range(self.position.seats):
            best_gains[seat], bids = 0, self.auction.bids[seat]
            while bids:
                gain = self.outcomes(Sale(seat, lowest_bit(bids))).gain
                best_gains[seat] = max(best_gains[seat], gain)
                bids &= bids - 1
        for seat in range(self.position.seats):
            bar, bids = 0, raises_of(&self.auction, seat, self.position.high_bid)
            for rival in range(self.position.seats):
                if rival != seat:
                    bar = min(bar, -best_gains[rival])
            while bids:
                bid = highest_bit(bids)
                bids ^= 1u << bid
                gain = self.outcomes(Sale(seat, bid)).gain
                if gain < bar - slack:
                    self.auction.bids[seat] ^= 1u << bid
                bar = max(bar, gain)

    cdef int request_values(self, Sale sale, float slack) except -1 nogil:
        cdef Outcomes* outcomes = self.outcomes(sale)
        cdef Outcome* ranked = outcomes.ranked
        cdef Position after
        cdef int rank
        while ranked[outcomes.count - 1].draft.worth < ranked[0].draft.worth - slack:
            outcomes.count -= 1
        for rank in range(outcomes.count):
            self.write_result(&after, sale, rank)
            request_value(self.evaluator, &after, &ranked[rank].value)
        return 0

    cdef void rank_outcomes(self, Sale sale) noexcept nogil:
        """The winner makes their best build, and so that is what the sale is worth to everyone."""
        cdef Outcomes* outcomes = self.outcomes(sale)
        cdef double* utilities = self.auction.utilities[sale.seat][sale.bid]
        cdef int rank, seat
        for rank in range(1, outcomes.count):
            sort_in(outcomes.ranked, rank, sale.seat, self.margin_weight)
        for seat in range(self.position.seats):
            utilities[seat] = utility(&outcomes.ranked[0].value, seat, self.margin_weight)

    cdef inline Outcomes* outcomes(self, Sale sale) noexcept nogil:
        return &self.work.outcomes[sale.seat][sale.bid]

    cdef Sale best_ending(self) noexcept nogil:
        return ending(&self.auction, self.position.bids_made, standing_of(&self.position))

    cdef void find_temperatures(self, float* temperatures, const Value* value) noexcept nogil:
        """Against a single rival, a softmax gains nothing."""
        cdef float points = self.temperature if self.position.seats > 2 else 0
        cdef int seat
        for seat in range(MAX_SEATS):
            temperatures[seat] = points * point_utility(value, seat, self.margin_weight)

    cdef Sale expect(self, Chances* chances, Value* value) noexcept nogil:
        cdef float temperatures[<int>MAX_SEATS]
        cdef Sale likeliest = self.best_ending(), standing = standing_of(&self.position)
        cdef float chance
        cdef int seat, bid
        value[0] = self.outcomes(likeliest).ranked[0].value
        if self.temperature == 0 or self.position.seats == 2:
            memset(chances, 0, sizeof(Chances))
            chances.of[likeliest.seat][likeliest.bid] = 1
            return likeliest
        self.find_temperatures(temperatures, value)
        sale_chances(chances, &self.auction, self.position.bids_made, standing, temperatures)
        clear(value)
        for seat in range(self.position.seats):
            for bid in range(MAX_BID + 1):
                chance = chances.of[seat][bid]
                if chance > 0:
                    add_scaled(value, &self.outcomes(Sale(seat, bid)).ranked[0].value, chance)
                if chance > chances.of[likeliest.seat][likeliest.bid]:
                    likeliest = Sale(seat, bid)
        return likeliest

    cdef void write_build(self, Move* build, Sale sale, int rank) noexcept nogil:
        cdef const Draft* draft = &self.outcomes(sale).ranked[rank].draft
        cdef const Option* options[<int>SUITS]
        cdef int suit
        for suit in range(SUITS):
            options[suit] = &self.work.menus[sale.seat].entries[suit][draft.entries[suit]].option
        build_from_options(build, &self.position, sale.seat, options)

    cdef void write_result(self, Position* after, Sale sale, int rank) noexcept nogil:
        """The position when the round has ended so."""
        cdef const Draft* draft = &self.outcomes(sale).ranked[rank].draft
        cdef const Option* option
        cdef int suit
        copy_position(after, &self.position)
        if not sale.bid:
            end_round(after)
            return
        for suit in range(SUITS):
            option = &self.work.menus[sale.seat].entries[suit][draft.entries[suit]].option
            after.players[sale.seat].towers[suit] = option.tower
            after.display[suit] = option.leftover
        end_build(after, sale.seat)

    cdef int play_round(
        self, Position* position, Deck* deck, Value* expected, Value* reached
    ) except -1 nogil:
        cdef Chances chances
        cdef Move deal
        if phase_of(position) == DEALING:
            draw_deal(deck, position, &deal)
            play_deal(position, &deal)
        self.plan(position, BATCH_BREADTH if self.evaluator.likes_batches else PLAYOUT_BREADTH)
        cdef Sale sale = self.expect(&chances, expected)
        self.write_result(position, sale, 0)
        reached[0] = self.outcomes(sale).ranked[0].value
        return 0

    cdef int play_out(
        self, Position* position, Deck* deck, int rounds, Value* value
    ) except -1 nogil:
        cdef Value reached, others  # others: what the endings that were not played would have added
        cdef int played = 0
        if rounds <= 0 or phase_of(position) == OVER:
            return leaf_value(self.evaluator, position, value)
        clear(&others)
        while played < rounds and phase_of(position) != OVER:
            self.play_round(position, deck, value, &reached)
            add_scaled(value, &others, 1)
            others = value[0]
            add_scaled(&others, &reached, -1)
            played += 1
        return played


cdef inline void sort_in(Outcome* ranked, int rank, int seat, float margin_weight) noexcept nogil:
    """Move the last outcome up to its place."""
    cdef float worth = utility(&ranked[rank].value, seat, margin_weight)
    while rank and worth > utility(&ranked[rank - 1].value, seat, margin_weight):
        ranked[rank], ranked[rank - 1] = ranked[rank - 1], ranked[rank]
        rank -= 1
