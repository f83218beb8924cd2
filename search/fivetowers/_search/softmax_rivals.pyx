"""Bidding against rivals who choose by a softmax, as they may see things a little differently.

Max^n is sure of every reply, so all the bids that it expects to be beaten look alike. Here a rival
is only likely to make their best bid, and so a bid is also worth what it gets if it stands.
"""

from libc.math cimport expf

from .._evaluation.value cimport Value, figures_of, move_towards, point_utility, utility
from .._rules.position cimport BIDDING, MAX_BID
from .rounds cimport RoundSearch
from .tree cimport Node

from .results import ranked_move


def against_softmax_rivals(RoundSearch search not None, list moves not None, float temperature):
    """Its `moves`, valued anew. A bid that is `temperature` points worse is e times rarer."""
    cdef const Node* child = search.root.first_child if search.root != NULL else NULL
    cdef Value value
    cdef list result = []
    while child != NULL:
        move = moves[len(moves) - 1 - len(result)]  # the tree lists them last first
        softmax_mean(search, child, temperature, &value)
        wins, margins = figures_of(&value, search.root_position.seats)
        result.append(
            ranked_move(move.line, search.root.seat, wins, margins, move.visits, move.error)
        )
        child = child.next_sibling
    return result[::-1]


cdef void softmax_mean(
    RoundSearch search, const Node* node, float temperature, Value* mean
) noexcept nogil:
    """The mean over the bids still to come, each weighted by how good it is for its bidder."""
    cdef Value values[MAX_BID + 1]
    cdef float utilities[MAX_BID + 1]
    cdef const Node* child = node.first_child
    cdef float odds, total, margin_weight = search.planner.margin_weight
    cdef int index, best = 0, count = 0
    if node.phase != BIDDING:
        search.estimate(node, mean)
        return
    while child != NULL:
        softmax_mean(search, child, temperature, &values[count])
        utilities[count] = utility(&values[count], node.seat, margin_weight)
        if utilities[count] > utilities[best]:
            best = count
        child, count = child.next_sibling, count + 1
    cdef float scale = temperature * point_utility(&values[best], node.seat, margin_weight)
    mean[0], total = values[best], 1
    for index in range(count):
        if index != best:
            odds = expf((utilities[index] - utilities[best]) / max(scale, <float>1e-20))
            total += odds
            move_towards(mean, &values[index], odds / total)
