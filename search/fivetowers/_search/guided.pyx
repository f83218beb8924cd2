"""MCTS guided by an evaluator. Its tree is the present round, down to the afterstates.

Selection is best-arm identification [1, 2]: only the final choice counts, and not the wins on the
way. With Q(a) the mover's utility and N(a) the samples of the afterstate that a leads to,

    leader     = argmax Q(a)
    challenger = argmax Q(a) + u c / √(10 + N(a)), of the moves that may end the round another way,

where c is in points, and u is the utility of one point. Whichever of the two has fewer samples gets
the next. A rival who is taken to bid by a softmax has visits in step with its chances instead.

Evaluation plays the next rounds on one sample of the deals, and notes what each of them corrects in
the evaluator's opinion. `estimator.pxd` has the formula that makes a value of those corrections.

[1] Kalyanakrishnan, Tewari, Auer and Stone, "PAC subset selection in stochastic multi-armed
    bandits", ICML 2012, where this rule is LUCB.
[2] Kaufmann and Koolen, "Monte-Carlo tree search by best arm identification", NeurIPS 2017.
"""

cimport cython
from libc.math cimport INFINITY, NAN, expf, sqrtf
from libc.stdint cimport uint64_t
from libc.string cimport memset

from .._evaluation.value cimport add_scaled, clear, point_utility
from .._planning.planner cimport is_forced
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.cards cimport count_cards
from .._rules.chance cimport derived, draw_deal, shuffle_sample
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, BUILDING, DEALING, OVER, phase_of, play_bid
from .._rules.state cimport State, state_of
from .estimator cimport add_luck, add_sample, begin_estimate, standard_error, write_estimate
from .round_tree cimport place_of
from .tree cimport is_decision

from .mcts import NO_LIMIT

cdef float DEEPENING_GROWTH = 3  # each further round needs so many times the samples
cdef float LATER_PRIOR = 6  # times `prior_samples`, for the rounds after the next
cdef float PRIOR_CONFIDENCE = 10  # it takes about so many samples to halve the variance of a prior
cdef float RADIUS_AS_TEMPERATURE = 0.3  # a rival's bid may be likelier than it looks so far
cdef float LEAST_CHANCE_TO_DIFFER = 0.01  # moves that are more alike are not told apart
cdef float FORCED_DEAL_ERROR = 3  # the evaluator errs so much more when the next deal is forced
# In points. The evaluator errs more once the pile has only LATE_PILE cards.
cdef float SETTLED_LEAD = 4, LATE_SETTLED_LEAD = 6
cdef int LATE_PILE = 15
cdef int FOCUS_SAMPLES = 64  # a move that was asked about is wanted for its value too


