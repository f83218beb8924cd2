"""Textbook MCTS: UCB1 at every decision, one new node a simulation, and plain averages."""

cimport cython
from libc.math cimport INFINITY, logf, sqrtf
from libc.string cimport memcmp, memset

from .._evaluation.leaf cimport leaf_value
from .._evaluation.rollouts cimport finish_round
from .._evaluation.value cimport Value, move_towards
from .._rules.chance cimport random_move
from .._rules.position cimport BIDDING, BUILDING, DEALING, OVER, Move, has_one_deal
from .._rules.reach cimport legal_raises
from .mcts cimport Search
from .tree cimport Node


@cython.final
cdef class Uct(Search):
    cdef float exploration
    cdef float widening, build_widening  # deals and builds are too many to try them all
    cdef int most_rounds

    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.exploration, self.most_rounds = settings.exploration, settings.rounds
        self.widening, self.build_widening = settings.widening, settings.build_widening

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        if self.is_at_horizon(node):
            return node
        if node.phase == DEALING:
            return self.revisited_deal(node)
        if self.has_untried_move(node):
            return node
        cdef Node* best = node
        cdef Node* child = node.first_child
        cdef float bound, highest = -INFINITY, log_visits = logf(node.visits)
        while child != NULL:
            if not child.visits:  # its evaluation failed
                return child
            # UCB1: the mover's own mean, plus a bonus for moves that have been tried little.
            bound = child.value.win[node.seat] + self.exploration * sqrtf(log_visits / child.visits)
            if bound > highest:
                best, highest = child, bound
            child = child.next_sibling
        return best

    cdef int expand(self) except -1 nogil:
        cdef Node* node = self.path[self.depth]
        cdef Node* same_build = NULL
        cdef Move move
        if self.is_at_horizon(node) or self.tree.is_full():
            return 0
        if node.phase == BIDDING:
            memset(&move, 0, sizeof(Move))
            move.bid = self.position.high_bid + node.tries if node.tries else 0
        else:
            random_move(&self.position, &self.evaluator.random, &move)
        if node.phase == BUILDING:
            same_build = child_with(node, &move)
        if same_build == NULL:
            return self.add_child(&move)
        node.tries += 1
        self.descend(same_build)
        return 0

    cdef int evaluate(self, Value* value) except -1 nogil:
        finish_round(&self.position, &self.evaluator.random)
        return leaf_value(self.evaluator, &self.position, value)

    cdef int back_up(self, Value* value) except -1 nogil:
        cdef Node* node
        for node in self.path[:self.depth + 1]:
            node.visits += 1
            move_towards(&node.value, value, <float>1 / node.visits)
        return 0

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        return self.exploration * sqrtf(logf(parent.visits) / child.visits)

    cdef inline bint is_at_horizon(self, const Node* node) noexcept nogil:
        """Whether the game is over, or another deal would begin a round too many."""
        return node.phase == OVER or node.phase == DEALING and 1 + self.deals >= self.most_rounds

    cdef Node* revisited_deal(self, Node* node) noexcept nogil:
        """Progressive widening: a deal to visit again, or `node` when a new one is due.

        There are millions of deals. Were each visit to draw a new one, the tree would never grow
        past this round; so a node keeps about `widening` times the root of its visits.
        """
        cdef Node* deal = node.revisit if node.revisit != NULL else node.first_child
        cdef float allowed = self.widening * sqrtf(node.visits + 1)
        cdef bint has_room = self.tree.is_full() or node.tries < allowed
        if deal == NULL or has_room and not has_one_deal(&self.position):
            return node
        node.revisit = deal.next_sibling
        return deal

    cdef bint has_untried_move(self, Node* node) noexcept nogil:
        if node.phase == BUILDING:
            allowed = self.build_widening * sqrtf(node.visits + 1)
            return not self.tree.is_full() and node.tries < allowed
        if not node.choices:
            node.choices = 1 + legal_raises(&self.position)
        return node.tries < node.choices

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        # One win and one loss are added, so that a few equal results do not look certain.
        cdef float win = (child.value.win[self.root.seat] * child.visits + 1) / (child.visits + 2)
        value[0] = child.value
        return sqrtf(win * (1 - win) / child.visits)


cdef Node* child_with(const Node* node, const Move* move) noexcept nogil:
    cdef Node* child = node.first_child
    while child != NULL and memcmp(&child.move, move, sizeof(Move)):
        child = child.next_sibling
    return child
