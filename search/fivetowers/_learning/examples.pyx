"""The network plays itself, one round deep, and some endings of its rounds become examples.

One deal's outcome is far noisier than the network is wrong. So a target is a mean over deals that
cover the pile evenly, and the endings that a player chose between meet the same deals.
"""

cimport cython
from libc.math cimport INFINITY, fabsf
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from .._evaluation.network.architecture cimport Forecast
from .._evaluation.network.network cimport Network
from .._evaluation.value cimport Value, clear
from .._planning.auction cimport Chances, Sale
from .._planning.planner cimport Breadth, Outcomes, Planner
from .._rules.cards cimport count_cards
from .._rules.chance cimport (
    Deck, Random, derived, draw_deal, random_below, random_bits, random_move, random_share, shuffle,
    shuffle_sample,
)
from .._rules.position cimport (
    BIDDING, BUILDING, DISPLAY_SIZE, FULL_LAST_DISPLAY, MAX_BID, MAX_ROUNDS, MAX_SEATS, OVER,
    STARTER_ROTATES, Move, Position, copy_position, next_pile, phase_of, play, play_deal, set_up,
)
from .._rules.tower cimport DEFAULT_POWERS, score
from .example cimport MAX_SIBLINGS, Target, TrainingExample, example_size

from .._settings import TEMPERATURE


cdef enum:
    MIXED = -1  # rules that are chosen for each game
    MIXED_POWERS_ONE_IN = 5  # games; the others have all four
    HOUSE_RULES_ONE_IN = 5
    # Exploration: a network that only meets good play misjudges what weaker players do.
    ODD_SALE_ONE_IN = 20  # rounds
    RANDOM_ROUND_ONE_IN = 100
    # The mean for each sibling. Where a target takes more deals, fewer rounds get one.
    DEALS_A_ROUND = 3

# So much that players go for points alone: the network forecasts scores, whoever is ahead.
cdef float SELF_PLAY_MARGIN_WEIGHT = 100
cdef Breadth GAME_BREADTH = Breadth(width=2, futility_margin=2.5, frugal=False)
cdef Breadth SAMPLE_BREADTH = Breadth(width=2, futility_margin=1, frugal=True)
cdef float SIBLING_SPREAD = 3  # points: endings this close to the best may all become siblings
cdef float LEAST_CHANCE = 0.005  # of a sale, to count towards a target; the likeliest has more


def play_games(
    weights, int seats, int games, uint64_t key, float decay, int most_deals, powers=None,
    house=None,
):
    """Play `games` games, and return their examples as bytes.

    `decay` is lambda: after each round, a sample goes on to the next with this chance. `powers`
    and `house` are bits, or None for the usual mix.
    """
    if not 2 <= seats <= MAX_SEATS or games < 1 or most_deals < 1:
        raise ValueError("self-play needs 2 to 5 seats, and at least one game and one deal")
    cdef SelfPlay self_play = SelfPlay(Network(weights), seats, games, decay, most_deals)
    self_play.powers = MIXED if powers is None else powers & DEFAULT_POWERS
    self_play.house = MIXED if house is None else house & (STARTER_ROTATES | FULL_LAST_DISPLAY)
    cdef int game
    with nogil:
        for game in range(games):
            self_play.play_game(derived(key, game))
    return self_play.batch[:self_play.size]


cdef struct Ending:
    int seat, bid, rank  # rank: of the build
    float distance  # from the best ending


