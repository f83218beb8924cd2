"""One round: shortlist builds, evaluate where each leads, and solve the auction."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free

from .._evaluation.candidates cimport add_one_build, list_candidates
from .._evaluation.leaf cimport request_value
from .._evaluation.value cimport add_scaled, clear, point_utility, utility
from .._rules.builds cimport build_from_options
from .._rules.cards cimport SUITS, highest_bit, lowest_bit
from .._rules.chance cimport draw_deal, shuffle_sample
from .._rules.options cimport Option
from .._rules.position cimport (
    DEALING, MAX_ROUNDS, OVER, copy_position, end_build, end_round, phase_of, play_deal,
)
from .._rules.tower cimport score
from .auction cimport (
    MAX_SALES, expected_value, forget_solution, is_yet_to_bid, open_auction, raises_of, set_value,
    solve, standing_of,
)
from .shortlist cimport Group, shortlist

from .._settings import MARGIN_WEIGHT

cdef Breadth PLAYOUT_BREADTH = Breadth(width=1, futility_margin=1, frugal=True)
# A user's model may not be a sum over towers, and a batch costs it little more than a position.
cdef Breadth BATCH_BREADTH = Breadth(width=2, futility_margin=INFINITY, frugal=True)


@cython.final
cdef class Planner:
    def __cinit__(
        self, LeafEvaluator evaluator not None, float margin_weight=MARGIN_WEIGHT,
        float temperature=0, bint quiescent=True,
    ):
        """If it is `quiescent`, a learned evaluator is not asked before a forced deal."""
        self.evaluator, self.margin_weight, self.temperature = evaluator, margin_weight, temperature
        self.repertoire = Repertoire(powers=~0, tears=True)
        self.playout_breadth = BATCH_BREADTH if evaluator.likes_batches else PLAYOUT_BREADTH
        if quiescent and evaluator.is_learned:
            self.quiescence = Planner(evaluator, quiescent=False)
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
                self.shortlist_builds(&passed, seat, breadth)
        if breadth.futility_margin < INFINITY:
            self.drop_poor_bids(breadth.futility_margin)
        if not position.high_bid:
            self.outcomes(Sale(0, 0)).count = 1
            sales[0], count = Sale(0, 0), 1
        for seat in range(position.seats):
            bids = self.auction.bids[seat]
            while bids:
                sales[count], count = Sale(seat, lowest_bit(bids)), count + 1
                bids &= bids - 1
        for index in range(count):
            self.request_values(sales[index], breadth.futility_margin)
        self.evaluator.flush()
        for index in range(count):
            self.rank_outcomes(sales[index])
        self.set_temperatures()
        return 0

    cdef int shortlist_builds(
        self, const Position* passed, int seat, Breadth breadth
    ) except -1 nogil:
        cdef Candidates* candidates = &self.work.candidates[seat]
        list_candidates(candidates, &self.position, seat, self.repertoire, breadth.frugal)
        self.combine_candidates(passed, seat, breadth.width)
        if not self.auction.bids[seat] and not is_yet_to_bid(&self.position, seat):
            add_one_build(candidates, &self.position, seat, self.position.high_bid)
            self.combine_candidates(passed, seat, breadth.width)
        return 0

    cdef int combine_candidates(self, const Position* passed, int seat, int width) except -1 nogil:
        cdef Candidates* candidates = &self.work.candidates[seat]
        cdef const Group* group
        cdef Outcomes* outcomes
        cdef int index, rank, suit, high_bid = self.position.high_bid
        cdef bint bidding = is_yet_to_bid(&self.position, seat)
        if phase_of(passed) != OVER:
            self.evaluator.set_potentials(passed, seat, candidates)
        cdef float untouched = score(&passed.players[seat], passed.powers)
        for suit in range(SUITS):
            untouched += candidates.of[suit][0].potential
        cdef const Beam* beam = shortlist(self.work.beams, candidates, &self.position, seat, width)
        for index in range(beam.count):
            group = &beam.groups[index]
            if group.bid > high_bid if bidding else group.bid == high_bid:
                self.auction.bids[seat] |= 1u << group.bid
                outcomes = self.outcomes(Sale(seat, group.bid))
                outcomes.count, outcomes.gain = group.count, group.entries[0].worth - untouched
                for rank in range(group.count):
                    outcomes.ranked[rank].entry = group.entries[rank]
        return 0

    cdef void drop_poor_bids(self, float futility_margin) noexcept nogil:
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
                if gain < bar - futility_margin:
                    self.auction.bids[seat] ^= 1u << bid
                bar = max(bar, gain)

    cdef int request_values(self, Sale sale, float futility_margin) except -1 nogil:
        cdef Outcomes* outcomes = self.outcomes(sale)
        cdef Outcome* ranked = outcomes.ranked
        cdef Position after
        cdef int rank
        while ranked[outcomes.count - 1].entry.worth < ranked[0].entry.worth - futility_margin:
            outcomes.count -= 1
        for rank in range(outcomes.count):
            self.write_result(&after, sale, rank)
            self.request(&after, &ranked[rank].value)
        return 0

    cdef int request(self, const Position* position, Value* value) except -1 nogil:
        cdef Position ahead
        cdef Value reached
        cdef Deck deck
        if self.quiescence is None or not is_forced(position):
            return request_value(self.evaluator, position, value)
        copy_position(&ahead, position)
        shuffle_sample(&deck, &ahead, 0, 0)
        clear(value)
        clear(&reached)
        return self.quiescence.quiesce(&ahead, &deck, MAX_ROUNDS, value, &reached)

    cdef void rank_outcomes(self, Sale sale) noexcept nogil:
        """The winner makes their best build, and so that is what the sale is worth to everyone."""
        cdef Outcomes* outcomes = self.outcomes(sale)
        cdef int rank
        for rank in range(1, outcomes.count):
            sort_in(outcomes.ranked, rank, sale.seat, self.margin_weight)
        set_value(&self.auction, sale, &outcomes.ranked[0].value, self.margin_weight)

    cdef void set_temperatures(self) noexcept nogil:
        """From points to each seat's utility. Against a single rival, a softmax gains nothing."""
        if self.temperature == 0 or self.position.seats == 2:
            return
        cdef Sale best = solve(
            &self.auction, self.position.bids_made, standing_of(&self.position)
        ).ending
        cdef const Value* value = &self.auction.values[best.seat][best.bid]
        cdef int seat
        for seat in range(self.position.seats):
            self.auction.temperatures[seat] = (
                self.temperature * point_utility(value, seat, self.margin_weight)
            )
        forget_solution(&self.auction)

    cdef inline Outcomes* outcomes(self, Sale sale) noexcept nogil:
        return &self.work.outcomes[sale.seat][sale.bid]

    cdef Sale expect(self, Value* value) noexcept nogil:
        return expected_value(
            &self.auction, self.position.bids_made, standing_of(&self.position), &self.chances,
            value,
        )

    cdef void write_build(self, Move* build, Sale sale, int rank) noexcept nogil:
        cdef const BeamEntry* entry = &self.outcomes(sale).ranked[rank].entry
        cdef const Option* options[<int>SUITS]
        cdef int suit
        for suit in range(SUITS):
            options[suit] = &self.work.candidates[sale.seat].of[suit][entry.choices[suit]].option
        build_from_options(build, &self.position, sale.seat, options)

    cdef void write_result(self, Position* after, Sale sale, int rank) noexcept nogil:
        """The position when the round has ended so."""
        cdef const BeamEntry* entry = &self.outcomes(sale).ranked[rank].entry
        cdef const Option* option
        cdef int suit
        copy_position(after, &self.position)
        if not sale.bid:
            end_round(after)
            return
        for suit in range(SUITS):
            option = &self.work.candidates[sale.seat].of[suit][entry.choices[suit]].option
            after.players[sale.seat].towers[suit] = option.tower
            after.display[suit] = option.leftover
        end_build(after, sale.seat)

    cdef int play_round(
        self, Position* position, Deck* deck, Value* value, Value* reached
    ) except -1 nogil:
        cdef Value expected
        cdef Move deal
        if phase_of(position) == DEALING:
            draw_deal(deck, position, &deal)
            play_deal(position, &deal)
        self.plan(position, self.playout_breadth)
        cdef Sale sale = self.expect(&expected)
        self.write_result(position, sale, 0)
        add_scaled(value, reached, -1)
        add_scaled(value, &expected, 1)
        reached[0] = self.auction.values[sale.seat][sale.bid]
        return 1

    cdef int quiesce(
        self, Position* position, Deck* deck, int most_rounds, Value* value, Value* reached
    ) except -1 nogil:
        cdef int played = 0
        while played < most_rounds and is_forced(position):
            played += self.play_round(position, deck, value, reached)
        return played

    cdef int play_out(
        self, Position* position, Deck* deck, int rounds, Value* value
    ) except -1 nogil:
        cdef Value reached
        cdef int played = 0
        clear(value)
        clear(&reached)
        while played < rounds and phase_of(position) != OVER:
            played += self.play_round(position, deck, value, &reached)
        if not played:
            self.request(position, value)
            self.evaluator.flush()
        return played


cdef inline void sort_in(Outcome* ranked, int rank, int seat, float margin_weight) noexcept nogil:
    """Move the last outcome up to its place."""
    cdef float worth = utility(&ranked[rank].value, seat, margin_weight)
    while rank and worth > utility(&ranked[rank - 1].value, seat, margin_weight):
        ranked[rank], ranked[rank - 1] = ranked[rank - 1], ranked[rank]
        rank -= 1
