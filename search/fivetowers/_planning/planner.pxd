# Playing one round as well as an evaluator can see.

cimport cython

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.menu cimport Menu, Repertoire
from .._evaluation.value cimport Value
from .._rules.chance cimport Deck
from .._rules.position cimport MAX_BID, MAX_SEATS, Move, Position
from .auction cimport Auction, Sale
from .rivals cimport Chances
from .shortlist cimport MAX_WIDTH, Beam, Draft


# One way that the round can end.
cdef struct Outcome:
    Draft draft
    Value value


cdef struct Outcomes:
    int count
    float gain  # a quick guess: the points that the winner gains over everyone passing
    Outcome ranked[<int>MAX_WIDTH]  # the winner's best first


# How many of a round's outcomes get evaluated.
cdef struct Breadth:
    int width  # builds for each bid
    float slack  # points: those that a quick guess puts further behind are left out


cdef struct Workspace:
    Menu menus[<int>MAX_SEATS]
    Beam beams[2]
    Outcomes outcomes[<int>MAX_SEATS][MAX_BID + 1]  # [winner][bid]; [0][0] is everyone passing


@cython.final
cdef class Planner:
    cdef LeafEvaluator evaluator
    cdef float margin_weight  # see `utility`
    cdef float temperature  # points: of the softmax by which rivals bid, among three or more
    cdef Repertoire repertoire
    cdef Position position  # as it was last planned
    cdef Auction auction
    cdef Workspace* work

    # Shortlist builds for every bid that could still win the round, and evaluate them.
    cdef int plan(self, const Position* position, Breadth breadth) except -1 nogil
    cdef int shortlist_builds(self, const Position* passed, int seat, int width) except -1 nogil
    cdef int choose_from_menu(self, const Position* passed, int seat, int width) except -1 nogil
    cdef void drop_poor_bids(self, float slack) noexcept nogil
    cdef int request_values(self, Sale sale, float slack) except -1 nogil
    cdef void rank_outcomes(self, Sale sale) noexcept nogil

    # These read the last plan.
    cdef Outcomes* outcomes(self, Sale sale) noexcept nogil
    cdef Sale best_ending(self) noexcept nogil
    # A softmax's temperature in each seat's utility, where the game stands at about `value`.
    cdef void find_temperatures(self, float* temperatures, const Value* value) noexcept nogil
    # How likely each sale is, and the value to be expected. Returns the likeliest sale.
    cdef Sale expect(self, Chances* chances, Value* value) noexcept nogil
    cdef void write_build(self, Move* build, Sale sale, int rank) noexcept nogil
    cdef void write_result(self, Position* after, Sale sale, int rank) noexcept nogil

    # Deal if a deal is due, and play to the round's likeliest ending. `expected` gets the value of
    # the round once dealt, and `reached` that of this ending.
    cdef int play_round(
        self, Position* position, Deck* deck, Value* expected, Value* reached
    ) except -1 nogil
    # Play on for `rounds` rounds, or to the end, and give the value of where that leads.
    # Returns the number of rounds played.
    cdef int play_out(
        self, Position* position, Deck* deck, int rounds, Value* value
    ) except -1 nogil
