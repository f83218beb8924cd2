# A search whose nodes are a policy's actions: bids, the steps of a build, and deals.

from libc.stdint cimport uint64_t

from .._environments.model cimport Model, Question
from .._environments.situation cimport Situation
from .._evaluation.value cimport Value
from .mcts cimport Search
from .tree cimport Node


cdef enum:
    DEAL = -1


# A node's `notes`. Its `prior` is P(s, a), the policy's chance of the action that leads here.
cdef struct Notes:
    int action  # its number, or DEAL
    float logit  # of that action, less the highest among its siblings
    bint has_estimate
    Value estimate  # the model's value of this node, or the result of the game
    bint has_one_deal  # no other deal can follow it
    float gumbel  # for a child of the root: its noise, and whether it has been dropped
    bint is_dropped


cdef class StepSearch(Search):
    cdef Model model
    cdef bint afterstates  # the model also values positions between rounds
    cdef int round_limit
    cdef Situation root_situation
    cdef Question leaf  # the node reached
    cdef uint64_t deal_key  # the seed of the deals that follow it
    cdef object chosen  # the best move, when the tree was last read

    cdef int plant(self, const Situation* situation, uint64_t key) except -1 nogil
    cdef void go_to_root(self) noexcept nogil
    cdef int add_actions(self) except -1 nogil
    cdef int add_deal(self) except -1 nogil
    cdef bint may_deal(self) noexcept nogil
    # Whether the node reached must be shown to the model. If so, `leaf` is the question.
    cdef bint prepare_question(self) noexcept nogil
    cdef void take_answer(self, int row) noexcept nogil

    cdef int look_at(self, Node* child) except -1
    cdef int find_builds(self, Node* node, Situation* situation, visits, dict found) except -1
    cdef list best_line(self, const Node* child)
    cdef object ranked(self, list line, const Value* value, visits)


cdef inline Notes* notes_of(const Node* node) noexcept nogil:
    return <Notes*>node.notes