@cython.final
@cython.internal
cdef class SelfPlay:
    cdef Network network
    cdef Planner planner, sampler
    cdef Random random
    cdef int seats, most_deals, powers, house
    cdef float decay
    cdef char* batch
    cdef size_t size

    def __cinit__(self, Network network not None, int seats, int games, decay, most_deals):
        self.network, self.seats, self.decay, self.most_deals = network, seats, decay, most_deals
        self.planner = Planner(network, SELF_PLAY_MARGIN_WEIGHT, TEMPERATURE, quiescent=False)
        self.sampler = Planner(network, SELF_PLAY_MARGIN_WEIGHT, TEMPERATURE, quiescent=False)
        self.sampler.playout_breadth = SAMPLE_BREADTH
        self.batch = <char*>calloc(games, MAX_ROUNDS * MAX_SIBLINGS * sizeof(TrainingExample))
        if self.batch == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.batch)

    cdef int play_game(self, uint64_t key) except -1 nogil:
        cdef Position position
        cdef Value value
        cdef Deck deck
        cdef Move deal
        cdef Sale sale
        self.random = Random(key)
        self.choose_rules(&position)
        shuffle(&deck, &position, random_bits(&self.random))
        while phase_of(&position) != OVER:
            draw_deal(&deck, &position, &deal)
            play_deal(&position, &deal)
            self.planner.plan(&position, GAME_BREADTH)
            sale = self.planner.expect(&value)
            self.add_siblings(sale)
            if not self.explore(&position):
                self.planner.write_result(&position, sale, 0)
        return 0

    cdef void choose_rules(self, Position* position) noexcept nogil:
        cdef int powers = random_below(&self.random, DEFAULT_POWERS)
        set_up(position, self.seats, powers if self.one_in(MIXED_POWERS_ONE_IN) else DEFAULT_POWERS)
        if self.one_in(HOUSE_RULES_ONE_IN):
            position.house = 1 + random_below(&self.random, 3)
        if self.powers != MIXED:
            position.powers = self.powers
        if self.house != MIXED:
            position.house = self.house

    cdef inline bint one_in(self, int times) noexcept nogil:
        return random_below(&self.random, times) == 0

    cdef bint explore(self, Position* position) noexcept nogil:
        """Now and then, end the round in some other way than the best."""
        cdef Move move
        cdef int seat = random_below(&self.random, self.seats), bid = random_below(&self.random, 6)
        if self.one_in(RANDOM_ROUND_ONE_IN):
            while phase_of(position) in (BIDDING, BUILDING):
                random_move(position, &self.random, &move)
                play(position, &move)
            return True
        if self.one_in(ODD_SALE_ONE_IN) and self.planner.auction.bids[seat] >> bid & 1:
            self.planner.write_result(position, Sale(seat, bid), 0)
            return True
        return False

    cdef int add_siblings(self, Sale best) except -1 nogil:
        """Make examples of the planned round's best ending and of some that come close."""
        cdef Position positions[<int>MAX_SIBLINGS]
        cdef Ending endings[<int>MAX_SIBLINGS]
        cdef Ending ending
        cdef TrainingExample* example
        cdef int index, count = 0
        for ending in endings[:self.choose_endings(endings, best)]:
            self.planner.write_result(&positions[count], Sale(ending.seat, ending.bid), ending.rank)
            count += phase_of(&positions[count]) != OVER
        cdef int deals = min(deals_to_cover(&positions[0]), self.most_deals)
        cdef uint64_t key = random_bits(&self.random)
        if random_below(&self.random, deals) >= DEALS_A_ROUND:
            return 0
        for index in range(count):
            example = <TrainingExample*>&self.batch[self.size]
            example.siblings, self.size = count, self.size + example_size(self.seats)
            copy_position(&example.position, &positions[index])
            self.sample(&example.target, &positions[index], deals, key)
        return 0

    cdef int choose_endings(self, Ending* endings, Sale best) noexcept nogil:
        cdef const Value* value = &self.planner.outcomes(best).ranked[0].value
        cdef const Outcomes* outcomes
        cdef float distance
        cdef int seat, bid, rank, count = 1
        endings[0] = Ending(best.seat, best.bid, 0, -INFINITY)
        for seat in range(self.seats):
            for bid in range(MAX_BID + 1):
                if not (self.planner.auction.bids[seat] >> bid & 1 or seat == bid == 0):
                    continue
                outcomes = self.planner.outcomes(Sale(seat, bid))
                for rank in range(seat == best.seat and bid == best.bid, outcomes.count):
                    distance = fabsf(outcomes.ranked[rank].value.margin[seat] - value.margin[seat])
                    distance += SIBLING_SPREAD * random_share(&self.random)
                    count = keep_closest(endings, count, Ending(seat, bid, rank, distance))
        return count

    cdef int sample(
        self, Target* target, const Position* start, int deals, uint64_t key
    ) except -1 nogil:
        """Add up the mean of what is expected a round later, or more with the chance lambda."""
        cdef Random horizons = Random(key)
        cdef Position position
        cdef Value value, reached
        cdef Deck deck
        cdef int number
        for number in range(deals):
            copy_position(&position, start)
            shuffle_sample(&deck, &position, key, number)
            clear(&value)
            clear(&reached)
            while True:
                self.sampler.play_round(&position, &deck, &value, &reached)
                self.sampler.quiesce(&position, &deck, MAX_ROUNDS, &value, &reached)
                if phase_of(&position) == OVER or random_share(&horizons) >= self.decay:
                    break
            self.add_expectation(target, &self.sampler.chances, &value, <float>1 / deals)
        return 0

    cdef void add_expectation(
        self, Target* target, const Chances* chances, const Value* value, float share
    ) noexcept nogil:
        """Add a share of the scores and wins that the sampler's round leads to."""
        cdef Target sums = Target([0, 0, 0, 0, 0], [0, 0, 0, 0, 0])
        cdef Position after
        cdef float total = 0
        cdef int seat, bid
        for seat in range(self.seats):
            for bid in range(MAX_BID + 1):
                if chances.of[seat][bid] >= LEAST_CHANCE:
                    self.sampler.write_result(&after, Sale(seat, bid), 0)
                    self.add_scores(sums.scores, &after, chances.of[seat][bid])
                    total += chances.of[seat][bid]
        for seat in range(self.seats):
            target.scores[seat] += share * sums.scores[seat] / total
            target.wins[seat] += share * value.win[seat]

    cdef void add_scores(self, float* scores, const Position* position, float share) noexcept nogil:
        cdef Forecast forecast
        cdef float mean = 0
        cdef int seat
        if phase_of(position) == OVER:
            for seat in range(self.seats):
                forecast.scores[seat] = score(&position.players[seat], position.powers)
                mean += forecast.scores[seat] / self.seats
        else:
            self.network.forecast(position, &forecast)
        for seat in range(self.seats):
            scores[seat] += share * (forecast.scores[seat] - mean)


cdef inline int deals_to_cover(const Position* position) noexcept nogil:
    """So many deals show each card of the pile once. Two are too noisy, so they are repeated."""
    cdef int deals = (count_cards(next_pile(position)) - 1) // DISPLAY_SIZE + 1
    return 4 if deals == 2 else deals


cdef inline int keep_closest(Ending* endings, int count, Ending ending) noexcept nogil:
    """Sort one more into a full or shorter list, and return its new length."""
    cdef int place = count
    while endings[place - 1].distance > ending.distance:
        if place < MAX_SIBLINGS:
            endings[place] = endings[place - 1]
        place -= 1
    if place < MAX_SIBLINGS:
        endings[place] = ending
    return min(count + 1, <int>MAX_SIBLINGS)
