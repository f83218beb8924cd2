"""Building the tree of one round from the planner's shortlists, and reading it."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.string cimport memset

from .._evaluation.leaf cimport leaf_value
from .._evaluation.value cimport utility
from .._planning.auction cimport (
    Chances, Reply, expected_value, forget_solution, list_replies, raises_of, set_value, solve,
    standing_of, temperature_at,
)
from .._planning.planner cimport Breadth
from .._rules.cards cimport lowest_bit
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, BUILDING, copy_position, play, play_bid
from .mcts cimport label
from .tree cimport is_decision

cdef double LEAST_LINE_CHANCE = 1e-4


@cython.final
cdef class RoundTree:
    def __cinit__(self, Tree tree not None, Planner planner not None):
        self.tree, self.planner = tree, planner

    cdef int grow(
        self, Node* root, const Position* position, int width, int most_builds
    ) except -1 nogil:
        width = min(max(width, 1), <int>MAX_WIDTH)
        self.planner.plan(position, Breadth(width=width, futility_margin=INFINITY, frugal=False))
        self.auction, self.count, self.most_builds = self.planner.auction, 0, most_builds
        memset(self.transpositions, 0, sizeof(self.transpositions))
        set_place(self.tree, root, position.bids_made, standing_of(position))
        return self.add_subgame(root, position)

    cdef int add_subgame(self, Node* node, const Position* position) except -1 nogil:
        cdef Sale sale = standing_of(position)
        cdef Node** first = &self.transpositions[position.bids_made][sale.seat][sale.bid]
        if first[0] != NULL:
            node.first_child = first[0].first_child
            return 0
        first[0] = node
        if node.phase == BIDDING:
            return self.add_bids(node, position)
        return self.add_builds(node, sale)

    cdef int add_bids(self, Node* node, const Position* position) except -1 nogil:
        cdef uint32_t bids = 1 | raises_of(&self.auction, node.seat, position.high_bid)
        cdef Position after
        cdef Node* child
        cdef Value value
        cdef Move move
        memset(&move, 0, sizeof(Move))
        while bids:
            move.bid, bids = lowest_bit(bids), bids & bids - 1
            copy_position(&after, position)
            play_bid(&after, move.bid)
            child = self.tree.add_node(node, &move)
            label(child, &after)
            set_place(self.tree, child, position.bids_made + 1, standing_of(&after))
            if is_decision(child):
                self.add_subgame(child, &after)
            else:  # everyone has passed
                self.add_afterstate(child, &self.auction.values[0][0])
                self.best_afterstates[0][0] = child
            self.write_value(child, &value)
            child.prior = value.win[node.seat]
        return 0

    cdef int add_builds(self, Node* node, Sale sale) except -1 nogil:
        cdef Position after
        cdef Node* child
        cdef Move move
        cdef int rank
        for rank in range(min(self.planner.outcomes(sale).count, self.most_builds)):
            self.planner.write_build(&move, sale, rank)
            self.planner.write_result(&after, sale, rank)
            child = self.tree.add_node(node, &move)
            label(child, &after)
            set_place(self.tree, child, self.auction.seats, sale)
            place_of(child).rank = rank
            self.add_afterstate(child, &self.planner.outcomes(sale).ranked[rank].value)
            child.prior = child.value.win[node.seat]
        self.best_afterstates[sale.seat][sale.bid] = self.best_child(node)
        return 0

    cdef inline void add_afterstate(self, Node* node, const Value* value) noexcept nogil:
        node.value, place_of(node).afterstate = value[0], self.count
        self.afterstates[self.count] = node
        self.count += 1

    cdef Node* add_build(self, Node* parent, const Position* position, Move* build) except NULL:
        """One that is not on the shortlist. It goes last, as transpositions share the first."""
        cdef Position after = position[0]
        cdef Node* last = parent.first_child
        cdef Node holder = parent[0]
        cdef Value value
        if self.count == MAX_AFTERSTATES:
            raise ValueError("the tree has no room for another build")
        play(&after, build)
        leaf_value(self.planner.evaluator, &after, &value)
        while last.next_sibling != NULL:
            last = last.next_sibling
        cdef Node* child = self.tree.add_node(&holder, build)
        child.number, child.next_sibling = min(last.number, 0) - 1, NULL
        child.prior = value.win[parent.seat]
        label(child, &after)
        set_place(self.tree, child, self.auction.seats, standing_of(position))
        self.add_afterstate(child, &value)
        last.next_sibling = child
        self.revalue(child)
        return child

    cdef void revalue(self, const Node* afterstate) noexcept nogil:
        """A sale is worth what its best build is."""
        cdef Sale sale = place_of(afterstate).standing
        cdef Node** best = &self.best_afterstates[sale.seat][sale.bid]
        if sale.bid:
            best[0] = self.best_child(self.transpositions[self.auction.seats][sale.seat][sale.bid])
        set_value(&self.auction, sale, &best[0].value, self.planner.margin_weight)
        forget_solution(&self.auction)

    cdef void move_root(self, const Node* root) noexcept nogil:
        self.auction.first_place = place_of(root).bids_made
        forget_solution(&self.auction)

    # Reading it.

    cdef double utility_of(self, const Node* node, int seat) noexcept nogil:
        cdef const Place* place = place_of(node)
        if not is_decision(node):
            return utility(&node.value, seat, self.planner.margin_weight)
        return solve(&self.auction, place.bids_made, place.standing).utilities[seat]

    cdef void write_value(self, const Node* node, Value* value) noexcept nogil:
        cdef const Place* place = place_of(node)
        cdef Chances chances
        if is_decision(node):
            expected_value(&self.auction, place.bids_made, place.standing, &chances, value)
        else:
            value[0] = node.value

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        """Of equals, the first that was added: the lowest bid."""
        cdef Node* best = node.first_child
        cdef Node* child = best
        cdef double worth, most = -INFINITY
        while child != NULL:
            worth = self.utility_of(child, node.seat)
            if worth >= most:
                best, most = child, worth
            child = child.next_sibling
        return best

    cdef Node* afterstate_of(self, const Node* node) noexcept nogil:
        if not is_decision(node):
            return <Node*>node
        cdef const Place* place = place_of(node)
        cdef Sale sale = solve(&self.auction, place.bids_made, place.standing).ending
        return self.best_afterstates[sale.seat][sale.bid]

    cdef float chance_of_afterstate(self, const Node* node) noexcept nogil:
        cdef const Place* place = place_of(node)
        return solve(&self.auction, place.bids_made, place.standing).chance

    cdef float temperature_of(self, const Node* node) noexcept nogil:
        if node.phase == BUILDING:
            return 0
        return temperature_at(&self.auction, place_of(node).bids_made)

    cdef bint has_softmax_rivals(self) noexcept nogil:
        cdef int seats = self.auction.seats
        return self.planner.temperature > 0 and seats > max(2, self.auction.first_place + 1)

    cdef int list_lines(
        self, dict lines, const Node* node, Position position, tuple line, double chance
    ) except -1:
        """Give `lines` the chance of each afterstate below `node`, and a way to get there."""
        cdef const Place* place = place_of(node)
        cdef const Node* child = node.first_child
        cdef Reply replies[MAX_BID + 1]
        cdef double share
        cdef int index
        line = (*line, action_object(&position, &node.move))
        play(&position, &node.move)
        if not is_decision(node):
            lines[place.afterstate] = chance + lines.get(place.afterstate, (0,))[0], line
        elif node.phase == BUILDING:
            self.list_lines(lines, self.best_child(node), position, line, chance)
        else:
            # A node's children are in the reverse order of its replies.
            count = list_replies(&self.auction, place.bids_made, place.standing, replies)
            for index in reversed(range(count)):
                share = chance * replies[index].chance
                if share > LEAST_LINE_CHANCE:
                    self.list_lines(lines, child, position, line, share)
                child = child.next_sibling
        return 0


cdef int set_place(Tree tree, Node* node, int bids_made, Sale standing) except -1 nogil:
    node.notes = tree.allocate(sizeof(Place))
    place_of(node).bids_made, place_of(node).standing = bids_made, standing
    return 0
