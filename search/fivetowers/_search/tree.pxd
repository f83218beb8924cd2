# The search tree. Its nodes are bids, builds and deals.

cimport cython
from libc.stdint cimport int64_t, uint8_t

from .._evaluation.value cimport Value
from .._rules.position cimport BIDDING, BUILDING, Move


cdef struct Node:
    Move move  # that leads here
    Value value
    Node* first_child  # nodes that stand for the same auction share their children
    Node* next_sibling
    int64_t visits
    float prior  # the evaluator's chance to win for whoever chooses this move, or NaN
    int tries  # children added, or found to be there already
    int number  # among its siblings, in the order added
    uint8_t phase  # what comes next: a deal, a bid or a build, or the game is over
    uint8_t seat  # who bids or builds next
    uint8_t choices  # the number of legal bids, once it is known

    Node* revisit  # where a deal comes next: the deal whose turn it is
    void* notes  # whatever else a search keeps about this node


cdef struct Block:
    Block* next


@cython.final
cdef class Tree:
    cdef Block* first
    cdef Block* current
    cdef size_t used  # bytes of the current block
    cdef size_t blocks, block_limit  # in use
    cdef readonly int64_t nodes

    cdef void clear(self) noexcept nogil
    cdef bint is_full(self) noexcept nogil
    cdef void* allocate(self, size_t size) except NULL nogil  # zeroed
    cdef Node* add_node(self, Node* parent, const Move* move) except NULL nogil


cdef inline bint is_decision(const Node* node) noexcept nogil:
    return node.phase == BIDDING or node.phase == BUILDING
