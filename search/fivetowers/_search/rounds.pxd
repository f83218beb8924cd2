# A search whose tree is the present round: every bid, and the shortlisted builds.

from libc.stdint cimport int64_t

from .._evaluation.value cimport Value
from .._planning.planner cimport Breadth, Planner
from .._rules.position cimport MAX_BID, MAX_SEATS, Move, Position
from .mcts cimport Search
from .tree cimport Node


# The notes of a bid or build node. Transpositions share them, as they share their children.
cdef struct Choice:
    Value value
    const Node* ending  # to which everyone's best moves lead
    float chance  # that the round does end there
    int64_t refreshed  # the last `refresh` that came by


cdef class RoundSearch(Search):
    cdef Planner planner
    cdef int width  # builds for each bid
    cdef float temperatures[<int>MAX_SEATS]
    cdef int64_t refreshes
    # While the round is added: [bids made][high bidder][high bid], the node that stood for it.
    cdef Node* seen[MAX_SEATS + 1][<int>MAX_SEATS][MAX_BID + 1]

    cdef int add_round(self, Breadth breadth) except -1 nogil
    cdef int add_choices(self, Node* node, const Position* position) except -1 nogil
    cdef int add_bids(self, Node* node, const Position* position) except -1 nogil
    cdef int add_builds(self, Node* node, const Position* position) except -1 nogil
    cdef int add_late_build(self, const Move* build) except -1
    # Called for each node that ends the round, whose value is the evaluator's.
    cdef int mark_ending(self, Node* node) except -1 nogil

    # Bring the bids and builds up to date with the endings' values.
    cdef void refresh(self) noexcept nogil
    cdef void refresh_below(self, Node* node) noexcept nogil
    cdef void blend_replies(self, const Node* node, Choice* choice) noexcept nogil
    # Whether the player of this node is taken to bid by a softmax.
    cdef bint is_unsure(self, const Node* node) noexcept nogil
    cdef float utility_of(self, const Node* child, const Node* parent) noexcept nogil
    cdef int reply_chances(self, const Node* node, float* chances) noexcept nogil
    cdef const Node* expected_ending(self, const Node* node) noexcept nogil
    cdef float chance_of_ending(self, const Node* node) noexcept nogil
    cdef Node* child_for(self, action, Move* move) except? NULL
    cdef int list_lines(
        self, dict lines, const Node* node, Position position, tuple line, double chance
    ) except -1
