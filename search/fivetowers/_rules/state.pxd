# The rules as Python sees them.

cimport cython

from .position cimport Move, Position
from .tower cimport Player
from .turn cimport Turn


@cython.final
cdef class State:
    cdef Position position  # every unused byte is zero, so equal positions have equal bytes

    cdef const Player* player(self, object seat) except NULL
    cdef int read_move(self, object action, Move* move) except -1


@cython.final
cdef class PartialBuild:
    cdef readonly State state
    cdef readonly tuple steps
    cdef Turn turn


cdef State state_of(const Position* position)
# Checks that all are states with one number of players, and returns it; 2 if there are none.
cdef int seats_of(tuple states) except -1
