"""A quick match between two evaluators, each one round deep, for the learning curve."""

from libc.stdint cimport uint64_t

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.value cimport Value, final_value
from .._planning.auction cimport solve, standing_of
from .._planning.planner cimport Breadth, Planner
from .._rules.chance cimport Deck, derived, draw_deal, shuffle
from .._rules.position cimport (
    BIDDING, DEALING, OVER, Move, Position, phase_of, play_bid, play_deal, to_move,
)
from .._rules.state cimport State

cdef Breadth DUEL_BREADTH = Breadth(width=4, futility_margin=3, frugal=False)


def duel(
    LeafEvaluator evaluator not None, LeafEvaluator rival not None, State start not None,
    int deals, uint64_t key,
):
    """One `evaluator` among rivals, in every seat of each deal: its win share and mean margin."""
    if phase_of(&start.position) != DEALING or deals < 1:
        raise ValueError("a duel begins before a deal, and needs at least one")
    cdef Planner ours = Planner(evaluator, quiescent=False)
    cdef Planner theirs = Planner(rival, quiescent=False)
    cdef Position position
    cdef Deck deck
    cdef Value value
    cdef Move move
    cdef double wins = 0, margins = 0
    cdef int deal, seat, seats = start.position.seats
    with nogil:
        for deal in range(deals):
            for seat in range(seats):
                position = start.position
                shuffle(&deck, &position, derived(key, deal))
                while phase_of(&position) != OVER:
                    if phase_of(&position) == DEALING:
                        draw_deal(&deck, &position, &move)
                        play_deal(&position, &move)
                    elif to_move(&position) == seat:
                        make_move(ours, &position)
                    else:
                        make_move(theirs, &position)
                final_value(&value, &position)
                wins += value.win[seat]
                margins += value.margin[seat]
    return wins / (deals * seats), margins / (deals * seats)


cdef int make_move(Planner planner, Position* position) except -1 nogil:
    planner.plan(position, DUEL_BREADTH)
    if phase_of(position) == BIDDING:
        play_bid(
            position, solve(&planner.auction, position.bids_made, standing_of(position)).best_bid
        )
    else:
        planner.write_result(position, standing_of(position), 0)
    return 0
