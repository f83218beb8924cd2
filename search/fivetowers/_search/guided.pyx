"""MCTS guided by an evaluator.

It differs from the textbook in four ways:

- The tree is the present round, whole, and each ending starts from the evaluator's value.
- Selection tries to tell the best move from its strongest challenger, not to win on the way.
- An ending is evaluated by playing the next round well, and more rounds as its samples grow.
- Sibling endings meet the same deals (common random numbers), and the luck that they share is
  subtracted from their samples (a control variate). That is in `corrections.pyx`.
"""

cimport cython
from libc.math cimport INFINITY, NAN, expf, sqrtf
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from .._evaluation.value cimport Value, add_scaled, clear, point_utility
from .._planning.planner cimport Breadth
from .._planning.quiescence cimport is_forced
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.chance cimport Deck, derived, draw_deal, shuffle_sample
from .._rules.position cimport BIDDING, DEALING, OVER, Move, phase_of, play_bid
from .._rules.state cimport State, state_of
from .corrections cimport (
    MAX_HORIZON, ControlVariate, Corrections, add_luck, add_sample, corrected, standard_error,
)
from .rounds cimport RoundSearch
from .tree cimport Node, is_decision

cdef float DEEPENING_GROWTH = 3  # each further round needs so many times the samples
cdef float LATER_PRIOR = 6  # times `prior_samples`, for the rounds after the next
cdef float DOUBT_SAMPLES = 10  # it takes about so many to halve the variance of a prior
cdef float DOUBT_AS_TEMPERATURE = 0.3  # a rival's bid may be likelier than it looks so far
cdef float LEAST_UNLIKENESS = 0.01  # moves that are more alike are not told apart
cdef float FORCED_DEAL_ERROR = 3  # the evaluator errs so much more when the next deal is forced


