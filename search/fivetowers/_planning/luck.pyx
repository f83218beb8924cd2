"""How much better a deal is for each player than the average deal: a control variate."""

from libc.stdint cimport uint64_t

from .._evaluation.value cimport Value, add_scaled, clear, figures_of
from .._rules.chance cimport Deck, shuffle_sample
from .._rules.position cimport BIDDING, DEALING, Position, phase_of
from .._rules.state cimport State
from .planner cimport Planner

from .evaluator import source_of


def luck_of_deals(evaluator, deals, int samples, uint64_t key):
    """The total luck of `deals`, pairs of states before and after: by seat, in wins and in points.

    Each deal is set against `samples` random ones that are valued in the same way. So the luck
    averages zero, however wrong the evaluator is.
    """
    cdef Planner planner = None
    cdef State before, after
    cdef Position position
    cdef Deck deck
    cdef Value luck, value
    cdef int sample, seats = 0
    clear(&luck)
    for before, after in deals:
        if phase_of(&before.position) != DEALING or phase_of(&after.position) != BIDDING:
            raise ValueError("luck lies between a position before a deal and one after it")
        key, seats = key + 1, before.position.seats
        if planner is None:
            source = source_of(evaluator)  # a user's model measures luck by itself
            planner = Planner(source.steady_leaf(seats), quiescent=source.model is None)
        with nogil:
            position = after.position
            planner.play_out(&position, &deck, 1, &value)
            add_scaled(&luck, &value, 1)
            for sample in range(samples):
                position = before.position
                shuffle_sample(&deck, &position, key, sample)
                planner.play_out(&position, &deck, 1, &value)
                add_scaled(&luck, &value, <float>-1 / samples)
    return figures_of(&luck, seats)
