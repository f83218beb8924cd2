"""What `puct.pyx` stands on: a tree of numbered actions, and a model to ask about its leaves."""

cimport cython
from libc.math cimport INFINITY, NAN, expf
from libc.string cimport memset

from .._environments.situation cimport (
    FINISH, FIRST_PAY, copy_situation, finished_build, list_actions, stand_at, take_action,
)
from .._evaluation.value cimport figures_of, final_value
from .._rules.chance cimport Deck, derived, draw_deal, shuffle_sample
from .._rules.convert cimport action_object
from .._rules.position cimport (
    BIDDING, DEALING, OVER, Move, Position, has_one_deal, play, play_deal,
)
from .mcts cimport label
from .tree cimport is_decision

from .._environments.actions import ACTIONS
from .results import ranked_move


cdef class StepSearch(Search):
    def __cinit__(self, Model model not None, _memory_mb, settings):
        self.model, self.afterstates = model, settings.afterstates
        self.round_limit = settings.rounds

    cdef int prepare_root(self) except -1 nogil:
        """The model's opinion of the root does not count as a simulation."""
        cdef Situation situation
        stand_at(&situation, &self.root_position)
        self.plant(&situation, self.root_key)
        return self.simulate()

    cdef int plant(self, const Situation* situation, uint64_t key) except -1 nogil:
        """Start a new tree, which may be in the middle of a build."""
        self.root = NULL
        self.tree.clear()
        cdef Node* root = <Node*>self.tree.allocate(sizeof(Node))
        root.notes = self.tree.allocate(sizeof(Notes))
        label(root, &situation.position)
        copy_situation(&self.root_situation, situation)
        self.root, self.root_key, self.simulations = root, key, 0
        return 0

    # Going down the tree, and adding to it.

    cdef int select(self) except -1 nogil:
        self.go_to_root()
        return Search.select(self)

    cdef void go_to_root(self) noexcept nogil:
        copy_situation(&self.leaf.situation, &self.root_situation)
        self.path[0], self.depth, self.deals, self.deal_key = self.root, 0, 0, self.root_key

    cdef void descend(self, Node* child) noexcept nogil:
        if notes_of(child).action == DEAL:
            play_deal(&self.leaf.situation.position, &child.move)
            self.deals += 1
            self.deal_key = derived(self.deal_key, child.number)
        else:
            take_action(&self.leaf.situation, notes_of(child).action)
        label(child, &self.leaf.situation.position)
        self.depth += 1
        self.path[self.depth] = child

    cdef int add_actions(self) except -1 nogil:
        """Give the node reached a child for each legal action."""
        cdef Move move
        cdef int action
        list_actions(&self.leaf.situation, &self.leaf.legal)
        memset(&move, 0, sizeof(Move))
        for action in self.leaf.legal.numbers[:self.leaf.legal.count]:
            if action < FIRST_PAY:
                move.bid = action
            elif action == FINISH:
                finished_build(&self.leaf.situation, &move)
            add_noted_child(self, &move, action).prior = <float>1 / self.leaf.legal.count
        return 0

    cdef int add_deal(self) except -1 nogil:
        """Add a deal to the node reached, and go there.

        Every ending of a round meets the same deals in the same order (common random numbers),
        and those deals show every card equally often (stratified sampling).
        """
        cdef const Position* position = &self.leaf.situation.position
        cdef Deck deck
        cdef Move deal
        memset(&deal, 0, sizeof(Move))
        notes_of(self.path[self.depth]).has_one_deal = has_one_deal(position)
        shuffle_sample(&deck, position, self.deal_key, self.path[self.depth].tries)
        draw_deal(&deck, position, &deal)
        self.descend(add_noted_child(self, &deal, DEAL))
        return 0

    cdef bint may_deal(self) noexcept nogil:
        return 1 + self.deals < self.round_limit and not self.tree.is_full()

    # Asking the model. Self-play calls the two halves itself, to ask about many trees at once.

    cdef int evaluate(self, Value* value) except -1 nogil:
        cdef Question* question = &self.leaf
        if self.prepare_question():
            with gil:
                self.model.ask(&question, 1)
            self.take_answer(0)
        value[0] = notes_of(self.path[self.depth]).estimate
        return 0

    cdef bint prepare_question(self) noexcept nogil:
        cdef Node* node = self.path[self.depth]
        cdef int depth = self.depth
        if node.phase == OVER:
            final_value(&notes_of(node).estimate, &self.leaf.situation.position)
            # A model gives no margins, so the few that are known would only mislead.
            memset(notes_of(node).estimate.margin, 0, sizeof(node.value.margin))
            notes_of(node).has_estimate = True
        if notes_of(node).has_estimate:
            return False
        if node.phase == DEALING and not self.afterstates:
            # The search may go no further, and this model knows only decisions: show it the last.
            self.go_to_root()
            while self.depth < depth - 1:
                self.descend(self.path[self.depth + 1])
            self.depth = depth
        list_actions(&self.leaf.situation, &self.leaf.legal)
        return True

    @cython.boundscheck(False)
    @cython.initializedcheck(False)
    cdef void take_answer(self, int row) noexcept nogil:
        cdef Node* node = self.path[self.depth]
        self.model.read_value(row, &self.leaf.situation, &notes_of(node).estimate)
        notes_of(node).has_estimate = True
        if is_decision(node):
            set_priors(node, &self.model.logits[row, 0])

    # Reading the tree as whole moves. A step leaves the position alone: `finish` has the build.

    cdef void play_node(self, Position* position, const Node* node) noexcept nogil:
        if not is_step(node):
            play(position, &node.move)

    cdef object action_at(self, const Position* position, const Node* node):
        if is_step(node):
            return ACTIONS[notes_of(node).action]
        return action_object(position, &node.move)

    def best_move(self):
        """The move to play, without the work of valuing the others."""
        if self.root == NULL or not self.root.visits:
            raise ValueError("the search has not begun")
        self.require_idle()
        cdef Node* best = self.best_child(self.root)
        move = self.ranked(self.best_line(best), &best.value, best.visits)
        self.chosen = move.action
        return move

    def preference(self, move, /):
        return move.action == self.chosen, move.visits, move.win

    def moves(self):
        """Every bid, or the builds that the search has tried."""
        if self.root == NULL or not self.root.visits:
            return []
        cdef Node* child = self.root.first_child
        cdef dict found = {}
        self.best_move()
        while child != NULL:
            if not child.visits:
                self.look_at(child)
            if self.root.phase == BIDDING:
                line = self.best_line(child)
                found[line[0]] = self.ranked(line, &child.value, child.visits)
            else:
                self.find_builds(child, &self.root_situation, child.visits, found)
            child = child.next_sibling
        return list(found.values())

    cdef int look_at(self, Node* child) except -1:
        """Give a root's child that no simulation has tried the model's value, but no visit."""
        self.go_to_root()
        self.descend(child)
        self.expand()
        return self.evaluate(&child.value)

    cdef int find_builds(self, Node* node, Situation* situation, visits, dict found) except -1:
        """Share `visits` among the builds that go on with this step. Orders of steps are pooled."""
        cdef Situation after
        cdef Node* best = self.best_child(node) if node.visits and is_step(node) else NULL
        cdef Node* child = node.first_child
        copy_situation(&after, situation)
        if is_step(node):
            take_action(&after, notes_of(node).action)
        if best != NULL and best.visits:
            while child != NULL:
                if child != best and child.visits:
                    self.find_builds(child, &after, child.visits, found)
                    visits -= child.visits
                child = child.next_sibling
            return self.find_builds(best, &after, visits, found)
        build = whole_move(self, node, &after)
        move = self.ranked([build], &node.value, visits)
        found[build] = pooled(found[build], move, self.root.seat) if build in found else move
        return 0

    cdef list best_line(self, const Node* child):
        """A root's move and the best replies to it, as far as the search has seen this round."""
        cdef Situation situation
        cdef list line = []
        copy_situation(&situation, &self.root_situation)
        while True:
            if not is_step(child):
                line.append(action_object(&situation.position, &child.move))
            take_action(&situation, notes_of(child).action)
            if not child.visits or not is_decision(child) or child.first_child == NULL:
                return line or [self.model.likeliest_move(&situation)]
            child = self.best_child(child)

    cdef object ranked(self, list line, const Value* value, visits):
        wins, margins = figures_of(value, self.root_position.seats)
        return ranked_move(line, self.root.seat, wins, margins, visits, NAN)


