"""The first ending to take its nth sample takes all the surprise in it for luck. The others
subtract that, so what they learn is how they differ from it on the same deals.
"""

from libc.math cimport NAN, sqrtf

from .._evaluation.value cimport add_scaled, move_towards
from .._rules.position cimport MAX_SEATS


cdef int add_sample(
    Corrections* corrections, const Value* steps, int count, ControlVariate* control, Tree tree
) except -1 nogil:
    cdef Luck* luck = corrections.next_luck[0] if corrections.next_luck != NULL else NULL
    cdef bint is_first = (
        luck == NULL and corrections.next_luck != NULL and control.shared and not tree.is_full()
    )
    cdef Value surprise, fair
    cdef float share
    cdef int step, seat
    if is_first:
        luck = <Luck*>tree.allocate(sizeof(Luck) - (MAX_HORIZON - count) * sizeof(Value))
        corrections.next_luck[0] = luck
    for step in range(count):
        corrections.samples[step] += 1
        share = 1 / (control.priors[step] + corrections.samples[step])
        surprise = fair = steps[step]
        add_scaled(&surprise, &corrections.means[step], -1)
        if step >= control.exact_steps:
            for seat in range(MAX_SEATS):
                corrections.squares[step].win[seat] += (
                    surprise.win[seat] - control.means[step].win[seat]
                ) ** 2
            if is_first:
                luck.steps[step] = surprise
                move_towards(&control.means[step], &surprise, share)
            add_scaled(&fair, &control.means[step] if luck == NULL else &luck.steps[step], -1)
        move_towards(&corrections.means[step], &fair, share)
    corrections.next_luck = NULL if luck == NULL else &luck.next
    return 0


cdef void corrected(Value* value, const Corrections* corrections) noexcept nogil:
    cdef int step = 0
    value[0] = corrections.prior
    while step < MAX_HORIZON and corrections.samples[step]:
        add_scaled(value, &corrections.means[step], 1)
        step += 1


cdef void add_luck(Value* value, const ControlVariate* control) noexcept nogil:
    cdef int step
    for step in range(MAX_HORIZON):
        add_scaled(value, &control.means[step], 1)


cdef float standard_error(
    const Corrections* corrections, const ControlVariate* control, int seat
) noexcept nogil:
    """Of the chance to win."""
    cdef float variance = 0
    cdef int step = 0
    while step < MAX_HORIZON and corrections.samples[step]:
        variance += (
            corrections.squares[step].win[seat]
            / (control.priors[step] + corrections.samples[step]) ** 2
        )
        step += 1
    return sqrtf(variance) if corrections.samples[0] > 1 else NAN
