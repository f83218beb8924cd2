"""The present round as a tree. Each player is taken to choose what is best for them: max^n.

With three or more players, the rivals who have yet to bid do so by a softmax, as in `rivals.pyx`.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.string cimport memset

from .._evaluation.leaf cimport leaf_value
from .._evaluation.value cimport add_scaled, clear, utility
from .._planning.auction cimport Sale, raises_of, standing_of
from .._planning.rivals cimport softmax
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.cards cimport lowest_bit
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, copy_position, play, play_bid, to_move
from .._rules.state cimport state_of
from .mcts cimport label
from .tree cimport is_decision

cdef double LEAST_LINE_CHANCE = 1e-4


cdef class RoundSearch(Search):
    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.planner = Planner(self.evaluator, settings.margin_weight, settings.temperature)
        self.width = min(max(settings.width, 1), MAX_WIDTH)

    cdef int prepare_root(self) except -1 nogil:
        with gil:
            raise NotImplementedError(f"{type(self).__name__} leaves out the step prepare_root")

    cdef int add_round(self, Breadth breadth) except -1 nogil:
        self.planner.plan(&self.position, breadth)
        self.planner.find_temperatures(
            self.temperatures, &self.planner.outcomes(self.planner.best_ending()).ranked[0].value
        )
        memset(self.seen, 0, sizeof(self.seen))
        return self.add_choices(self.path[0], &self.position)

    cdef int add_choices(self, Node* node, const Position* position) except -1 nogil:
        # Only the high bid matters, not the bids that it beat: such nodes are transpositions.
        cdef Node** twin = &self.seen[position.bids_made][position.high_bidder][position.high_bid]
        if twin[0] != NULL:
            node.first_child, node.notes = twin[0].first_child, twin[0].notes
        else:
            twin[0], node.notes = node, self.tree.allocate(sizeof(Choice))
            (<Choice*>node.notes).refreshed = -1
            if node.phase == BIDDING:
                self.add_bids(node, position)
            else:
                self.add_builds(node, position)
        self.refresh_below(node)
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
                child.value = self.planner.outcomes(Sale(0, 0)).ranked[0].value
                self.mark_ending(child)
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
            child.value = self.planner.outcomes(sale).ranked[rank].value
            child.prior = child.value.win[node.seat]
            self.mark_ending(child)
        return 0

    cdef int mark_ending(self, Node* node) except -1 nogil:
        return 0

    cdef void refresh(self) noexcept nogil:
        self.refreshes += 1
        self.refresh_below(self.root)

    cdef void refresh_below(self, Node* node) noexcept nogil:
        cdef Choice* choice = <Choice*>node.notes
        cdef Node* child = node.first_child
        if choice.refreshed != self.refreshes:
            while child != NULL:
                if is_decision(child):
                    self.refresh_below(child)
                child = child.next_sibling
            child, choice.refreshed = self.best_child(node), self.refreshes
            choice.ending, choice.chance = self.expected_ending(child), self.chance_of_ending(child)
            choice.value = child.value
            if self.is_unsure(node):
                self.blend_replies(node, choice)
        node.value = choice.value

    cdef void blend_replies(self, const Node* node, Choice* choice) noexcept nogil:
        cdef float chances[MAX_BID + 1]
        cdef const Node* child = node.first_child
        cdef int index
        clear(&choice.value)
        choice.chance = 0
        for index in range(self.reply_chances(node, chances)):
            add_scaled(&choice.value, &child.value, chances[index])
            if self.expected_ending(child) == choice.ending:
                choice.chance += chances[index] * self.chance_of_ending(child)
            child = child.next_sibling

    cdef inline bint is_unsure(self, const Node* node) noexcept nogil:
        return (
            node.phase == BIDDING and node.seat != to_move(&self.root_position)
            and self.temperatures[node.seat] > 0
        )

    cdef inline float utility_of(self, const Node* child, const Node* parent) noexcept nogil:
        return utility(&child.value, parent.seat, self.planner.margin_weight)

    cdef int reply_chances(self, const Node* node, float* chances) noexcept nogil:
        """The chance of each bid, in the order of the node's children. Returns their number."""
        cdef const Node* child = node.first_child
        cdef int count = 0
        while child != NULL:
            chances[count], count = self.utility_of(child, node), count + 1
            child = child.next_sibling
        softmax(chances, count, self.temperatures[node.seat])
        return count

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        cdef Node* best = NULL
        cdef Node* child = node.first_child
        cdef float worth, most = -INFINITY
        while child != NULL:
            worth = self.utility_of(child, node)
            if worth >= most or best == NULL:  # of equals, the first added: the lowest bid
                best, most = child, worth
            child = child.next_sibling
        return best

    cdef inline const Node* expected_ending(self, const Node* node) noexcept nogil:
        return (<const Choice*>node.notes).ending if is_decision(node) else node

    cdef inline float chance_of_ending(self, const Node* node) noexcept nogil:
        return (<const Choice*>node.notes).chance if is_decision(node) else 1

    def preference(self, move, /):
        return move.win + self.planner.margin_weight * move.margin

    @property
    def has_softmax_rivals(self):
        """Whether the root's figures blend several endings of the round."""
        cdef int seats = self.root_position.seats
        return self.planner.temperature > 0 and seats > max(2, self.root_position.bids_made + 1)

    def insist(self, action, /):
        """Give this move of the root as much attention as the best. It may be any legal build."""
        cdef Move move
        if self.child_for(action, &move) == NULL and self.root.phase != BIDDING:
            self.add_late_build(&move)
        self.insisted = self.child_for(action, &move)

    cdef Node* child_for(self, action, Move* move) except? NULL:
        """The root's child for a legal action, if it has one. `move` gets the action."""
        if self.root == NULL:
            raise ValueError("the search has not begun")
        self.require_idle()
        state_of(&self.root_position).read_move(action, move)
        action = action_object(&self.root_position, move)
        cdef Node* child = self.root.first_child
        while child != NULL and action_object(&self.root_position, &child.move) != action:
            child = child.next_sibling
        return child

    cdef int add_late_build(self, const Move* build) except -1:
        """It goes last in the list, since the root's transpositions share the list's first node."""
        cdef Position after = self.root_position
        cdef Node* last = self.root.first_child
        cdef Node holder = self.root[0]
        cdef Value prior
        play(&after, build)
        leaf_value(self.evaluator, &after, &prior)
        while last.next_sibling != NULL:
            last = last.next_sibling
        cdef Node* child = self.tree.add_node(&holder, build)
        child.number, child.next_sibling = min(last.number, 0) - 1, NULL
        child.value, child.prior = prior, prior.win[self.root.seat]
        label(child, &after)
        self.mark_ending(child)
        last.next_sibling = child
        self.refresh()
        return 0

    def lines(self, action, /):
        """The ways that the round is expected to go on from this move: (chance, line) for each."""
        cdef Move move
        cdef const Node* child = self.child_for(action, &move)
        cdef dict lines = {}
        if child == NULL:
            return [(1.0, (action,))]
        self.list_lines(lines, child, self.root_position, (), 1)
        return sorted(lines.values(), key=lambda each: -each[0])

    cdef int list_lines(
        self, dict lines, const Node* node, Position position, tuple line, double chance
    ) except -1:
        """`lines` has an entry for each ending."""
        cdef const Node* child = node.first_child
        cdef float chances[MAX_BID + 1]
        cdef int index
        line = (*line, action_object(&position, &node.move))
        play(&position, &node.move)
        if not is_decision(node):
            lines[<size_t>node] = chance + lines.get(<size_t>node, (0,))[0], line
        elif not self.is_unsure(node):
            self.list_lines(lines, self.best_child(node), position, line, chance)
        else:
            for index in range(self.reply_chances(node, chances)):
                if chance * chances[index] > LEAST_LINE_CHANCE:
                    self.list_lines(lines, child, position, line, chance * chances[index])
                child = child.next_sibling
        return 0
