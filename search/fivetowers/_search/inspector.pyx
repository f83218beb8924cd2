"""Looking inside a search, for Python: any node's children, and one simulation step by step.

A path leads from the root to a node, by each node's number among its siblings.
"""

from libc.math cimport NAN
from libc.stdint cimport int64_t

from .._evaluation.value cimport Value, figures_of
from .._rules.position cimport Position
from .._rules.state cimport state_of
from .mcts cimport Search
from .tree cimport Node, is_decision

import numpy as np

from .puct import Puct


def children_at(Search search not None, path, int most):
    """The state at `path`, the number of its children, and the figures of the `most` visited."""
    cdef Position position
    cdef const Node* parent = node_at(search, path, &position)
    cdef list rows = []
    cdef int count = count_children(parent)
    for address in most_visited(parent, count, most) if most > 0 else ():
        rows.append(describe(search, parent, <const Node*><size_t>address, &position))
    return state_of(&position), count, rows


def simulate_once(Search search not None):
    """Run `Search.simulate`'s steps, and tell what each did.

    Returns the path, the rule of each step that selection chose, the nodes added, each seat's
    chance to win as evaluated, and the figures of the path's nodes before and after the back-up.
    """
    cdef Value value
    cdef int depth
    if search.root == NULL:
        raise ValueError("the search has not begun")
    search.require_idle()
    search.select()
    rules = [
        search.rule_for(search.path[depth], search.path[depth + 1]) for depth in range(search.depth)
    ]
    nodes = search.tree.nodes
    search.expand()
    before = describe_path(search)
    search.evaluate(&value)
    wins, _ = figures_of(&value, search.root_position.seats)
    search.back_up(&value)
    search.count_simulation()
    path = [search.path[depth].number for depth in range(1, search.depth + 1)]
    return path, rules, search.tree.nodes - nodes, wins, before, describe_path(search)


cdef const Node* node_at(Search search, object path, Position* position) except NULL:
    cdef const Node* node = search.root
    if node == NULL:
        raise ValueError("the search has not begun")
    position[0] = search.root_position
    for depth, number in enumerate(path):
        node = node.first_child
        while node != NULL and node.number != number:
            node = node.next_sibling
        if node == NULL:
            raise ValueError(f"the tree has no node {number!r} at step {depth} of this path")
        search.play_node(position, node)
    return node


cdef int count_children(const Node* parent) noexcept:
    cdef const Node* child = parent.first_child
    cdef int count = 0
    while child != NULL:
        child, count = child.next_sibling, count + 1
    return count


cdef list most_visited(const Node* parent, int count, int most):
    """Their addresses. NumPy ranks them, as a chance node may have hundreds of thousands."""
    cdef const Node* child = parent.first_child
    cdef int index
    cdef int64_t[::1] visits = np.empty(count, np.int64), addresses = np.empty(count, np.int64)
    for index in reversed(range(count)):  # the newest child comes first, and loses a tie
        visits[index], addresses[index], child = child.visits, <size_t>child, child.next_sibling
    return np.take(addresses, np.argsort(np.negative(visits), kind="stable")[:most]).tolist()


cdef list describe_path(Search search):
    cdef Position position = search.root_position
    cdef list rows = []
    cdef int depth
    for depth in range(search.depth):
        rows.append(describe(search, search.path[depth], search.path[depth + 1], &position))
        search.play_node(&position, search.path[depth + 1])
    return rows


cdef tuple describe(Search search, const Node* parent, const Node* child, const Position* position):
    """A move's figures are those of whoever chooses it. A deal's are those of the root's player."""
    cdef bint chosen = is_decision(parent)
    cdef int seat = parent.seat if chosen else search.root.seat
    # `puct` has no value for a move until it tries it, and Gumbel's root adds nothing to one.
    cdef bint is_puct = isinstance(search, Puct)
    cdef bint has_value = child.visits or chosen and not is_puct
    cdef bint has_bonus = chosen and (child.visits or child.prior >= 0)
    cdef Value value
    if is_puct and (parent.tries == 1 or parent == search.root and search.has_gumbel_root):
        has_bonus = False
    search.estimate(child, &value)
    return (
        child.number, search.action_at(position, child), seat, child.visits, child.prior,
        min(max(value.win[seat], 0), 1) if has_value else NAN,
        search.bonus(parent, child) if has_bonus else NAN,
    )