@cython.final
cdef class Guided(Search):
    def __cinit__(self, _evaluator, _memory_mb, settings):
        self.exploration, self.shared_deals = settings.exploration, settings.shared_deals
        self.width, self.most_rounds = settings.width, settings.rounds
        # Each thread has a share of the samples, and their findings are averaged.
        self.prior_samples = settings.prior_samples / settings.threads
        self.deepening = settings.deepening / settings.threads
        # The samples play a forced round themselves, so that it counts towards the depth.
        self.planner = Planner(
            self.evaluator, settings.margin_weight, settings.temperature, quiescent=False
        )
        self.round = RoundTree(self.tree, self.planner)

    # The four steps.

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        if not is_decision(node):
            return node
        if self.round.temperature_of(node) > 0:
            return self.likely_reply(node)
        cdef Node* leader = self.round.best_child(node)
        if node == self.root and self.has_fewer_samples(self.focus, leader):
            return self.focus
        cdef Node* challenger = self.challenger(node, leader)
        return challenger if self.has_fewer_samples(challenger, leader) else leader

    cdef int expand(self) except -1 nogil:
        """Draw the afterstate's next sample of the deals. Its first deal is the new leaf."""
        cdef Move deal
        self.afterstate = self.path[self.depth]
        cdef uint64_t key = self.root_key
        if not self.shared_deals:
            key = derived(~key, place_of(self.afterstate).afterstate)
        cdef int64_t sample = self.estimator_of(self.afterstate).samples[0]
        self.horizon = self.horizon_for(sample)
        shuffle_sample(&self.deck, &self.position, key, sample % 2**30)
        if self.afterstate.phase == DEALING and not self.tree.is_full():
            draw_deal(&self.deck, &self.position, &deal)
            self.add_child(&deal)
        return 0

    cdef int evaluate(self, Value* value) except -1 nogil:
        cdef Value reached = self.estimator_of(self.afterstate).prior
        cdef Value* correction
        cdef int level
        value[0], self.deals = reached, 0
        for level in range(self.horizon):
            correction = &self.corrections[level]
            clear(correction)
            if phase_of(&self.position) != OVER and 1 + self.deals < self.most_rounds:
                self.deals += self.planner.play_round(
                    &self.position, &self.deck, correction, &reached
                )
            if level >= self.control.exact_levels:
                self.deals += self.planner.quiesce(
                    &self.position, &self.deck, self.most_rounds - 1 - self.deals, correction,
                    &reached,
                )
            add_scaled(value, correction, 1)
        return 0

    cdef int back_up(self, Value* value) except -1 nogil:
        cdef Estimator* estimator = self.estimator_of(self.afterstate)
        cdef Node* node
        for node in self.path[:self.depth + 1]:
            node.visits += 1
        self.path[self.depth].value = value[0]
        add_sample(estimator, self.corrections, self.horizon, &self.control, self.tree)
        write_estimate(&self.afterstate.value, estimator)
        self.round.revalue(self.afterstate)
        return 0

    # The selection rule.

    cdef Node* challenger(self, const Node* node, const Node* leader) noexcept nogil:
        """NULL if there is none. Below the root, its upper bound must reach the leader's value."""
        cdef Node* challenger = NULL
        cdef Node* child = node.first_child
        cdef double bound, highest = -INFINITY
        if node != self.root:
            highest = self.round.utility_of(leader, node.seat)
        while child != NULL:
            if child != leader and self.chance_to_differ(child, leader) > LEAST_CHANCE_TO_DIFFER:
                bound = self.upper_bound(node, child, leader)
                if bound > highest:
                    challenger, highest = child, bound
            child = child.next_sibling
        return challenger

    cdef double upper_bound(
        self, const Node* node, const Node* move, const Node* leader
    ) noexcept nogil:
        cdef double utility = self.round.utility_of(move, node.seat)
        if self.round.afterstate_of(move) != self.round.afterstate_of(leader):
            return utility + self.bonus(node, move)
        # They differ only when a rival makes some other bid than their best.
        return utility + self.chance_to_differ(move, leader) * self.confidence_radius(
            node, move.visits
        )

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        return self.confidence_radius(parent, self.estimator_of(child).samples[0])

    cdef float confidence_radius(self, const Node* node, int64_t samples) noexcept nogil:
        """c / √(10 + N), which is in points, times what a point is worth to this node's player."""
        cdef const Value* value = &self.round.afterstate_of(node).value
        cdef float point = point_utility(value, node.seat, self.planner.margin_weight)
        if self.control.exact_levels and not samples:
            point *= FORCED_DEAL_ERROR
        return point * self.exploration / sqrtf(PRIOR_CONFIDENCE + samples)

    cdef float chance_to_differ(self, const Node* one, const Node* other) noexcept nogil:
        """About the chance that two moves end the round in different ways."""
        if self.round.afterstate_of(one) != self.round.afterstate_of(other):
            return 1
        return 1 - min(self.round.chance_of_afterstate(one), self.round.chance_of_afterstate(other))

    cdef bint has_fewer_samples(self, const Node* move, const Node* leader) noexcept nogil:
        """Two moves are told apart by the deals that both have met, so they are kept level."""
        if move == NULL:
            return False
        if self.round.afterstate_of(move) != self.round.afterstate_of(leader):
            return self.estimator_of(move).samples[0] < self.estimator_of(leader).samples[0]
        return self.chance_to_differ(move, leader) > 0 and move.visits < leader.visits

    cdef Node* likely_reply(self, const Node* node) noexcept nogil:
        """argmax π(a) / (1 + visits), where the softmax π is warmer for a bid with few samples."""
        cdef double best = self.round.utility_of(self.round.best_child(node), node.seat)
        cdef float exponent, claim, highest = -1
        cdef Node* child = node.first_child
        cdef Node* chosen = child
        while child != NULL:
            exponent = (self.round.utility_of(child, node.seat) - best) / (
                self.round.temperature_of(node) + RADIUS_AS_TEMPERATURE * self.bonus(node, child)
            )
            claim = expf(max(exponent, <float>-40)) / (1 + child.visits)
            if claim > highest:
                chosen, highest = child, claim
            child = child.next_sibling
        return chosen

    cdef bint is_settled(self) noexcept nogil:
        """Whether the leader is further ahead of every other move than search tends to correct."""
        cdef const Node* leader = self.round.best_child(self.root)
        cdef Node* child = self.root.first_child
        cdef bint is_late = count_cards(self.root_position.draw) <= LATE_PILE
        cdef float chance, needed = LATE_SETTLED_LEAD if is_late else SETTLED_LEAD
        cdef Value best, other
        if self.control.exact_levels:  # before a forced deal, no lead of the evaluator's is safe
            return False
        if self.focus != NULL and (
            self.focus != leader or self.estimator_of(leader).samples[0] < FOCUS_SAMPLES
        ):
            return False
        self.round.write_value(leader, &best)
        while child != NULL:
            chance = self.chance_to_differ(child, leader)
            if child != leader and chance > LEAST_CHANCE_TO_DIFFER:
                self.round.write_value(child, &other)
                if best.margin[self.root.seat] - other.margin[self.root.seat] < chance * needed:
                    return False
            child = child.next_sibling
        return True

    cdef int horizon_for(self, int64_t sample) noexcept nogil:
        """The rounds that a sample plays. Each adds noise, which only more samples can bear."""
        cdef int rounds = 1 + self.control.exact_levels * (sample > 0)
        cdef double enough = self.deepening
        while sample >= enough and rounds < MAX_HORIZON:
            rounds, enough = rounds + 1, DEEPENING_GROWTH * enough
        return max(1, min(rounds, self.most_rounds - 1))

    # The tree.

    cdef int prepare_root(self) except -1 nogil:
        cdef Node* root = self.path[0]
        cdef Node* afterstate
        cdef int level
        self.first_root, self.first_position, self.focus = root, self.position, NULL
        memset(&self.control, 0, sizeof(ControlVariate))
        self.control.shared = self.shared_deals
        self.control.exact_levels = is_forced(&self.position)
        self.control.priors[0] = 0 if self.control.exact_levels else self.prior_samples
        for level in range(1, MAX_HORIZON):
            self.control.priors[level] = LATER_PRIOR * self.prior_samples
        self.round.grow(
            root, &self.position, self.width if root.phase == BIDDING else MAX_WIDTH, MAX_WIDTH
        )
        for afterstate in self.round.afterstates[:self.round.count]:
            self.add_estimator(afterstate)
        return 0

    cdef int add_estimator(self, const Node* afterstate) except -1 nogil:
        cdef Estimator* estimator = <Estimator*>self.tree.allocate(sizeof(Estimator))
        begin_estimate(estimator, &afterstate.value, &self.control, afterstate.phase != OVER)
        self.estimators[place_of(afterstate).afterstate] = estimator
        return 0

    cdef inline Estimator* estimator_of(self, const Node* node) noexcept nogil:
        """That of the afterstate to which the node is expected to lead."""
        return self.estimators[place_of(self.round.afterstate_of(node)).afterstate]

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        return self.round.best_child(node)

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        if child.notes == NULL:  # a deal
            value[0] = child.value
            return NAN
        self.round.write_value(child, value)
        add_luck(value, &self.control)
        if not child.visits:
            return NAN
        return standard_error(self.estimator_of(child), &self.control, self.root.seat)

    # For Python.

    cdef str rule_for(self, const Node* parent, const Node* child):
        if self.round.temperature_of(parent) > 0:
            return "likely reply"
        if child == self.round.best_child(parent):
            return "leader"
        return "asked for" if child == self.focus else "challenger"

    @property
    def has_softmax_rivals(self):
        return self.root != NULL and self.round.has_softmax_rivals()

    def simulations_needed(self):
        return NO_LIMIT if self.most_rounds > 1 else 0

    def preference(self, move, /):
        return move.win + self.planner.margin_weight * move.margin

    def focus_on(self, action, /):
        cdef Move move
        if self.child_for(action, &move) == NULL and self.root.phase == BUILDING:
            self.add_estimator(self.round.add_build(self.root, &self.root_position, &move))
        self.focus = self.child_for(action, &move)

    def lines(self, action, /):
        """The ways that the round is expected to go on from this move: (chance, line) for each."""
        cdef Move move
        cdef const Node* child = self.child_for(action, &move)
        cdef dict lines = {}
        if child == NULL:
            return [(1.0, (action,))]
        self.round.list_lines(lines, child, self.root_position, (), 1)
        return sorted(lines.values(), key=lambda each: -each[0])

    def stand_at(self, State state not None):
        """Make `state` the root if the tree has it, and say whether it does."""
        cdef Node* node = self.first_root if self.root != NULL else NULL
        cdef int bid
        self.require_idle()
        self.position = self.first_position
        while node != NULL and self.position.bids_made < state.position.bids_made:
            bid = state.position.bids[self.position.bids_made]
            node = node.first_child if node.phase == BIDDING else NULL
            while node != NULL and node.move.bid != bid:
                node = node.next_sibling
            play_bid(&self.position, bid)
        if node == NULL or state_of(&self.position) != state:
            return False
        self.root, self.root_position, self.focus = node, state.position, NULL
        self.round.move_root(node)
        self.simulations = 0
        return True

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
