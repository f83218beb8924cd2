"""Bidding against rivals who may see things a little differently.

Max^n is sure of every reply, so all the bids that it expects to be beaten look alike. Here a rival
is only likely to make their best bid, and so a bid is also worth what it gets if it stands.
"""

from libc.math cimport expf

from .._rules.position cimport BIDDING, MAX_BID
from .rounds cimport RoundSearch
from .tree cimport Node
from .._evaluation.value cimport Value, figures_of, move_towards, point_utility, utility

from .results import ranked_move


def hedged(RoundSearch search not None, list moves not None, float doubt):
    """The search's `moves`, valued anew. A bid that is `doubt` points worse is e times rarer."""
    cdef const Node* child = search.root.first_child if search.root != NULL else NULL
    cdef Value value
    cdef list result = []
    while child != NULL:
        move = moves[len(moves) - 1 - len(result)]  # the tree lists them last first
        foresee(search, child, doubt, &value)
        wins, margins = figures_of(&value, search.root_position.seats)
        result.append(
            ranked_move(move.line, search.root.seat, wins, margins, move.visits, move.error)
        )
        child = child.next_sibling
    return result[::-1]


cdef void foresee(RoundSearch search, const Node* node, float doubt, Value* mean) noexcept nogil:
    """The mean over the bids still to come, each weighted by how good it is for its bidder."""
    cdef Value values[MAX_BID + 1]
    cdef float worths[MAX_BID + 1]
    cdef const Node* child = node.first_child
    cdef float odds, total, point_worth = search.planner.point_worth
    cdef int index, best = 0, count = 0
    if node.phase != BIDDING:
        search.estimate(node, mean)
        return
    while child != NULL:
        foresee(search, child, doubt, &values[count])
        worths[count] = utility(&values[count], node.seat, point_worth)
        if worths[count] > worths[best]:
            best = count
        child, count = child.next_sibling, count + 1
    cdef float scale = doubt * point_utility(&values[best], node.seat, point_worth)
    mean[0], total = values[best], 1
    for index in range(count):
        if index != best:
            odds = expf((worths[index] - worths[best]) / scale)
            total += odds
            move_towards(mean, &values[index], odds / total)
