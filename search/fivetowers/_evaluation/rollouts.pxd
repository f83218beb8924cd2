# Random play, as fast as it can be made.

from .._rules.chance cimport Random
from .._rules.position cimport Position
from .value cimport Value


# Play the rest of the round, if one has begun.
cdef void finish_round(Position* position, Random* random) noexcept nogil
# The result of one game from here, in any phase.
cdef void playout(const Position* position, Random* random, Value* result) noexcept nogil
