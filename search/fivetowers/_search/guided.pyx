"""MCTS guided by an evaluator.

It differs from the textbook in four ways:

- A round is expanded whole, and each ending starts from the evaluator's value as a prior.
- Selection tries to tell the best move from its strongest challenger, not to win on the way.
- A leaf is evaluated by playing the next round well, and more as the samples grow.
- Sibling endings meet the same deals (common random numbers), and the luck that they share is
  subtracted from their samples (a control variate).
"""

cimport cython
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport int64_t, uint64_t

from .._evaluation.value cimport Value, add_scaled, move_towards, point_utility, utility
from .._planning.planner cimport Breadth
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.chance cimport Deck, derived, draw_deal, shuffle_sample
from .._rules.position cimport BIDDING, DEALING, OVER, Move, play_bid
from .._rules.state cimport State, state_of
from .rounds cimport RoundSearch
from .tree cimport ControlVariate, Node, Residual, is_decision

from .softmax_rivals import against_softmax_rivals

cdef Breadth INNER_BREADTH = Breadth(width=3, slack=3)
cdef float FORCED_DEAL_ERROR = 3  # the evaluator errs so much more when the next deal is forced


@cython.final
cdef class Guided(RoundSearch):
    cdef float exploration, prior_samples, widening, deepening, temperature
    cdef bint shared_deals
    cdef Deck deck  # of the simulation in progress

    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.exploration, self.prior_samples = settings["exploration"], settings["prior_samples"]
        self.widening, self.deepening = settings["widening"], settings["deepening"]
        self.temperature, self.shared_deals = settings["temperature"], settings["shared_deals"]
        self.transpositions = settings["transpositions"]

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        if node.phase == DEALING:
            return self.revisited_deal(node, self.widening)
        if node.first_child == NULL:
            return node
        cdef Node* leader = self.best_child(node)
        cdef const Node* expected = self.expected_ending(leader)
        cdef Node* challenger = NULL
        cdef Node* child = node.first_child
        if node == self.root and self.insisted != NULL and self.insisted.samples < leader.samples:
            return self.insisted
        # A challenger ends the round another way. Below the root, it must have a hope of the lead.
        cdef float hope, highest = -INFINITY if node == self.root else self.utility_of(leader, node)
        while child != NULL:
            hope = self.utility_of(child, node) + self.bonus(node, child)
            if hope > highest and self.expected_ending(child) != expected:
                challenger, highest = child, hope
            child = child.next_sibling
        # Two moves are told apart by the deals that both have met, so keep them level.
        return challenger if challenger != NULL and challenger.samples < leader.samples else leader

    cdef int expand(self) except -1 nogil:
        cdef Move deal
        if is_decision(self.path[self.depth]) and not self.tree.is_full():
            self.add_round(INNER_BREADTH)
            while is_decision(self.path[self.depth]):
                self.descend(self.choose_child(self.path[self.depth]))
        self.shuffle_deck()
        if self.path[self.depth].phase == DEALING and not self.tree.is_full():
            draw_deal(&self.deck, &self.position, &deal)
            self.add_child(&deal)
        return 0

    cdef int evaluate(self, Value* value) except -1 nogil:
        cdef int in_tree = self.deals + (not is_decision(self.path[self.depth]))
        cdef int played = self.planner.play_out(&self.position, &self.deck, self.horizon(), value)
        self.rounds = max(self.rounds, in_tree + played)
        return 0

    cdef int back_up(self, Value* value) except -1 nogil:
        cdef Node* node
        cdef int depth
        for depth in range(self.depth, -1, -1):
            node = self.path[depth]
            node.visits += 1
            if not is_decision(node):
                self.add_sample(node, value)
            elif depth == self.depth:
                node.value = value[0]
            else:
                self.adopt_best_child(node)
                # If the simulation tried a worse move here, that must not count further up.
                add_scaled(value, &node.value, 1)
                add_scaled(value, &self.path[depth + 1].value, -1)
        return 0

    cdef int horizon(self) noexcept nogil:
        """The rounds to play from the leaf. Each adds noise, which only more samples can bear."""
        cdef int depth = 0, rounds = 1
        while depth < self.depth and is_decision(self.path[depth]):
            depth += 1
        cdef double enough = self.deepening
        while self.path[depth].samples >= enough:
            rounds, enough = rounds + 1, 4 * enough
        return max(1, rounds - max(self.deals - 1, 0))

    cdef inline float utility_of(self, const Node* child, const Node* parent) noexcept nogil:
        return utility(&child.value, parent.seat, self.planner.margin_weight)

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        """The points by which the move's value may be too low, times what a point is worth."""
        cdef float point = point_utility(&parent.value, parent.seat, self.planner.margin_weight)
        if child.forced_deal_next and not child.samples:
            point *= FORCED_DEAL_ERROR
        return point * self.exploration / sqrtf(max(self.prior_samples + child.samples, <float>1))

    cdef void shuffle_deck(self) noexcept nogil:
        """The deck for a new sample. It depends on the deals on the path, but not on the moves."""
        cdef Node* leaf = self.path[self.depth]
        cdef uint64_t key = self.root_key
        cdef int depth
        for depth in range(self.depth):
            if self.path[depth].phase == DEALING or not self.shared_deals:
                key = derived(~key, self.path[depth + 1].number)
        cdef int sample = leaf.visits % 2**30 if self.tree.is_full() else leaf.tries
        shuffle_sample(&self.deck, &self.position, key, sample)

    cdef int add_sample(self, Node* ending, const Value* sample) except -1 nogil:
        """Add a sample to an ending's mean, less its luck.

        The first ending of a round to take its nth sample takes all its residual for luck. The
        others subtract that, so what they learn is how they differ from it on the same deals.
        """
        cdef ControlVariate* control = ending.control
        cdef Value residual = sample[0], fair = sample[0]
        cdef int seat
        ending.samples += 1
        if ending.phase == OVER:
            return 0
        add_scaled(&residual, &ending.value, -1)
        for seat in range(self.position.seats):
            ending.squares[seat] += (residual.win[seat] - control.mean.win[seat]) ** 2
        if ending.residual.next == NULL and self.shared_deals and not self.tree.is_full():
            self.add_residual(ending, &residual)
        if ending.residual.next == NULL:
            add_scaled(&fair, &control.mean, -1)
        else:
            ending.residual = ending.residual.next
            add_scaled(&fair, &ending.residual.value, -1)
        move_towards(&ending.value, &fair, self.share(ending, ending.samples))
        return 0

    cdef inline float share(self, const Node* ending, int64_t samples) noexcept nogil:
        """Of a mean, for its latest sample. After a forced deal, one replaces the prior."""
        return 1 if ending.forced_deal_next and samples == 1 else 1 / (self.prior_samples + samples)

    cdef int add_residual(self, Node* ending, const Value* residual) except -1 nogil:
        cdef ControlVariate* control = ending.control
        cdef Residual* last = ending.residual
        last.next = <Residual*>self.tree.allocate(sizeof(Residual))
        last.next.value = residual[0]
        control.samples += 1
        move_towards(&control.mean, residual, self.share(ending, control.samples))
        return 0

    cdef int prepare_root(self) except -1 nogil:
        """At the root, every legal bid gets a value."""
        cdef int width = self.width if self.path[0].phase == BIDDING else MAX_WIDTH
        return self.add_round(Breadth(width, slack=INFINITY))

    @property
    def has_softmax_rivals(self):
        """Only against bids still to come. With a single rival, it gains nothing."""
        cdef int seats = self.root_position.seats
        return self.temperature > 0 and seats > max(2, self.root_position.bids_made + 1)

    def moves(self):
        moves = RoundSearch.moves(self)
        if self.has_softmax_rivals:
            return against_softmax_rivals(self, moves, self.temperature)
        return moves

    def stand_at(self, State state not None):
        """Make `state` the root if the tree's first round has it, and say whether it does."""
        cdef Node* node = self.origin
        cdef int bid
        self.require_idle()
        self.position = self.origin_position
        while node != NULL and self.position.bids_made < state.position.bids_made:
            bid = state.position.bids[self.position.bids_made]
            node = node.first_child if node.phase == BIDDING else NULL
            while node != NULL and node.move.bid != bid:
                node = node.next_sibling
            play_bid(&self.position, bid)
        if node == NULL or state_of(&self.position) != state:
            return False
        self.root, self.root_position = node, state.position
        self.simulations, self.insisted = 0, NULL
        self.refresh(node)
        return True
