# The game as a policy plays it, with numbered actions and a build made in steps.
#
# Nothing here checks that an action is legal.

from libc.stdint cimport int16_t

from .._rules.chance cimport Random
from .._rules.position cimport (
    BUILDING, Move, Position, copy_position, phase_of, seat_after, to_move,
)
from .._rules.turn cimport MAX_STEPS, Turn, begin_turn


# Where each kind of action begins in `actions.py`. A bid's number is its amount.
cdef enum:
    FIRST_PAY = 26
    FIRST_TEAR = 42
    FIRST_PLACE = 122
    FIRST_RECOVER = 218
    FINISH = 314
    ACTION_COUNT = 315
    CARDS = 80


cdef struct Situation:
    Turn turn  # the build so far, if one is due
    Position position  # as it was before that build


cdef struct Actions:
    int count
    int16_t numbers[MAX_STEPS + 1]  # rising


cdef void list_actions(const Situation* situation, Actions* legal) noexcept nogil
cdef void take_action(Situation* situation, int number) noexcept nogil
# The whole build that the steps so far make, once they meet the bid.
cdef void finished_build(const Situation* situation, Move* build) noexcept nogil
# Play one deal, or one action that is the only legal one. False where there is neither: `legal`
# then has the choices, which are none at the end of the game.
cdef bint play_automatic(Situation* situation, Actions* legal, Random* random) noexcept nogil
cdef void write_mask(unsigned char* mask, const Actions* legal) noexcept nogil


cdef inline void stand_at(Situation* situation, const Position* position) noexcept nogil:
    copy_position(&situation.position, position)
    begin_any_build(situation)


cdef inline void begin_any_build(Situation* situation) noexcept nogil:
    cdef Position* position = &situation.position
    if phase_of(position) == BUILDING:
        begin_turn(&situation.turn, position, position.high_bidder, position.high_bid)


cdef inline void copy_situation(Situation* copy, const Situation* situation) noexcept nogil:
    copy.turn = situation.turn
    copy_position(&copy.position, &situation.position)


cdef inline int seat_from_mover(const Situation* situation, int places) noexcept nogil:
    """Between rounds, the mover is whoever will start the next."""
    return seat_after(&situation.position, to_move(&situation.position), places)
