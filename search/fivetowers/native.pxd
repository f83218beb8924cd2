# The public Cython interface: `from fivetowers.native cimport ...`. See docs/native.md.
#
# Positions and moves are plain bytes: copy them with `=`. Only these functions can fill them.
# Nothing that is `nogil` checks its arguments.

from libc.stdint cimport uint64_t


cdef enum:
    MAX_PLAYERS = 5


cdef enum Phase:
    DEAL, BID, BUILD, OVER


cdef struct Position:
    uint64_t opaque[128]


# A deal, a bid or a build.
cdef struct Move:
    uint64_t opaque[8]


# A random number generator. `Random(seed)` makes one, and any number is a good seed.
cdef struct Random:
    uint64_t state


cdef struct Value:
    float wins[<int>MAX_PLAYERS]  # by seat: the chance to win, with ties shared
    float margins[<int>MAX_PLAYERS]  # by seat: the final lead over the best rival, in points


# Between Python and C.
cdef Position position_of(object state) except *
cdef object state_of(const Position* position)
cdef Move move_of(const Position* position, object action) except *  # raises IllegalAction
cdef object action_of(const Position* position, const Move* move)

cdef Phase phase(const Position* position) noexcept nogil
cdef int players(const Position* position) noexcept nogil
cdef int to_move(const Position* position) noexcept nogil  # -1 at a deal and at the end
cdef int score(const Position* position, int seat) noexcept nogil

# `move` must have been made for this position.
cdef void play(Position* position, const Move* move) noexcept nogil
# As `State.random_action`. The game must not be over.
cdef Move random_move(const Position* position, Random* random) noexcept nogil
# The result of one quick random game from here, as `uct` plays them.
cdef Value playout(const Position* position, Random* random) noexcept nogil


# `Evaluator(source, players, seed=0)` takes what `fivetowers.evaluator` does. Each thread needs
# one of its own.
cdef class Evaluator:
    cdef object _lookahead
    cdef int _players

    # In any phase, as `fivetowers.Evaluator.evaluate`.
    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil
