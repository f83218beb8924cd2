"""Monte Carlo tree search: select, expand, evaluate, back up.

`uct.pyx` fills in the steps as the textbook does, and `guided.pyx` as strongly as we can.
"""

from libc.math cimport NAN

from .._evaluation.value cimport figures_of
from .._rules.chance cimport Random, derived
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, BUILDING, DEALING, copy_position, phase_of, play, to_move
from .._rules.state cimport State
from .tree cimport is_decision

from .results import ranked_move

NO_LIMIT = 2**62  # simulations


cdef extern from "portable.h" nogil:
    double now "ft_now"()


cdef class Search:
    """One tree, searched by one thread at a time."""

    cdef int simulate(self) except -1 nogil:
        cdef Value value
        self.select()  # follow the most promising moves down the tree
        self.expand()  # add to the tree where that ends
        self.evaluate(&value)  # estimate how the game ends from there, for each player
        self.back_up(&value)  # tell every node on the way
        return 0

    cdef int select(self) except -1 nogil:
        cdef Node* child
        copy_position(&self.position, &self.root_position)
        self.path[0], self.depth, self.deals = self.root, 0, 0
        while True:
            child = self.choose_child(self.path[self.depth])
            if child == self.path[self.depth]:
                return 0
            self.descend(child)

    cdef void descend(self, Node* child) noexcept nogil:
        self.deals += self.path[self.depth].phase == DEALING
        play(&self.position, &child.move)
        self.depth += 1
        self.path[self.depth] = child

    cdef void count_simulation(self) noexcept nogil:
        self.simulations += 1
        self.counted += 1
        self.rounds = max(self.rounds, 1 + self.deals)
        self.mean_rounds += (1 + self.deals - self.mean_rounds) / self.counted

    cdef int add_child(self, const Move* move) except -1 nogil:
        """Add a child to the node reached, and go there."""
        self.descend(self.tree.add_node(self.path[self.depth], move))
        label(self.path[self.depth], &self.position)
        return 0

    # What a subclass fills in.

    cdef Node* choose_child(self, Node* node) except NULL nogil:
        missing(self, "choose_child")

    cdef int expand(self) except -1 nogil:
        return missing(self, "expand")

    cdef int evaluate(self, Value* value) except -1 nogil:
        return missing(self, "evaluate")

    cdef int back_up(self, Value* value) except -1 nogil:
        return missing(self, "back_up")

    cdef Node* best_child(self, const Node* node) noexcept nogil:
        """The most visited."""
        cdef Node* best = node.first_child
        cdef Node* child = best
        while child != NULL:
            if child.visits > best.visits:
                best = child
            child = child.next_sibling
        return best

    cdef int prepare_root(self) except -1 nogil:
        return 0

    cdef float estimate(self, const Node* child, Value* value) noexcept nogil:
        value[0] = child.value
        return NAN

    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil:
        return 0

    cdef void play_node(self, Position* position, const Node* node) noexcept nogil:
        play(position, &node.move)

    cdef object action_at(self, const Position* position, const Node* node):
        return action_object(position, &node.move)

    cdef str rule_for(self, const Node* parent, const Node* child):
        return "upper bound" if is_decision(parent) else "widening"

    cdef bint is_settled(self) noexcept nogil:
        return False

    # For Python.

    def __cinit__(self, LeafEvaluator evaluator not None, double memory_mb, *_args, **_kwargs):
        self.evaluator, self.tree = evaluator, Tree(memory_mb)

    cdef int require_idle(self) except -1:
        if self.evaluator.is_calling_python:
            raise RuntimeError("an evaluator cannot run the search that is calling it")
        return 0

    def begin(self, State state not None, uint64_t key):
        """Start a new tree. `key` seeds all of its randomness."""
        if phase_of(&state.position) not in (BIDDING, BUILDING):
            raise ValueError("a search begins with a bid or a build")
        self.require_idle()
        self.root = NULL
        self.tree.clear()
        self.root_position = self.position = state.position
        self.root_key, self.evaluator.random = key, Random(derived(key, 0))
        self.simulations = self.counted = self.evaluator.evaluations = 0
        self.mean_rounds = self.rounds = 1
        self.path[0], self.depth = <Node*>self.tree.allocate(sizeof(Node)), 0
        label(self.path[0], &self.position)
        self.prepare_root()
        self.root = self.path[0]

    def run(self, int64_t simulations, double seconds, bint until_settled=False):
        """Simulate, without the GIL, until there are `simulations` in all or the time is up.

        Returns whether it has finished: with all of those, or with its best move settled.
        """
        cdef double deadline = now() + seconds
        if self.root == NULL:
            raise ValueError("the search has not begun")
        self.require_idle()
        with nogil:
            while self.simulations < simulations and not (until_settled and self.is_settled()):
                self.simulate()
                self.count_simulation()
                if now() >= deadline:
                    break
        return self.simulations >= simulations or until_settled and self.is_settled()

    @property
    def evaluations(self):
        """The positions that have been valued for this tree."""
        return self.evaluator.evaluations

    @property
    def has_softmax_rivals(self):
        """Whether the root's figures blend several endings of the round."""
        return False

    def focus_on(self, _action, /):
        """Give this move of the root as much attention as the best, if the search is able to."""
        return None

    def simulations_needed(self):
        """After so many it has no more to learn. Most searches never get there."""
        return NO_LIMIT

    def preference(self, move, /):
        """The key by which the root's moves are ranked. It agrees with `best_child`."""
        return move.visits, move.win

    def moves(self):
        """The root's moves, in the order that they were added."""
        cdef const Node* child = self.root.first_child if self.root != NULL else NULL
        cdef Value value
        cdef list moves = []
        while child != NULL:
            error = self.estimate(child, &value)
            line = self.line_from(child)
            wins, margins = figures_of(&value, self.root_position.seats)
            moves.append(ranked_move(line, self.root.seat, wins, margins, child.visits, error))
            child = child.next_sibling
        return moves[::-1]

    cdef list line_from(self, const Node* child):
        """A root's move and the best replies to it, up to the next deal."""
        cdef Position position = self.root_position
        cdef list line = []
        while child != NULL:
            line.append(action_object(&position, &child.move))
            play(&position, &child.move)
            child = self.best_child(child) if is_decision(child) else NULL
        return line


cdef int missing(Search search, const char* step) except -1 nogil:
    with gil:
        raise NotImplementedError(f"{type(search).__name__} leaves out the step {step.decode()}")


cdef void label(Node* node, const Position* position) noexcept nogil:
    node.phase, node.seat = phase_of(position), to_move(position)