@cython.final
cdef class Guided(RoundSearch):
    cdef float exploration, prior_samples, deepening
    cdef bint shared_deals
    cdef ControlVariate control
    # The simulation in progress.
    cdef Node* ending
    cdef Deck deck
    cdef Value steps[<int>MAX_HORIZON]  # what each round corrected
    cdef int horizon

    def __cinit__(self, _evaluator, _memory_mb, settings):
        # Each thread has a share of the samples, and their findings are averaged.
        threads = settings.threads
        self.prior_samples = settings.prior_samples / threads
        self.deepening = settings.deepening / threads
        self.exploration, self.shared_deals = settings.exploration, settings.shared_deals

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        if not is_decision(node):
            return node
        if self.is_unsure(node):
            return self.likely_reply(node)
        cdef Node* leader = self.best_child(node)
        cdef Node* challenger = self.challenger(node, leader)
        if node == self.root and self.insisted != NULL and self.lags(self.insisted, leader):
            return self.insisted
        # Two moves are told apart by the deals that both have met, so keep them level.
        return challenger if challenger != NULL and self.lags(challenger, leader) else leader

    cdef int expand(self) except -1 nogil:
        cdef Move deal
        self.ending = self.path[self.depth]
        cdef uint64_t key = self.root_key
        cdef int depth
        for depth in range(0 if self.shared_deals else self.depth):
            key = derived(~key, self.path[depth + 1].number)
        shuffle_sample(&self.deck, &self.position, key, self.samples_of(self.ending) % 2**30)
        if self.ending.phase == DEALING and not self.tree.is_full():
            draw_deal(&self.deck, &self.position, &deal)
            self.add_child(&deal)
        return 0

    cdef int evaluate(self, Value* value) except -1 nogil:
        cdef const Corrections* corrections = <const Corrections*>self.ending.notes
        cdef Value before = corrections.prior, expected, reached
        cdef int step, played = 0
        value[0], self.horizon = before, self.horizon_for(corrections.samples[0])
        for step in range(self.horizon):
            clear(&self.steps[step])
            while phase_of(&self.position) != OVER:
                self.planner.play_round(&self.position, &self.deck, &expected, &reached)
                add_scaled(&self.steps[step], &expected, 1)
                add_scaled(&self.steps[step], &before, -1)
                before, played = reached, played + 1
                if step < self.control.exact_steps or not is_forced(&self.position):
                    break  # quiescence: the evaluator is at its worst before a forced deal
            add_scaled(value, &self.steps[step], 1)
        self.rounds = max(self.rounds, 1 + played)
        return 0

    cdef int back_up(self, Value* value) except -1 nogil:
        cdef Corrections* corrections = <Corrections*>self.ending.notes
        cdef Node* node
        for node in self.path[:self.depth + 1]:
            node.visits += 1
        self.path[self.depth].value = value[0]
        add_sample(corrections, self.steps, self.horizon, &self.control, self.tree)
        corrected(&self.ending.value, corrections)
        self.refresh()
        return 0

    cdef Node* challenger(self, const Node* node, const Node* leader) noexcept nogil:
        """The most hopeful move that may end the round another way. Below the root, it must have a
        hope of the lead.
        """
        cdef Node* challenger = NULL
        cdef Node* child = node.first_child
        cdef float hope, highest = -INFINITY if node == self.root else self.utility_of(leader, node)
        cdef float unlike
        while child != NULL:
            unlike = self.unlikeness(child, leader)
            hope = self.utility_of(child, node)
            if self.expected_ending(child) == self.expected_ending(leader):
                hope += unlike * self.doubt(node, child.visits)
            else:
                hope += self.bonus(node, child)
            if hope > highest and child != leader and unlike > LEAST_UNLIKENESS:
                challenger, highest = child, hope
            child = child.next_sibling
        return challenger

    cdef inline float unlikeness(self, const Node* one, const Node* other) noexcept nogil:
        """About the chance that two moves end the round in different ways."""
        if self.expected_ending(one) != self.expected_ending(other):
            return 1
        return 1 - min(self.chance_of_ending(one), self.chance_of_ending(other))

    cdef inline bint lags(self, const Node* move, const Node* leader) noexcept nogil:
        if self.expected_ending(move) != self.expected_ending(leader):
            return self.samples_of(move) < self.samples_of(leader)
        return self.unlikeness(move, leader) > 0 and move.visits < leader.visits

    cdef Node* likely_reply(self, const Node* node) noexcept nogil:
        """A rival's bids get visits in step with how likely they may turn out to be."""
        cdef float claim, temperature, highest = -1
        cdef float best = self.utility_of(self.best_child(node), node)
        cdef Node* child = node.first_child
        cdef Node* chosen = child
        while child != NULL:
            temperature = self.temperatures[node.seat]
            temperature += DOUBT_AS_TEMPERATURE * self.bonus(node, child)
            claim = (self.utility_of(child, node) - best) / temperature
            claim = expf(max(claim, <float>-40)) / (child.visits + 1)
            if claim > highest:
                chosen, highest = child, claim
            child = child.next_sibling
        return chosen

    cdef inline int64_t samples_of(self, const Node* node) noexcept nogil:
        return (<const Corrections*>self.expected_ending(node).notes).samples[0]

    cdef int horizon_for(self, int64_t sample) noexcept nogil:
        """The rounds that a sample plays. Each adds noise, which only more samples can bear."""
        cdef int rounds = 1 + self.control.exact_steps * (sample > 0)
        cdef double enough = self.deepening
        while sample >= enough and rounds < MAX_HORIZON:
            rounds, enough = rounds + 1, DEEPENING_GROWTH * enough
        return rounds

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        return self.doubt(parent, self.samples_of(child))

    cdef inline float doubt(self, const Node* parent, int64_t samples) noexcept nogil:
        """The points by which a move's value may be too low, times what a point is worth."""
        cdef float point = point_utility(&parent.value, parent.seat, self.planner.margin_weight)
        if self.control.exact_steps and not samples:
            point *= FORCED_DEAL_ERROR
        return point * self.exploration / sqrtf(DOUBT_SAMPLES + samples)

    cdef int prepare_root(self) except -1 nogil:
        """Every legal bid gets a value."""
        cdef int step, width = self.width if self.path[0].phase == BIDDING else MAX_WIDTH
        memset(&self.control, 0, sizeof(ControlVariate))
        self.control.shared, self.control.exact_steps = self.shared_deals, is_forced(&self.position)
        self.control.priors[0] = 0 if self.control.exact_steps else self.prior_samples
        for step in range(1, MAX_HORIZON):
            self.control.priors[step] = LATER_PRIOR * self.prior_samples
        return self.add_round(Breadth(width, slack=INFINITY))

    cdef int mark_ending(self, Node* node) except -1 nogil:
        cdef Corrections* corrections = <Corrections*>self.tree.allocate(sizeof(Corrections))
        corrections.prior, node.notes = node.value, corrections
        if node.phase != OVER:
            corrections.next_luck = &self.control.first
        return 0

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        value[0] = child.value
        if child.notes == NULL:  # a deal
            return NAN
        add_luck(value, &self.control)
        cdef const Corrections* ending = <const Corrections*>self.expected_ending(child).notes
        return standard_error(ending, &self.control, self.root.seat) if child.visits else NAN

    def stand_at(self, State state not None):
        """Make `state` the root if the tree has it, and say whether it does."""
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
        self.refresh()
        return True
