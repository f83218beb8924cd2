cimport cython
from libc.stdint cimport int64_t

from .._evaluation.value cimport Value
from .._planning.planner cimport Planner
from .._rules.chance cimport Deck
from .._rules.position cimport Move, Position
from .estimator cimport MAX_HORIZON, ControlVariate, Estimator
from .mcts cimport Search
from .round_tree cimport MAX_AFTERSTATES, RoundTree
from .tree cimport Node


@cython.final
cdef class Guided(Search):
    cdef float exploration, prior_samples, deepening
    cdef int width, most_rounds
    cdef bint shared_deals

    cdef Planner planner
    cdef RoundTree round
    cdef Estimator* estimators[<int>MAX_AFTERSTATES]  # one for each of the round's afterstates
    cdef ControlVariate control
    cdef Node* first_root  # later ones are further on in the same round
    cdef Position first_position
    cdef Node* focus  # a child of the root that the caller has asked about, or NULL

    # The simulation in progress.
    cdef Node* afterstate
    cdef Deck deck
    cdef int horizon
    cdef Value corrections[<int>MAX_HORIZON]

    cdef Node* challenger(self, const Node* node, const Node* leader) noexcept nogil
    cdef double upper_bound(
        self, const Node* node, const Node* move, const Node* leader
    ) noexcept nogil
    cdef float confidence_radius(self, const Node* node, int64_t samples) noexcept nogil
    cdef float chance_to_differ(self, const Node* one, const Node* other) noexcept nogil
    cdef bint has_fewer_samples(self, const Node* move, const Node* leader) noexcept nogil
    cdef Node* likely_reply(self, const Node* node) noexcept nogil
    cdef int horizon_for(self, int64_t sample) noexcept nogil
    cdef Estimator* estimator_of(self, const Node* node) noexcept nogil
    cdef int add_estimator(self, const Node* afterstate) except -1 nogil
    cdef Node* child_for(self, action, Move* move) except? NULL
