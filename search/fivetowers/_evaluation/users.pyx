"""A user's evaluator, in Python, called with a batch of positions at a time."""

cimport cython

from .._rules.cards cimport SUITS
from .._rules.position cimport MAX_SEATS, Position, copy_position
from .._rules.state cimport state_of
from .._rules.tower cimport score
from .leaf cimport LeafEvaluator, request_value
from .candidates cimport Candidate, Candidates
from .value cimport Value, clear

import numpy as np

from .answers import leads_of


cdef enum:
    MAX_BATCH = 256

cdef float TIE_BREAK = 0.001  # of builds that the model values alike, more points come first


@cython.final
cdef class UsersEvaluator(LeafEvaluator):
    cdef object ask  # from states to their wins and margins, checked
    cdef int count
    cdef Position positions[<int>MAX_BATCH]
    cdef Value* values[<int>MAX_BATCH]  # where each answer goes

    def __cinit__(self, ask, bint likes_batches=True):
        self.ask, self.likes_batches, self.is_learned = ask, likes_batches, True

    cdef int evaluate(self, const Position* position, Value* value) except -1 nogil:
        self.request(position, value)
        return self.flush()

    cdef int request(self, const Position* position, Value* value) except -1 nogil:
        copy_position(&self.positions[self.count], position)
        self.values[self.count] = value
        self.count += 1
        return self.flush() if self.count == MAX_BATCH else 0

    cdef int flush(self) except -1 nogil:
        if self.count:
            with gil:
                self.call_model()
        return 0

    cdef int set_potentials(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1 nogil:
        with gil:
            return self.differentiate(passed, seat, candidates)

    cdef int differentiate(
        self, const Position* passed, int seat, Candidates* candidates
    ) except -1:
        """Finite differences: change one tower at a time, and see how the player's lead changes.

        The shortlist counts the points that a build scores at once, so the potential is the rest.
        """
        cdef Position changed
        cdef Candidate* candidate
        cdef int suit, index, row = 0
        rows = sum([candidates.counts[suit] for suit in range(SUITS)])
        figures = np.empty((rows, 2, MAX_SEATS), np.float32)  # laid out as Values
        cdef float[:, :, ::1] view = figures
        for suit in range(SUITS):
            copy_position(&changed, passed)
            for index in range(candidates.counts[suit]):
                candidate = &candidates.of[suit][index]
                changed.players[seat].towers[suit] = candidate.option.tower
                changed.discard[suit] = candidate.discard
                candidate.potential = (TIE_BREAK - 1) * score(&changed.players[seat], passed.powers)
                request_value(self, &changed, <Value*>&view[row, 0, 0])
                row += 1
        self.flush()
        cdef const double[:] leads = leads_of(figures[:, 0], figures[:, 1], seat)
        row = 0
        for suit in range(SUITS):
            for index in range(candidates.counts[suit]):
                candidates.of[suit][index].potential += leads[row]
                row += 1
        return 0

    cdef int call_model(self) except -1:
        cdef const float[:, :] wins, margins
        cdef int row, seat, count = self.count
        self.count, self.is_calling_python = 0, True  # if the model fails, its batch is dropped
        try:
            wins, margins = self.ask([state_of(&self.positions[row]) for row in range(count)])
        finally:
            self.is_calling_python = False
        for row in range(count):
            clear(self.values[row])
            for seat in range(self.positions[row].seats):
                self.values[row].win[seat] = wins[row, seat]
                self.values[row].margin[seat] = margins[row, seat]
        return 0
