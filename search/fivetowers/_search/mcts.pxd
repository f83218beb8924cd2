# Monte Carlo tree search, with its steps left for a subclass to fill in.

from libc.stdint cimport int64_t, uint64_t

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.value cimport Value
from .._rules.position cimport MAX_ROUNDS, Move, Position
from .tree cimport Node, Tree


cdef enum:
    MAX_PATH = MAX_ROUNDS * 32  # more than a game has deals, bids and steps of builds


cdef class Search:
    cdef readonly Tree tree
    cdef LeafEvaluator evaluator
    cdef Node* root
    cdef Position root_position
    cdef uint64_t root_key  # the seed of this tree's deals
    cdef readonly int64_t simulations
    cdef readonly int rounds  # the furthest that a simulation has looked, this round included
    cdef readonly double mean_rounds  # of all the simulations in this tree
    cdef int64_t counted  # in that mean

    # The simulation in progress.
    cdef Node* path[<int>MAX_PATH]
    cdef int depth  # path[depth] is the node reached
    cdef Position position  # at that node
    cdef int deals  # that it has played

    cdef int simulate(self) except -1 nogil
    cdef int select(self) except -1 nogil

    # A subclass must fill in these four.
    # The tree policy: the child that selection goes to, or `node` itself to stop there.
    cdef Node* choose_child(self, Node* node) except NULL nogil
    cdef int expand(self) except -1 nogil
    cdef int evaluate(self, Value* value) except -1 nogil
    cdef int back_up(self, Value* value) except -1 nogil

    # It may replace these.
    # The child that would be played, or NULL if there is none.
    cdef Node* best_child(self, const Node* node) noexcept nogil
    # Called when a search begins on a new tree, which has only its root.
    cdef int prepare_root(self) except -1 nogil
    # The value of a root's child, and the standard error of the mover's chance to win.
    cdef float estimate(self, const Node* child, Value* value) noexcept nogil
    # The exploration term that selection adds to a move's chance to win.
    cdef float bonus(self, const Node* parent, const Node* child) noexcept nogil
    # For those who read the tree: make a node's move in a position, and name it.
    cdef void play_node(self, Position* position, const Node* node) noexcept nogil
    cdef object action_at(self, const Position* position, const Node* node)

    # Which rule of `choose_child` took this step, in a word or two.
    cdef str rule_for(self, const Node* parent, const Node* child)
    # Whether the best move is so far ahead that more search would not change it.
    cdef bint is_settled(self) noexcept nogil

    cdef void count_simulation(self) noexcept nogil
    cdef void descend(self, Node* child) noexcept nogil
    cdef int add_child(self, const Move* move) except -1 nogil
    cdef int require_idle(self) except -1
    cdef list line_from(self, const Node* child)


cdef void label(Node* node, const Position* position) noexcept nogil
