"""Whole rounds in a tree. Each player is taken to choose what is best for them: max^n."""

from libc.math cimport INFINITY, NAN, sqrtf
from libc.stdint cimport uint32_t
from libc.string cimport memset

from .._evaluation.leaf cimport leaf_value
from .._evaluation.value cimport add_scaled, utility
from .._planning.auction cimport Sale, raises_of, standing_of
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.cards cimport is_empty, lowest_bit
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, copy_position, play, play_bid
from .._rules.state cimport state_of
from .mcts cimport has_one_deal, label
from .tree cimport is_decision

from .._rules.position_dict import read_powers


cdef class RoundSearch(Search):
    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.planner = Planner(self.evaluator, settings["margin_weight"])
        self.width = min(max(settings["width"], 1), MAX_WIDTH)

    def overlook(self, powers, bint tear_downs):
        """From the next `begin` on, think of no build that needs these."""
        self.planner.repertoire.powers = ~<int>read_powers(powers)
        self.planner.repertoire.tears = not tear_downs

    cdef int prepare_root(self) except -1 nogil:
        with gil:
            raise NotImplementedError(f"{type(self).__name__} leaves out the step prepare_root")

    cdef int add_round(self, Breadth breadth) except -1 nogil:
        self.planner.plan(&self.position, breadth)
        self.control = <ControlVariate*>self.tree.allocate(sizeof(ControlVariate))
        self.path[self.depth].forced_deal_next = (
            not is_empty(self.position.draw) and has_one_deal(&self.position)
        )
        memset(self.seen, 0, sizeof(self.seen))
        return self.add_choices(self.path[self.depth], &self.position)

    cdef int add_choices(self, Node* node, const Position* position) except -1 nogil:
        # Only the high bid matters, not the bids that it beat: such nodes are transpositions.
        cdef Node** twin = &self.seen[position.bids_made][position.high_bidder][position.high_bid]
        if twin[0] != NULL and self.transpositions:
            node.first_child = twin[0].first_child
        elif node.phase == BIDDING:
            self.add_bids(node, position)
        else:
            self.add_builds(node, position)
        twin[0] = node
        self.adopt_best_child(node)
        return 0

    cdef int add_bids(self, Node* node, const Position* position) except -1 nogil:
        cdef uint32_t bids = 1 | raises_of(&self.planner.auction, node.seat, position.high_bid)
        cdef Position after
        cdef Node* child
        cdef Move move
        memset(&move, 0, sizeof(Move))
        while bids:
            move.bid = lowest_bit(bids)
            bids &= bids - 1
            copy_position(&after, position)
            play_bid(&after, move.bid)
            child = self.tree.add_node(node, &move)
            label(child, &after)
            if is_decision(child):
                self.add_choices(child, &after)
            else:
                mark_ending(child, &self.planner.outcomes(Sale(0, 0)).ranked[0].value, self.control)
            child.prior = child.value.win[node.seat]
        return 0

    cdef int add_builds(self, Node* node, const Position* position) except -1 nogil:
        cdef Sale sale = standing_of(position)
        cdef Position after
        cdef Node* child
        cdef Move move
        cdef int rank
        for rank in range(self.planner.outcomes(sale).count):
            self.planner.write_build(&move, sale, rank)
            self.planner.write_result(&after, sale, rank)
            child = self.tree.add_node(node, &move)
            label(child, &after)
            mark_ending(child, &self.planner.outcomes(sale).ranked[rank].value, self.control)
            child.prior = child.value.win[node.seat]
        return 0

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        cdef Node* best = NULL
        cdef Node* child = node.first_child
        cdef float worth, most = -INFINITY
        while child != NULL:
            worth = utility(&child.value, node.seat, self.planner.margin_weight)
            if worth >= most or best == NULL:  # of equals, the first added: the lowest bid
                best, most = child, worth
            child = child.next_sibling
        return best

    cdef void adopt_best_child(self, Node* node) noexcept nogil:
        cdef const Node* best = self.best_child(node)
        node.value, node.samples = best.value, best.samples

    cdef void refresh(self, Node* node) noexcept nogil:
        """Bring a round's bids and builds up to date with its endings."""
        cdef Node* child = node.first_child
        if not is_decision(node):
            return
        while child != NULL:
            self.refresh(child)
            child = child.next_sibling
        self.adopt_best_child(node)

    cdef const Node* expected_ending(self, const Node* node) noexcept nogil:
        while node != NULL and is_decision(node):
            node = self.best_child(node)
        return node

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        cdef const Node* ending = self.expected_ending(child)
        if ending == NULL:  # a deal whose round has not been added
            value[0] = child.value
            return NAN
        value[0] = ending.value
        add_scaled(value, &ending.control.mean, 1)
        if ending.samples < 2:
            return NAN
        return sqrtf(ending.squares[self.root.seat] / ending.samples / (ending.samples - 1))

    def insist(self, action, /):
        """Give this move of the root as much attention as the best. It may be any legal build."""
        cdef Node* child = self.root.first_child if self.root != NULL else NULL
        cdef Position after = self.root_position
        cdef Value prior
        cdef Move move
        if child == NULL:
            raise ValueError("the search has not begun")
        self.require_idle()
        state_of(&after).read_move(action, &move)
        action = action_object(&after, &move)
        while child != NULL and action_object(&after, &child.move) != action:
            child = child.next_sibling
        if child == NULL and self.root.phase != BIDDING:
            play(&after, &move)
            leaf_value(self.evaluator, &after, &prior)
            child = self.add_late_build(&move, &after, &prior)
        self.insisted = child

    cdef Node* add_late_build(
        self, const Move* build, const Position* after, const Value* prior
    ) except NULL:
        """It goes last in the list, since the root's transpositions share the list's first node."""
        cdef Node* first = self.root.first_child
        cdef Node* last = first
        while last.next_sibling != NULL:
            last = last.next_sibling
        cdef Node* child = self.tree.add_node(self.root, build)
        self.root.first_child, last.next_sibling, child.next_sibling = first, child, NULL
        child.number = min(last.number, 0) - 1
        label(child, after)
        mark_ending(child, prior, first.control)
        child.prior = prior.win[self.root.seat]
        return child

    def moves(self):
        if self.root != NULL:
            self.refresh(self.root)
        return Search.moves(self)


cdef inline void mark_ending(
    Node* node, const Value* prior, ControlVariate* control
) noexcept nogil:
    node.value, node.control, node.residual = prior[0], control, &control.start
