"""Exact play at the end of the game: every deal, every bid and every build.

Each player plays to win and, of moves that win equally often, for the largest margin.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from .._evaluation.value cimport Value, value_of_scores
from .._planning.auction cimport (
    Auction, Reply, Sale, is_yet_to_bid, list_replies, open_auction, solve, standing_of,
    utilities_to_set,
)
from .._rules.builds cimport Lister, begin_listing, next_build
from .._rules.cards cimport SUITS, Bag, card_of, count_cards, is_empty, lowest_bit
from .._rules.convert cimport action_object
from .._rules.position cimport (
    BIDDING, BUILDING, MAX_BID, MAX_SEATS, OVER, Move, Position, cards_drawn, cards_filled,
    copy_position, end_round, next_pile, phase_of, play_bid, play_build, play_deal, to_move,
)
from .._rules.reach cimport highest_bid
from .._rules.state cimport State
from .._rules.tower cimport Player, score
from .last_round cimport BestBuilds, LastRound
from .trail cimport Exact, Trail, recall, remember

from .results import Paused, Unsolvable, ranked_move


cdef extern from "portable.h" nogil:
    double now "ft_now"()


cdef enum:
    MAX_CARDS_TO_COME = 12  # 792 deals, each followed by 21: beyond that, do not even try
    STEPS_A_LOOK = 64  # between looks at the clock and at Ctrl-C
    MOST_RANKED = 100  # builds
    MOST_LAST_BUILDS = 1_000_000  # that are listed in the last round, even with no clock
    LAST_BUILDS_A_LOOK = 1024

cdef double TIE_BREAK = 1e-9  # for a point: too little to outweigh a difference in winning chances


cdef struct SolvedRound:
    Auction auction
    Exact values[<int>MAX_SEATS][MAX_BID + 1]  # [winner][bid]; [0][0] is everyone passing
    Move builds[<int>MAX_SEATS][MAX_BID + 1]


cdef struct ValuedBuild:
    Move build
    Exact value


# The best of the builds that have been offered, best first. Of equal ones, the earliest is first.
cdef struct Ranking:
    ValuedBuild best[<int>MOST_RANKED]
    int count, room
    int64_t offered


# Whoever did not build in the round before meets the last display again and again.
cdef struct Memo:
    Player player
    Bag display[<int>SUITS]
    BestBuilds best


cdef inline bint is_last_round(const Position* position) noexcept nogil:
    return position.cycle == 2 and is_empty(position.draw)


cdef int count_to_come(const Position* position) noexcept nogil:
    """How many more cards will be dealt, if nobody builds."""
    if position.cycle == 2:
        return count_cards(position.draw)
    return (
        2 * count_cards(position.draw) + count_cards(position.discard)
        + count_cards(position.display)
    )


def solve_moves(
    State state not None, double seconds, int64_t steps, int rounds, bint best_only, played,
    double slice_seconds,
):
    """Every bid, or the best builds, with their exact values. It yields between slices of time.

    Returns those moves, the value of the build `played` if there is one, how many moves are legal
    if they were counted, the number of rounds seen, and the seconds used. Raises `Unsolvable` past
    `seconds`, past `steps` builds and deals, or past a depth of `rounds`; never in the last round.
    """
    if phase_of(&state.position) not in (BIDDING, BUILDING):
        raise ValueError("the solver begins with a bid or a build")
    require_few_cards(count_to_come(&state.position))
    cdef Solver solver = Solver(steps, rounds)
    cdef double started, used = 0
    while True:
        started = now()
        solver.deadline, solver.pause = started + seconds - used, started + slice_seconds
        try:
            return (*solver.answer(state, best_only, played), solver.rounds, used + now() - started)
        except Paused:
            used += now() - started
        yield


cdef int require_few_cards(int count) except -1 nogil:
    if count > MAX_CARDS_TO_COME:
        with gil:
            raise Unsolvable(
                f"too many deals to count: more than {<int>MAX_CARDS_TO_COME} cards may be to come"
            )
    return 0


@cython.final
@cython.internal
cdef class Solver:
    cdef LastRound last_round
    cdef Memo memos[<int>MAX_SEATS]
    cdef Trail trail
    cdef double deadline, pause
    cdef int64_t steps_left
    cdef int rounds, most_rounds

    def __cinit__(self, int64_t steps, int most_rounds):
        self.rounds, self.most_rounds = 1, most_rounds
        self.last_round, self.steps_left = LastRound(), steps

    def __dealloc__(self):
        free(self.trail.finished)

    cdef tuple answer(self, State state, bint best_only, object played):
        cdef const Position* position = &state.position
        cdef SolvedRound solved
        self.trail.place = 0
        if phase_of(position) == BIDDING:
            with nogil:
                self.solve_round(position, &solved, 1)
            bids = ranked_bids(position, &solved)
            return bids, None, len(bids)
        builds, legal = self.ranked_builds(position, best_only)
        valued = None
        if played is not None:
            valued = {move.action: move for move in builds}.get(played)
            valued = valued or self.value_build(state, played)
        return builds, valued, legal

    cdef int solve_round(
        self, const Position* position, SolvedRound* solved, int depth
    ) except -1 nogil:
        cdef Position after
        cdef int seat, bid, highest
        cdef bint last = is_last_round(position)
        if depth > self.most_rounds:
            with gil:
                raise Unsolvable(f"the game may go on for more than {self.most_rounds} rounds")
        self.rounds = max(self.rounds, depth)
        open_auction(&solved.auction, position)
        if not position.high_bid:
            copy_position(&after, position)
            end_round(&after)
            self.solve_deals(&after, &solved.values[0][0], depth)
            set_utilities(solved, position.seats, 0, 0)
        for seat in range(position.seats):
            if is_yet_to_bid(position, seat):
                bid, highest = position.high_bid + 1, highest_bid(position, seat)
            elif position.high_bid and seat == position.high_bidder:
                bid = highest = position.high_bid
            else:
                continue
            while bid <= highest:
                if last:
                    self.build_last(position, seat, bid, solved)
                else:
                    self.try_every_build(position, seat, bid, solved, depth)
                set_utilities(solved, position.seats, seat, bid)
                solved.auction.bids[seat] |= 1u << bid
                bid += 1
        return 0

    cdef int solve_deals(self, const Position* position, Exact* mean, int depth) except -1 nogil:
        """The value between rounds: the mean over every choice of cards from the pile."""
        cdef uint8_t cards[128]
        cdef int chosen[5]
        cdef int scores[<int>MAX_SEATS]
        cdef Exact value
        cdef Move deal
        cdef size_t start = self.trail.place
        cdef int index, deals = 0, count = list_pile(next_pile(position), cards)
        cdef int size = cards_drawn(position), certain = 0
        if phase_of(position) == OVER:
            write_scores(scores, position)
            write_final(mean, scores, position.seats)
            return 0
        if recall(&self.trail, 2 * depth, mean):
            return 0
        require_few_cards(count)  # paid tree cards may have swollen the pile
        memset(mean, 0, sizeof(Exact))
        if cards_filled(position):  # the whole pile is dealt, and the choice is among the discards
            certain, size = list_pile(position.draw, deal.cards), cards_filled(position)
            count = list_pile(position.discard, cards)
        deal.count = certain + size
        for index in range(size):
            chosen[index] = index
        while True:
            for index in range(size):
                deal.cards[certain + index] = cards[chosen[index]]
            self.solve_deal(position, &deal, &value, depth)
            for index in range(position.seats):
                mean.win[index] += value.win[index]
                mean.margin[index] += value.margin[index]
            deals += 1
            if not next_choice(chosen, size, count):
                break
        for index in range(position.seats):
            mean.win[index] /= deals
            mean.margin[index] /= deals
        return self.finish_step(start, 2 * depth, mean)

    cdef int solve_deal(
        self, const Position* position, const Move* deal, Exact* value, int depth
    ) except -1 nogil:
        cdef SolvedRound solved
        cdef Position after
        cdef size_t start = self.trail.place
        if recall(&self.trail, 2 * depth + 1, value):
            return 0
        copy_position(&after, position)
        play_deal(&after, deal)
        self.solve_round(&after, &solved, depth + 1)
        cdef Sale sale = solve(&solved.auction, 0, Sale(0, 0)).ending
        value[0] = solved.values[sale.seat][sale.bid]
        return self.finish_step(start, 2 * depth + 1, value)

    cdef int try_every_build(
        self, const Position* position, int seat, int bid, SolvedRound* solved, int depth
    ) except -1 nogil:
        cdef Position won, after
        cdef Lister lister
        cdef Move build
        cdef Exact value
        cdef Exact* kept = &solved.values[seat][bid]
        cdef bint first = True
        copy_position(&won, position)
        won.high_bidder, won.high_bid = seat, bid
        begin_listing(&lister, &won)
        while next_build(&lister, &build):
            copy_position(&after, &won)
            play_build(&after, seat, &build)
            self.solve_deals(&after, &value, depth)
            if first or exact_utility(&value, seat) > exact_utility(kept, seat):
                kept[0], solved.builds[seat][bid], first = value, build, False
        return 0

    cdef int build_last(
        self, const Position* position, int seat, int bid, SolvedRound* solved
    ) except -1 nogil:
        cdef const BestBuilds* best = self.best_last(position, seat)
        cdef int scores[<int>MAX_SEATS]
        write_scores(scores, position)
        scores[seat] = best.scores[bid]
        write_final(&solved.values[seat][bid], scores, position.seats)
        solved.builds[seat][bid] = best.builds[bid]
        return 0

    cdef const BestBuilds* best_last(self, const Position* position, int seat) except NULL nogil:
        cdef Memo* memo = &self.memos[seat]
        if memcmp(&memo.player, &position.players[seat], sizeof(Player)) or memcmp(
            memo.display, position.display, sizeof(memo.display)
        ):
            self.last_round.solve(position, seat, &memo.best)
            memo.player = position.players[seat]
            memcpy(memo.display, position.display, sizeof(memo.display))
        return &memo.best

    cdef tuple ranked_builds(self, const Position* position, bint best_only):
        """The true top of the legal builds, and how many are legal if all were listed."""
        cdef Ranking ranking
        cdef SolvedRound solved
        cdef bint is_whole = False
        cdef int place
        ranking.count, ranking.room, ranking.offered = 0, 1 if best_only else MOST_RANKED, 0
        moves = []
        if is_last_round(position):  # its best build is found without listing the others
            with nogil:
                self.solve_round(position, &solved, 1)
            moves.append(solved_move(position, &solved, standing_of(position), 0))
        if not (moves and best_only):
            with nogil:
                is_whole = self.offer_every_build(position, &ranking)
        if not is_whole:
            return moves, None
        first = moves[0].action if moves else None
        for place in range(ranking.count):
            build = action_object(position, &ranking.best[place].build)
            if build != first:
                moves.append(exact_move([build], position, &ranking.best[place].value))
        return moves[:ranking.room], ranking.offered

    cdef bint offer_every_build(self, const Position* position, Ranking* ranking) except -1 nogil:
        """False if the last round has too many of them."""
        cdef Position after
        cdef Lister lister
        cdef ValuedBuild valued
        begin_listing(&lister, position)
        while next_build(&lister, &valued.build):
            if is_last_round(position) and (ranking.offered + 1) % LAST_BUILDS_A_LOOK == 0:
                if ranking.offered >= MOST_LAST_BUILDS or self.must_stop():
                    return False
            copy_position(&after, position)
            play_build(&after, position.high_bidder, &valued.build)
            self.solve_deals(&after, &valued.value, 1)
            offer(ranking, &valued, position.high_bidder)
        return True

    cdef object value_build(self, State state, object build):
        cdef State after = state.apply(build)
        cdef Exact value
        with nogil:
            self.solve_deals(&after.position, &value, 1)
        return exact_move([build], &state.position, &value)

    cdef int finish_step(self, size_t start, int ply, const Exact* value) except -1 nogil:
        cdef double time = now()
        if self.pause < INFINITY:
            remember(&self.trail, start, ply, value)
        self.steps_left -= 1
        if self.steps_left % STEPS_A_LOOK and self.steps_left > 0:
            if time < min(self.deadline, self.pause):
                return 0
        if self.must_stop():
            with gil:
                raise Unsolvable("too many builds and deals to try them all in the time allowed")
        if time >= self.pause:
            with gil:
                raise Paused
        return 0

    cdef bint must_stop(self) except -1 nogil:
        with gil:
            PyErr_CheckSignals()
            return self.steps_left < 0 or now() >= self.deadline


cdef inline double exact_utility(const Exact* value, int seat) noexcept nogil:
    return value.win[seat] + TIE_BREAK * value.margin[seat]


cdef void offer(Ranking* ranking, const ValuedBuild* valued, int seat) noexcept nogil:
    cdef double utility = exact_utility(&valued.value, seat)
    cdef int place = ranking.count
    ranking.offered += 1
    while place and utility > exact_utility(&ranking.best[place - 1].value, seat):
        if place < ranking.room:
            ranking.best[place] = ranking.best[place - 1]
        place -= 1
    if place < ranking.room:
        ranking.best[place] = valued[0]
        ranking.count = min(ranking.count + 1, ranking.room)


cdef void set_utilities(SolvedRound* solved, int seats, int winner, int bid) noexcept nogil:
    cdef const Exact* value = &solved.values[winner][bid]
    cdef double* utilities = utilities_to_set(&solved.auction, Sale(winner, bid))
    cdef int seat
    for seat in range(seats):
        utilities[seat] = exact_utility(value, seat)


cdef inline void write_scores(int* scores, const Position* position) noexcept nogil:
    cdef int seat
    for seat in range(position.seats):
        scores[seat] = score(&position.players[seat], position.powers)


cdef void write_final(Exact* exact, const int* scores, int seats) noexcept nogil:
    cdef Value value
    cdef int seat
    value_of_scores(&value, scores, seats)
    for seat in range(seats):
        # A share of a win is a multiple of 1/60, which a float holds only roughly.
        exact.win[seat] = <int>(value.win[seat] * 60 + 0.5) / 60.0
        exact.margin[seat] = value.margin[seat]


cdef int list_pile(const Bag* pile, uint8_t* cards) noexcept nogil:
    cdef int suit, count = 0
    cdef Bag rest
    for suit in range(SUITS):
        rest = pile[suit]
        while rest:
            cards[count] = card_of(suit, lowest_bit(rest) & 15)
            count += 1
            rest &= rest - 1
    return count


cdef bint next_choice(int* chosen, int size, int count) noexcept nogil:
    """Step to the next rising choice of `size` numbers below `count`, if there is one."""
    cdef int index = size - 1
    while index >= 0 and chosen[index] == count - size + index:
        index -= 1
    if index < 0:
        return False
    chosen[index] += 1
    while index + 1 < size:
        chosen[index + 1] = chosen[index] + 1
        index += 1
    return True


cdef list ranked_bids(const Position* position, SolvedRound* solved):
    cdef Sale standing = standing_of(position)
    cdef Reply replies[MAX_BID + 1]
    cdef Reply reply
    return [
        solved_move(position, solved, reply.subgame.ending, reply.bid)
        for reply in replies[:list_replies(&solved.auction, position.bids_made, standing, replies)]
    ]


cdef object solved_move(const Position* start, SolvedRound* solved, Sale sale, int first_bid):
    cdef Position position = start[0]
    cdef Move move
    cdef list line = []
    while phase_of(&position) == BIDDING:
        move.bid = first_bid
        if line:
            move.bid = solve(&solved.auction, position.bids_made, standing_of(&position)).best_bid
        line.append(action_object(&position, &move))
        play_bid(&position, move.bid)
    if sale.bid:
        line.append(action_object(&position, &solved.builds[sale.seat][sale.bid]))
    return exact_move(line, start, &solved.values[sale.seat][sale.bid])


cdef object exact_move(list line, const Position* start, const Exact* value):
    cdef int seat
    wins = [value.win[seat] for seat in range(start.seats)]
    margins = [value.margin[seat] for seat in range(start.seats)]
    return ranked_move(line, to_move(start), wins, margins, 0, 0.0)
