# The present round as a tree: every bid, and the shortlisted builds. Its leaves are afterstates.
#
# A search sets the afterstates' values, and the auction's solver gives those of the nodes above.
# Only the high bid matters, and not the bids that it beat, so many nodes are transpositions.

cimport cython

from .._evaluation.value cimport Value
from .._planning.auction cimport MAX_SALES, Auction, Sale
from .._planning.planner cimport Planner
from .._planning.shortlist cimport MAX_WIDTH
from .._rules.position cimport MAX_BID, MAX_SEATS, Move, Position
from .tree cimport Node, Tree


cdef enum:
    MAX_AFTERSTATES = MAX_SALES * MAX_WIDTH


# The `notes` of each node of the round.
cdef struct Place:
    int bids_made
    Sale standing
    int afterstate  # its index, if this node ends the round
    int rank  # of a build, in the planner's shortlist


@cython.final
cdef class RoundTree:
    cdef Tree tree
    cdef Planner planner
    cdef Auction auction
    cdef Node* afterstates[<int>MAX_AFTERSTATES]
    cdef int count  # of the afterstates
    # [bids made][high bidder][high bid]: the first node of each subgame.
    cdef Node* transpositions[MAX_SEATS + 1][<int>MAX_SEATS][MAX_BID + 1]
    cdef Node* best_afterstates[<int>MAX_SEATS][MAX_BID + 1]  # of each sale
    cdef int most_builds  # that are kept for a sale

    # Plan the round with `width` builds for each bid, and keep the best `most_builds` of them.
    cdef int grow(
        self, Node* root, const Position* position, int width, int most_builds
    ) except -1 nogil
    cdef int add_subgame(self, Node* node, const Position* position) except -1 nogil
    cdef int add_bids(self, Node* node, const Position* position) except -1 nogil
    cdef int add_builds(self, Node* node, Sale sale) except -1 nogil
    cdef void add_afterstate(self, Node* node, const Value* value) noexcept nogil
    cdef Node* add_build(self, Node* parent, const Position* position, Move* build) except NULL
    # Call this when an afterstate's value has changed.
    cdef void revalue(self, const Node* afterstate) noexcept nogil
    cdef void move_root(self, const Node* root) noexcept nogil

    cdef double utility_of(self, const Node* node, int seat) noexcept nogil
    cdef void write_value(self, const Node* node, Value* value) noexcept nogil
    cdef Node* best_child(self, const Node* node) noexcept nogil
    # The afterstate to which everyone's best moves lead, and the chance that the round ends there.
    cdef Node* afterstate_of(self, const Node* node) noexcept nogil
    cdef float chance_of_afterstate(self, const Node* node) noexcept nogil
    # Of the softmax by which this node's player is taken to choose. At 0 they choose the best.
    cdef float temperature_of(self, const Node* node) noexcept nogil
    cdef bint has_softmax_rivals(self) noexcept nogil
    cdef int list_lines(
        self, dict lines, const Node* node, Position position, tuple line, double chance
    ) except -1


cdef inline Place* place_of(const Node* node) noexcept nogil:
    return <Place*>node.notes
