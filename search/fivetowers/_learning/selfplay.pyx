"""The network plays itself, one round deep, and its games become lessons by TD(lambda)."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free

from .._planning.auction cimport Sale
from .._evaluation.network.features cimport (
    Scene, TowerView, player_features, set_scene, tower_features, view_of,
)
from .._evaluation.network.network cimport Forecast, Network
from .._planning.planner cimport Care, Planner
from .._evaluation.value cimport Value
from .._rules.cards cimport SUITS
from .._rules.chance cimport (
    Deck, Random, derived, draw_deal, random_below, random_bits, random_move, shuffle,
)
from .._rules.position cimport (
    BIDDING, BUILDING, MAX_SEATS, OVER, Move, Position, phase_of, play, play_deal, set_up,
)
from .._rules.tower cimport ALL_POWERS, score
from .example cimport Lesson


cdef enum:
    MAX_ROUNDS = 44  # twice through 110 cards
    MIXED_POWERS_ONE_IN = 5  # games; the others have all four
    # A network that only meets good play misjudges what weaker players do.
    ODD_SALE_ONE_IN = 20  # rounds
    RANDOM_ROUND_ONE_IN = 200

# So much that players go for points alone: the network forecasts scores, whoever is ahead.
cdef float POINT_WORTH = 100
cdef Care CARE = Care(width=2, slack=1.5)


def play_games(weights, int seats, int games, uint64_t key, float decay):
    """Play `games` games, and return their lessons as bytes.

    `decay` is lambda: 0 learns from the next round's forecast, 1 from the final scores.
    """
    if not 2 <= seats <= MAX_SEATS or games < 1:
        raise ValueError("self-play needs 2 to 5 seats, and at least one game")
    cdef Network network = Network(weights)
    cdef Planner planner = Planner(network, POINT_WORTH)
    cdef Lesson* lessons = <Lesson*>calloc(<size_t>games * MAX_ROUNDS * seats, sizeof(Lesson))
    cdef size_t count = 0
    cdef int game
    if lessons == NULL:
        raise MemoryError
    try:
        with nogil:
            for game in range(games):
                count += play_game(
                    planner, network, seats, derived(key, game), decay, &lessons[count]
                )
        return (<char*>lessons)[:count * sizeof(Lesson)]
    finally:
        free(lessons)


cdef int play_game(
    Planner planner, Network network, int seats, uint64_t key, float decay, Lesson* lessons
) except -1 nogil:
    """Write the lessons of each round, and return their number."""
    cdef bint strayed[<int>MAX_ROUNDS]
    cdef Random random = Random(key)
    cdef Position position, best
    cdef Deck deck
    cdef Move deal
    cdef Sale sale
    cdef int rounds = 0
    cdef bint mixed = random_below(&random, MIXED_POWERS_ONE_IN) == 0
    set_up(&position, seats, random_below(&random, ALL_POWERS) if mixed else ALL_POWERS)
    shuffle(&deck, &position, random_bits(&random))
    while phase_of(&position) != OVER:
        describe(&lessons[rounds * seats], &position)
        draw_deal(&deck, &position, &deal)
        play_deal(&position, &deal)
        planner.plan(&position, CARE)
        sale = planner.best_ending()
        planner.write_result(&best, sale, 0)
        aim_at(&lessons[rounds * seats], network, &best, &planner.outcomes(sale).ranked[0].value)
        strayed[rounds] = stray(planner, &position, &random)
        if not strayed[rounds]:
            position = best
        rounds += 1
    look_back(lessons, strayed, rounds, seats, decay)
    return rounds * seats


cdef void describe(Lesson* lessons, const Position* position) noexcept nogil:
    cdef int seat, suit
    cdef Scene scene
    cdef TowerView view
    set_scene(&scene, position)
    for seat in range(position.seats):
        lessons[seat].stage = scene.stage
        lessons[seat].score = score(&position.players[seat], position.powers)
        player_features(&lessons[seat].player, position, &scene, seat)
        for suit in range(SUITS):
            view = view_of(position, &scene, seat, suit)
            tower_features(&lessons[seat].towers[suit], &view)


cdef void aim_at(
    Lesson* lessons, Network network, const Position* after, const Value* value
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
        lessons[seat].final_score, lessons[seat].win = forecast.scores[seat] - mean, value.win[seat]


cdef bint stray(Planner planner, Position* position, Random* random) noexcept nogil:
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


cdef void look_back(
    Lesson* lessons, const bint* strayed, int rounds, int seats, float decay
) noexcept nogil:
    """Blend each target with the later ones, but not across a round that was played badly."""
    cdef Lesson* lesson
    cdef int index
    for index in range((rounds - 1) * seats - 1, -1, -1):
        if not strayed[index // seats]:
            lesson = &lessons[index]
            lesson.final_score += decay * (lesson[seats].final_score - lesson.final_score)
            lesson.win = lesson[seats].win
