# What self-play hands to the learner: a position between rounds, and what came of it.

from .._rules.position cimport MAX_SEATS, Position
from .._rules.tower cimport Player


cdef enum:
    MAX_SIBLINGS = 3


cdef struct Target:
    float scores[<int>MAX_SEATS]  # the final scores, less their mean
    float wins[<int>MAX_SEATS]


# Siblings are endings of one round that met the same deals. They follow one another in a batch.
cdef struct TrainingExample:
    int siblings  # this one included
    Target target
    Position position


cdef inline size_t example_size(int seats) noexcept nogil:
    """A batch leaves out the empty seats."""
    return sizeof(TrainingExample) - (MAX_SEATS - seats) * sizeof(Player)
