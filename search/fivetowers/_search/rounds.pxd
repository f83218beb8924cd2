# A search that grows its tree a whole round at a time.

from .._evaluation.value cimport Value
from .._planning.planner cimport Breadth, Planner
from .._rules.position cimport MAX_BID, MAX_SEATS, Move, Position
from .mcts cimport Search
from .tree cimport ControlVariate, Node


cdef class RoundSearch(Search):
    cdef Planner planner
    cdef bint transpositions
    cdef int width  # builds for each bid at the root
    # While a round is added: [bids made][high bidder][high bid], the first node that stood for it.
    cdef Node* seen[MAX_SEATS + 1][<int>MAX_SEATS][MAX_BID + 1]
    cdef ControlVariate* control

    # Add every bid and shortlisted build below the node reached, down to the next deal.
    cdef int add_round(self, Breadth breadth) except -1 nogil
    cdef int add_choices(self, Node* node, const Position* position) except -1 nogil
    cdef int add_bids(self, Node* node, const Position* position) except -1 nogil
    cdef int add_builds(self, Node* node, const Position* position) except -1 nogil
    cdef Node* add_late_build(
        self, const Move* build, const Position* after, const Value* prior
    ) except NULL
    # Give a bid or build node the value of its best child.
    cdef void adopt_best_child(self, Node* node) noexcept nogil
    cdef void refresh(self, Node* node) noexcept nogil
    cdef const Node* expected_ending(self, const Node* node) noexcept nogil
