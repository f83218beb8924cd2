"""The network plays itself, one round deep, and its games become examples for TD(lambda)."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from .._evaluation.network.architecture cimport Forecast
from .._evaluation.network.features cimport (
    Scene, TowerView, player_features, set_scene, tower_features, view_of,
)
from .._evaluation.network.network cimport Network
from .._evaluation.value cimport Value
from .._planning.auction cimport Sale
from .._planning.planner cimport Breadth, Planner
from .._rules.cards cimport SUITS
from .._rules.chance cimport (
    Deck, Random, derived, draw_deal, random_below, random_bits, random_move, shuffle,
)
from .._rules.position cimport (
    BIDDING, BUILDING, MAX_SEATS, OVER, Move, Position, phase_of, play, play_deal, set_up,
)
from .._rules.tower cimport DEFAULT_POWERS, score
from .example cimport TrainingExample


cdef enum:
    MAX_ROUNDS = 44  # twice through 110 cards
    MIXED_POWERS_ONE_IN = 5  # games; the others have all four
    # Exploration: a network that only meets good play misjudges what weaker players do.
    ODD_SALE_ONE_IN = 20  # rounds
    RANDOM_ROUND_ONE_IN = 200

# So much that players go for points alone: the network forecasts scores, whoever is ahead.
cdef float SELF_PLAY_MARGIN_WEIGHT = 100
cdef Breadth SELF_PLAY_BREADTH = Breadth(width=2, slack=1.5)


def play_games(weights, int seats, int games, uint64_t key, float decay):
    """Play `games` games, and return their examples as bytes.

    `decay` is lambda: 0 learns from the next round's forecast, 1 from the final scores.
    """
    if not 2 <= seats <= MAX_SEATS or games < 1:
        raise ValueError("self-play needs 2 to 5 seats, and at least one game")
    cdef Network network = Network(weights)
    cdef Planner planner = Planner(network, SELF_PLAY_MARGIN_WEIGHT)
    cdef size_t most = <size_t>games * MAX_ROUNDS * seats
    cdef TrainingExample* examples = <TrainingExample*>calloc(most, sizeof(TrainingExample))
    cdef size_t count = 0
    cdef int game
    if examples == NULL:
        raise MemoryError
    try:
        with nogil:
            for game in range(games):
                count += play_game(
                    planner, network, seats, derived(key, game), decay, &examples[count]
                )
        return (<char*>examples)[:count * sizeof(TrainingExample)]
    finally:
        free(examples)


cdef int play_game(
    Planner planner, Network network, int seats, uint64_t key, float decay,
    TrainingExample* examples,
) except -1 nogil:
    """Write the examples of each round, and return their number."""
    cdef bint explored[<int>MAX_ROUNDS]
    cdef Random random = Random(key)
    cdef Position position, best
    cdef Deck deck
    cdef Move deal
    cdef Sale sale
    cdef const Value* value
    cdef int rounds = 0
    cdef bint mixed = random_below(&random, MIXED_POWERS_ONE_IN) == 0
    set_up(&position, seats, random_below(&random, DEFAULT_POWERS) if mixed else DEFAULT_POWERS)
    shuffle(&deck, &position, random_bits(&random))
    while phase_of(&position) != OVER:
        describe(&examples[rounds * seats], &position)
        draw_deal(&deck, &position, &deal)
        play_deal(&position, &deal)
        planner.plan(&position, SELF_PLAY_BREADTH)
        sale = planner.best_ending()
        planner.write_result(&best, sale, 0)
        value = &planner.outcomes(sale).ranked[0].value
        bootstrap_targets(&examples[rounds * seats], network, &best, value)
        explored[rounds] = explore(planner, &position, &random)
        if not explored[rounds]:
            position = best
        rounds += 1
    blend_targets(examples, explored, rounds, seats, decay)
    return rounds * seats


cdef void describe(TrainingExample* examples, const Position* position) noexcept nogil:
    cdef int seat, suit
    cdef Scene scene
    cdef TowerView view
    set_scene(&scene, position)
    for seat in range(position.seats):
        examples[seat].stage = scene.stage
        examples[seat].score = score(&position.players[seat], position.powers)
        player_features(&examples[seat].player, position, &scene, seat)
        for suit in range(SUITS):
            view = view_of(position, &scene, seat, suit)
            tower_features(&examples[seat].towers[suit], &view)


cdef void bootstrap_targets(
    TrainingExample* examples, Network network, const Position* after, const Value* value
) noexcept nogil:
    """Set the targets to what is expected one round later."""
    cdef Forecast forecast
    cdef float mean = 0
    cdef int seat
    if phase_of(after) == OVER:
        for seat in range(after.seats):
            forecast.scores[seat] = score(&after.players[seat], after.powers)
            mean += forecast.scores[seat] / after.seats
    else:
        network.forecast(after, &forecast)
    for seat in range(after.seats):
        examples[seat].final_score = forecast.scores[seat] - mean
        examples[seat].win = value.win[seat]


cdef bint explore(Planner planner, Position* position, Random* random) noexcept nogil:
    """Now and then, end the round in some other way than the best."""
    cdef Move move
    cdef int seat = random_below(random, position.seats), bid = random_below(random, 6)
    if random_below(random, RANDOM_ROUND_ONE_IN) == 0:
        while phase_of(position) in (BIDDING, BUILDING):
            random_move(position, random, &move)
            play(position, &move)
        return True
    if random_below(random, ODD_SALE_ONE_IN) == 0 and planner.auction.bids[seat] >> bid & 1:
        planner.write_result(position, Sale(seat, bid), 0)
        return True
    return False


cdef void blend_targets(
    TrainingExample* examples, const bint* explored, int rounds, int seats, float decay
) noexcept nogil:
    """The lambda-return: blend each target with later ones, but not across an exploratory round."""
    cdef TrainingExample* example
    cdef int index
    for index in range((rounds - 1) * seats - 1, -1, -1):
        if not explored[index // seats]:
            example = &examples[index]
            example.final_score += decay * (example[seats].final_score - example.final_score)
            example.win = example[seats].win
