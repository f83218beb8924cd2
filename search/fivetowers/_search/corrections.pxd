# What sampling has learned about one ending of a round.
#
# An ending is worth its prior, plus what each later round is expected to correct in the evaluator's
# view. A sample observes the first few corrections. Each is averaged on its own, and shrunk towards
# zero until it has enough samples: a later one is smaller, and noisier.

from libc.stdint cimport int64_t

from .._evaluation.value cimport Value
from .tree cimport Tree


cdef enum:
    MAX_HORIZON = 10


# What one sample's deals gave, at each step. Sibling endings meet the same deals, and so share it.
cdef struct Luck:
    Luck* next
    Value steps[<int>MAX_HORIZON]  # only as many as the sample has are allocated


# The luck of a round's samples, in a list: a control variate.
cdef struct ControlVariate:
    Luck* first
    Value means[<int>MAX_HORIZON]
    float priors[<int>MAX_HORIZON]  # how many samples of no correction each step starts with
    bint shared  # whether the endings meet the same deals
    int exact_steps  # 1 if only one deal can come next


cdef struct Corrections:
    Value prior
    Value means[<int>MAX_HORIZON]  # less the luck
    int64_t samples[<int>MAX_HORIZON]
    Value squares[<int>MAX_HORIZON]  # only the wins are used
    Luck** next_luck


cdef int add_sample(
    Corrections* corrections, const Value* steps, int count, ControlVariate* control, Tree tree
) except -1 nogil
cdef void corrected(Value* value, const Corrections* corrections) noexcept nogil
# The luck that all of the round's endings have had taken out.
cdef void add_luck(Value* value, const ControlVariate* control) noexcept nogil
cdef float standard_error(
    const Corrections* corrections, const ControlVariate* control, int seat
) noexcept nogil
