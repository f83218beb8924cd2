"""AlphaZero's search: a model's policy guides selection, and its value stands in for a rollout.

[1] Silver et al., "Mastering the game of Go without human knowledge", Nature 550, 2017.
[2] Couëtoux et al., "Continuous upper confidence trees", LION 2011.
[3] Antonoglou et al., "Planning in stochastic environments with a learned model", ICLR 2022.
[4] Schrittwieser et al., "Mastering Atari, Go, chess and shogi by planning with a learned model",
    Nature 588, 2020.

Every node has a chance to win for each player, and each mover maximises their own. `gumbel.pyx` has
the other rule for the root. A node's `tries` are its children, and `notes_of` it has what the model
said there.
"""

cimport cython
from libc.math cimport INFINITY, sqrtf

from .._evaluation.value cimport Value, move_towards
from .._rules.chance cimport Random, derived
from .._rules.position cimport DEALING, OVER
from .gumbel cimport (
    begin_halving, best_contender, exponential, next_contender, write_improved_policy,
)
from .steps cimport notes_of


cdef enum:
    FIRST_BUDGET = 64  # that sequential halving plans for, when only the time is given

cdef float LEAST_RANGE = 0.01  # so that the policy still counts where all values are equal


@cython.final
cdef class Puct(StepSearch):
    def __cinit__(self, _model, _memory_mb, settings):
        self.exploration, self.noise = settings.exploration, settings.noise
        self.widening, self.prior_samples = settings.widening, settings.prior_samples
        self.has_gumbel_root = settings.root == "gumbel"
        self.halving.considered = max(1, settings.considered)
        self.halving.value_scale = settings.value_scale
        self.budget = max(1, settings.simulations or FIRST_BUDGET)

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        if not node.visits or node.first_child == NULL:
            return node
        if node.phase == DEALING:
            return self.revisited_deal(node)
        if node == self.root and self.has_gumbel_root:
            return next_contender(&self.halving, node)
        return self.highest_bound(node)

    cdef Node* highest_bound(self, Node* node) noexcept nogil:
        """PUCT [1]: the action with the highest Q(s, a) + U(s, a)."""
        cdef Node* best = node.first_child
        cdef Node* child = best
        cdef float bound, highest = -INFINITY
        while child != NULL:
            bound = action_value(node, child) + self.bonus(node, child)
            if bound > highest and child.prior > 0:
                best, highest = child, bound
            child = child.next_sibling
        return best

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        """U(s, a) = c_puct · R · P(s, a) · √N(s) / (1 + N(s, a))

        R is the range of the mover's values in the whole tree, so that Q counts as if it were
        rescaled to run from 0 to 1 [4]. Moves differ by hundredths early in a game, and by 1 at
        its end: no one constant suits both.
        """
        cdef float spread = max(self.highest[parent.seat] - self.lowest[parent.seat], LEAST_RANGE)
        return self.exploration * spread * child.prior * sqrtf(parent.visits) / (1 + child.visits)

    cdef Node* revisited_deal(self, Node* node) noexcept nogil:
        """Progressive widening [2]: a deal to visit again, or `node` when a new one is due.

        A node keeps `widening` · √N deals, and visits them in turn.
        """
        cdef Node* deal = node.revisit if node.revisit != NULL else node.first_child
        if not node.first_child.visits:  # it was added, but has not been backed up
            return node.first_child
        if node.tries < self.widening * sqrtf(node.visits):
            if self.may_deal() and not notes_of(node).has_one_deal:
                return node
        node.revisit = deal.next_sibling
        return deal

    cdef int expand(self) except -1 nogil:
        """Go on through deals and forced actions, to a node that the model can judge."""
        cdef Node* node = self.path[self.depth]
        while node.phase != OVER and not self.tree.is_full():
            if node.phase != DEALING:
                if node.first_child == NULL:
                    self.add_actions()
                if node.tries > 1 or node == self.root:
                    break
                self.descend(node.first_child)
            elif not self.may_deal():
                break
            elif self.afterstates and not node.visits:
                break  # the value of an afterstate [3] has none of the luck of the next deal
            elif node.first_child != NULL and not node.first_child.visits:
                self.descend(node.first_child)
            else:
                self.add_deal()
            node = self.path[self.depth]
        return 0

    cdef int back_up(self, Value* _value) except -1 nogil:
        cdef int depth
        self.widen_range(&notes_of(self.path[self.depth]).estimate)
        for depth in range(self.depth, -1, -1):
            self.path[depth].visits += 1
            self.update_value(self.path[depth])
        if self.root.visits == 1:
            self.add_root_noise()
        return 0

    cdef void update_value(self, Node* node) noexcept nogil:
        """Q is the mean of every evaluation at or below the node [1].

        An afterstate's own counts for `prior_samples` of them, as one deal says so little.
        """
        cdef Node* child = node.first_child
        cdef float weight = notes_of(node).has_estimate
        if node.phase == DEALING:
            weight *= 0 if notes_of(node).has_one_deal else self.prior_samples
        node.value = notes_of(node).estimate
        while child != NULL:
            if child.visits:
                weight += child.visits
                move_towards(&node.value, &child.value, child.visits / weight)
            child = child.next_sibling

    cdef void widen_range(self, const Value* value) noexcept nogil:
        cdef int seat
        if not self.root.visits:
            self.lowest, self.highest = value.win, value.win
        for seat in range(self.root_situation.position.seats):
            self.lowest[seat] = min(self.lowest[seat], value.win[seat])
            self.highest[seat] = max(self.highest[seat], value.win[seat])

    # The root.

    cdef void add_root_noise(self) noexcept nogil:
        """P(a) = (1 − ε) p(a) + ε η(a), where ε is `noise` and η is drawn from Dirichlet(1) [1]."""
        cdef Random random = Random(derived(~self.root_key, 0))
        cdef Random again = random
        cdef Node* child = self.root.first_child
        cdef float total = 0
        if self.has_gumbel_root:
            begin_halving(&self.halving, self.root, self.budget, self.noise, &random)
            return
        while child != NULL:
            total += noise_for(child, &random)
            child = child.next_sibling
        child = self.root.first_child
        while child != NULL:
            child.prior += self.noise * (noise_for(child, &again) / total - child.prior)
            child = child.next_sibling

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        """The most visited. Of equals it is the better, or with no visits the likelier."""
        cdef Node* best = node.first_child
        cdef Node* child = best
        if node == self.root and self.has_gumbel_root and node.visits:
            return best_contender(&self.halving, node)
        while child != NULL:
            if child.visits > best.visits or child.visits == best.visits and (
                child.value.win[node.seat] > best.value.win[node.seat]
                if child.visits else child.prior >= best.prior
            ):
                best = child
            child = child.next_sibling
        return best

    cdef str rule_for(self, const Node* parent, const Node* child):
        if parent.phase == DEALING:
            return "widening"
        if parent.tries == 1:
            return "forced"
        if parent == self.root and self.has_gumbel_root:
            return "halving"
        return "upper bound" if child.visits else "untried"

    cdef void write_policy(self, float* policy) noexcept nogil:
        """π(a) = N(a) / Σ N(b) [1]"""
        cdef Node* child = self.root.first_child
        if self.has_gumbel_root:
            write_improved_policy(&self.halving, self.root, policy)
            return
        while child != NULL:
            policy[notes_of(child).action] = <float>child.visits / (self.root.visits - 1)
            child = child.next_sibling


cdef inline float action_value(const Node* parent, const Node* child) noexcept nogil:
    """Q(s, a). First-play urgency: an action that is untried is worth what its parent is."""
    return (child if child.visits else parent).value.win[parent.seat]


cdef inline float noise_for(const Node* child, Random* random) noexcept nogil:
    """Its share of a Dirichlet draw, before scaling. None for an action that is ruled out."""
    return exponential(random) if notes_of(child).logit > -INFINITY else 0