cdef Node* add_noted_child(StepSearch search, const Move* move, int action) except NULL nogil:
    cdef Notes* notes = <Notes*>search.tree.allocate(sizeof(Notes))
    cdef Node* child = search.tree.add_node(search.path[search.depth], move)
    child.notes, notes.action = notes, action
    return child


cdef inline bint is_step(const Node* node) noexcept nogil:
    return FIRST_PAY <= notes_of(node).action < FINISH


cdef void set_priors(Node* node, const float* logits) noexcept nogil:
    """The softmax of the logits of the legal actions."""
    cdef float highest = -INFINITY, total = 0
    cdef Node* child = node.first_child
    while child != NULL:
        highest = max(highest, logits[notes_of(child).action])
        child = child.next_sibling
    child = node.first_child
    while child != NULL:
        notes_of(child).logit = logits[notes_of(child).action] - highest
        child.prior = expf(notes_of(child).logit)
        total += child.prior
        child = child.next_sibling
    child = node.first_child
    while child != NULL:
        child.prior /= total
        child = child.next_sibling


cdef object whole_move(StepSearch search, const Node* node, const Situation* situation):
    """The build that this node finishes, or else the one that the policy would go on to."""
    if is_step(node):
        return search.model.likeliest_move(situation)
    return action_object(&situation.position, &node.move)


cdef object pooled(one, other, int seat):
    visits = one.visits + other.visits
    share = other.visits / <double>visits if visits else 0.5
    wins = [(1 - share) * mine + share * theirs for mine, theirs in zip(one.wins, other.wins)]
    return ranked_move(one.line, seat, wins, one.margins, visits, NAN)
