# Random play, as fast as it can be made.

from .._rules.chance cimport Random
from .._rules.position cimport Position


cdef void finish_round(Position* position, Random* random) noexcept nogil
