"""The first afterstate to take its jth sample takes all the surprise in it for luck. The others
subtract that, so what they learn is how they differ from it on the same deals.
"""

from libc.math cimport NAN, sqrtf

from .._evaluation.value cimport add_scaled, move_towards
from .._rules.position cimport MAX_SEATS


cdef void begin_estimate(
    Estimator* estimator, const Value* prior, ControlVariate* control, bint has_luck
) noexcept nogil:
    """`estimator` is zeroed."""
    estimator.prior, estimator.next_luck = prior[0], &control.first if has_luck else NULL


cdef int add_sample(
    Estimator* estimator, const Value* corrections, int count, ControlVariate* control, Tree tree
) except -1 nogil:
    cdef Luck* luck = estimator.next_luck[0] if estimator.next_luck != NULL else NULL
    cdef bint is_first = (
        luck == NULL and estimator.next_luck != NULL and control.shared and not tree.is_full()
    )
    cdef const Value* shared
    cdef Value surprise, fair
    cdef float share
    cdef int level, seat
    if is_first:
        luck = <Luck*>tree.allocate(sizeof(Luck) - (MAX_HORIZON - count) * sizeof(Value))
        estimator.next_luck[0] = luck
    for level in range(count):
        estimator.samples[level] += 1
        share = 1 / (control.priors[level] + estimator.samples[level])
        surprise = fair = corrections[level]
        add_scaled(&surprise, &estimator.means[level], -1)
        if level >= control.exact_levels:
            for seat in range(MAX_SEATS):
                estimator.squares[level].win[seat] += (
                    surprise.win[seat] - control.means[level].win[seat]
                ) ** 2
            if is_first:
                luck.corrections[level] = surprise
                move_towards(&control.means[level], &surprise, share)
            shared = &control.means[level] if luck == NULL else &luck.corrections[level]
            add_scaled(&fair, shared, -1)
        move_towards(&estimator.means[level], &fair, share)
    estimator.next_luck = NULL if luck == NULL else &luck.next
    return 0


cdef void write_estimate(Value* value, const Estimator* estimator) noexcept nogil:
    cdef int level = 0
    value[0] = estimator.prior
    while level < MAX_HORIZON and estimator.samples[level]:
        add_scaled(value, &estimator.means[level], 1)
        level += 1


cdef void add_luck(Value* value, const ControlVariate* control) noexcept nogil:
    cdef int level
    for level in range(MAX_HORIZON):
        add_scaled(value, &control.means[level], 1)


cdef float standard_error(
    const Estimator* estimator, const ControlVariate* control, int seat
) noexcept nogil:
    """Of the chance to win."""
    cdef float variance = 0
    cdef int level = 0
    while level < MAX_HORIZON and estimator.samples[level]:
        variance += (
            estimator.squares[level].win[seat]
            / (control.priors[level] + estimator.samples[level]) ** 2
        )
        level += 1
    return sqrtf(variance) if estimator.samples[0] > 1 else NAN
