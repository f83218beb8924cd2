"""MCTS guided by an evaluator.

It differs from the textbook in four ways:

- A round is expanded whole, and each ending starts from the evaluator's value as a prior.
- Selection tries to tell the best move from its strongest challenger, not to win on the way.
- A leaf is evaluated by playing the next round well, and more as the samples grow.
- Sibling endings meet the same deals, and the luck that they share is taken out of their values.
"""

cimport cython
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport int64_t, uint64_t

from .._rules.chance cimport Deck, derived, draw_deal, shuffle_sample
from .._rules.position cimport BIDDING, DEALING, OVER, Move, play_bid
from .._rules.state cimport State, state_of
from .._planning.planner cimport Care
from .rounds cimport RoundSearch
from .._planning.shortlist cimport MAX_WIDTH
from .tree cimport Fortune, Luck, Node, is_decision
from .._evaluation.value cimport Value, add_scaled, move_towards, point_utility, utility

from .hedging import hedged

# At the root, every legal bid gets a value.
cdef Care ROOT_CARE = Care(width=6, slack=INFINITY)
cdef Care ROOT_BUILD_CARE = Care(width=MAX_WIDTH, slack=INFINITY)
cdef Care INNER_CARE = Care(width=3, slack=3)
cdef float SURE_DEAL_DOUBT = 3  # the evaluator errs so much more when the next five cards are known


@cython.final
cdef class Guided(RoundSearch):
    cdef float exploration, prior_samples, widening, deepening, doubt
    cdef bint shares_deals
    cdef Deck deck  # of the simulation in progress

    def __cinit__(self, _evaluator, _memory_mb, tuning):
        self.exploration, self.prior_samples = tuning.exploration, tuning.prior_samples
        self.widening, self.deepening = tuning.widening, tuning.deepening
        self.doubt = tuning.doubt
        self.shares_deals, self.transposes = tuning.shares_deals, tuning.transposes

    cdef Node* choose_child(self, Node* node) noexcept nogil:
        if node.phase == DEALING:
            return self.old_deal(node, self.widening)
        if node.first_child == NULL:
            return NULL
        cdef Node* leader = self.favourite(node)
        cdef const Node* expected = self.expected_ending(leader)
        cdef Node* challenger = NULL
        cdef Node* child = node.first_child
        if node == self.root and self.insisted != NULL and self.insisted.samples < leader.samples:
            return self.insisted
        # A challenger ends the round another way. Below the root, it must have a hope of the lead.
        cdef float hope, highest = -INFINITY if node == self.root else self.worth(leader, node)
        while child != NULL:
            hope = self.worth(child, node) + self.bonus(node, child)
            if hope > highest and self.expected_ending(child) != expected:
                challenger, highest = child, hope
            child = child.next_sibling
        # Two moves are told apart by the deals that both have met, so keep them level.
        return challenger if challenger != NULL and challenger.samples < leader.samples else leader

    cdef int expand(self) except -1 nogil:
        cdef Move deal
        if is_decision(self.path[self.depth]) and not self.tree.is_full():
            self.add_round(INNER_CARE)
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
                self.adopt_favourite(node)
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

    cdef inline float worth(self, const Node* child, const Node* parent) noexcept nogil:
        return utility(&child.value, parent.seat, self.planner.point_worth)

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        """The points by which the move's value may be too low, times what a point is worth."""
        cdef float point = point_utility(&parent.value, parent.seat, self.planner.point_worth)
        if child.before_sure_deal and not child.samples:
            point *= SURE_DEAL_DOUBT
        return point * self.exploration / sqrtf(self.prior_samples + child.samples)

    cdef void shuffle_deck(self) noexcept nogil:
        """The deck for a new sample. It depends on the deals on the path, but not on the moves."""
        cdef Node* leaf = self.path[self.depth]
        cdef uint64_t key = self.root_key
        cdef int depth
        for depth in range(self.depth):
            if self.path[depth].phase == DEALING or not self.shares_deals:
                key = derived(~key, self.path[depth + 1].number)
        cdef int sample = leaf.visits % 2**30 if self.tree.is_full() else leaf.tries
        shuffle_sample(&self.deck, &self.position, key, sample)

    cdef int add_sample(self, Node* ending, const Value* sample) except -1 nogil:
        """Add a sample to an ending's mean, less its luck.

        The first ending of a round to take its nth sample takes all the surprise for luck. The
        others subtract that, so what they learn is how they differ from it on the same deals.
        """
        cdef Fortune* fortune = ending.fortune
        cdef Value surprise = sample[0], fair = sample[0]
        cdef int seat
        ending.samples += 1
        if ending.phase == OVER:
            return 0
        add_scaled(&surprise, &ending.value, -1)
        for seat in range(self.position.seats):
            ending.squares[seat] += (surprise.win[seat] - fortune.mean.win[seat]) ** 2
        if ending.luck.next == NULL and self.shares_deals and not self.tree.is_full():
            self.add_luck(ending, &surprise)
        if ending.luck.next == NULL:
            add_scaled(&fair, &fortune.mean, -1)
        else:
            ending.luck = ending.luck.next
            add_scaled(&fair, &ending.luck.surprise, -1)
        move_towards(&ending.value, &fair, self.share(ending, ending.samples))
        return 0

    cdef inline float share(self, const Node* ending, int64_t samples) noexcept nogil:
        """Of a mean, for its latest sample. A sure deal has no luck, so it replaces the prior."""
        return 1 if ending.before_sure_deal and samples == 1 else 1 / (self.prior_samples + samples)

    cdef int add_luck(self, Node* ending, const Value* surprise) except -1 nogil:
        cdef Fortune* fortune = ending.fortune
        cdef Luck* last = ending.luck
        last.next = <Luck*>self.tree.allocate(sizeof(Luck))
        last.next.surprise = surprise[0]
        fortune.samples += 1
        move_towards(&fortune.mean, surprise, self.share(ending, fortune.samples))
        return 0

    cdef int prepare_root(self) except -1 nogil:
        return self.add_round(ROOT_CARE if self.path[0].phase == BIDDING else ROOT_BUILD_CARE)

    @property
    def hedges(self):
        """Only against bids still to come. With a single rival, it gains nothing."""
        cdef int seats = self.root_position.seats
        return self.doubt > 0 and seats > 2 and self.root_position.bids_made + 1 < seats

    def moves(self):
        moves = RoundSearch.moves(self)
        return hedged(self, moves, self.doubt) if self.hedges else moves

    def stand_at(self, State state not None):
        """Make `state` the root if the tree's first round has it, and say whether it does."""
        cdef Node* node = self.origin
        cdef int bid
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
