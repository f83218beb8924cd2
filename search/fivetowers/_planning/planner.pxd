# Playing one round as well as an evaluator can see.

cimport cython

from .._evaluation.leaf cimport LeafEvaluator
from .._evaluation.candidates cimport Candidates, Repertoire
from .._evaluation.value cimport Value
from .._rules.cards cimport is_empty
from .._rules.chance cimport Deck
from .._rules.position cimport MAX_BID, MAX_SEATS, Move, Position, has_one_deal
from .auction cimport Auction, Chances, Sale
from .shortlist cimport MAX_WIDTH, Beam, BeamEntry


# One way that the round can end.
cdef struct Outcome:
    BeamEntry entry
    Value value


cdef struct Outcomes:
    int count
    float gain  # a quick guess: the points that the winner gains over everyone passing
    Outcome ranked[<int>MAX_WIDTH]  # the winner's best first


# How many of a round's outcomes get evaluated.
cdef struct Breadth:
    int width  # builds for each bid
    float futility_margin  # points: those that a quick guess puts further behind are left out
    bint frugal  # whether to leave out the tear-downs that make no room for any card


cdef struct Workspace:
    Candidates candidates[<int>MAX_SEATS]
    Beam beams[2]
    Outcomes outcomes[<int>MAX_SEATS][MAX_BID + 1]  # [winner][bid]; [0][0] is everyone passing


@cython.final
cdef class Planner:
    cdef LeafEvaluator evaluator
    cdef float margin_weight  # see `utility`
    cdef float temperature  # points: of the softmax by which rivals bid, among three or more
    cdef Repertoire repertoire
    cdef Breadth playout_breadth
    cdef Planner quiescence  # values the afterstates whose next deal is forced, or None
    cdef Position position  # as it was last planned
    cdef Auction auction
    cdef Chances chances  # of each sale, from the last `expect`
    cdef Workspace* work

    # Shortlist builds for every bid that could still win the round, and evaluate them.
    cdef int plan(self, const Position* position, Breadth breadth) except -1 nogil
    cdef int shortlist_builds(
        self, const Position* passed, int seat, Breadth breadth
    ) except -1 nogil
    cdef int combine_candidates(self, const Position* passed, int seat, int width) except -1 nogil
    cdef void drop_poor_bids(self, float futility_margin) noexcept nogil
    cdef int request_values(self, Sale sale, float futility_margin) except -1 nogil
    cdef void rank_outcomes(self, Sale sale) noexcept nogil
    cdef void set_temperatures(self) noexcept nogil
    # The value of a position between rounds. It is set by the evaluator's next `flush`.
    cdef int request(self, const Position* position, Value* value) except -1 nogil

    # These read the last plan.
    cdef Outcomes* outcomes(self, Sale sale) noexcept nogil
    # The value to be expected of the round. Returns the likeliest sale.
    cdef Sale expect(self, Value* value) noexcept nogil
    cdef void write_build(self, Move* build, Sale sale, int rank) noexcept nogil
    cdef void write_result(self, Position* after, Sale sale, int rank) noexcept nogil

    # Playing on. Each of these returns the number of rounds that it played.
    #
    # Deal if a deal is due, and play to the round's likeliest afterstate. `reached` is the value of
    # the position, before and after. `value` gains what the round was expected to add to it.
    cdef int play_round(
        self, Position* position, Deck* deck, Value* value, Value* reached
    ) except -1 nogil
    # Quiescence search: as `play_round`, for as long as the next deal is forced.
    cdef int quiesce(
        self, Position* position, Deck* deck, int most_rounds, Value* value, Value* reached
    ) except -1 nogil
    # Play on for `rounds` rounds, or to the end, and give the value of where that leads.
    cdef int play_out(
        self, Position* position, Deck* deck, int rounds, Value* value
    ) except -1 nogil


cdef inline bint is_forced(const Position* position) noexcept nogil:
    """Whether the next deal is certain, however the round before it ends.

    A model learns what cards are worth on average, and is at its worst when five known ones decide.
    """
    return not is_empty(position.draw) and has_one_deal(position)
