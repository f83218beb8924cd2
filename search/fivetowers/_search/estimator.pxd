# What sampling has learned about one afterstate.
#
# Let v₀ be the evaluator's value of it, and v_k that of where a sample stands after k more rounds.
# The sample observes the corrections d_k = v_k − v_(k−1), whose means add up to the evaluator's
# error. Each is a *level* with its own number n_k of samples, as in multilevel Monte Carlo [1]:
#
#     V = v₀ + Σ_k  Σ_j (d_kj − L_kj) / (m_k + n_k)
#
# m_k shrinks a level towards zero until it has enough samples, as a prior that counts for m_k of
# them [2]. A later level is smaller and noisier, so its m is larger.
#
# Sibling afterstates meet the same deals, which is common random numbers. L_kj is the luck of the
# jth sample, which they share, and subtracting it is a control variate [3].
#
# [1] Giles, "Multilevel Monte Carlo path simulation", Operations Research 56, 2008.
# [2] Gelly and Silver, "Combining online and offline knowledge in UCT", ICML 2007.
# [3] Veness, Lanctot and Bowling, "Variance reduction in Monte-Carlo tree search", NeurIPS 2011.

from libc.stdint cimport int64_t

from .._evaluation.value cimport Value
from .tree cimport Tree


cdef enum:
    MAX_HORIZON = 10


# What one sample's deals gave, at each level. Siblings share it.
cdef struct Luck:
    Luck* next
    Value corrections[<int>MAX_HORIZON]  # only as many as the sample has are allocated


# The luck of a round's samples, in a list: a control variate.
cdef struct ControlVariate:
    Luck* first
    Value means[<int>MAX_HORIZON]
    float priors[<int>MAX_HORIZON]  # m_k
    bint shared  # whether the afterstates meet the same deals
    int exact_levels  # 1 if only one deal can come next


cdef struct Estimator:
    Value prior  # v₀
    Value means[<int>MAX_HORIZON]  # less the luck
    int64_t samples[<int>MAX_HORIZON]  # n_k
    Value squares[<int>MAX_HORIZON]  # only the wins are used
    Luck** next_luck


cdef void begin_estimate(
    Estimator* estimator, const Value* prior, ControlVariate* control, bint has_luck
) noexcept nogil
cdef int add_sample(
    Estimator* estimator, const Value* corrections, int count, ControlVariate* control, Tree tree
) except -1 nogil
cdef void write_estimate(Value* value, const Estimator* estimator) noexcept nogil
# The luck that all of the round's afterstates have had taken out.
cdef void add_luck(Value* value, const ControlVariate* control) noexcept nogil
cdef float standard_error(
    const Estimator* estimator, const ControlVariate* control, int seat
) noexcept nogil
