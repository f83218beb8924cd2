"""A user's evaluator, in Python, called with a batch of positions at a time."""

cimport cython

from .._rules.position cimport Position, copy_position
from .._rules.state cimport state_of
from .heuristic cimport Heuristic
from .value cimport Value, clear

from .answers import ask


cdef enum:
    MAX_BATCH = 256


@cython.final
cdef class UsersEvaluator(Heuristic):
    cdef object model
    cdef int count
    cdef Position positions[<int>MAX_BATCH]
    cdef Value* values[<int>MAX_BATCH]  # where each answer goes

    def __cinit__(self, model):
        self.model, self.likes_batches = model, hasattr(model, "evaluate_many")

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

    cdef int call_model(self) except -1:
        cdef const float[:, :] wins, margins
        cdef int row, seat, count = self.count
        self.count, self.is_calling_python = 0, True  # if the model fails, its batch is dropped
        try:
            states = [state_of(&self.positions[row]) for row in range(count)]
            wins, margins = ask(self.model, states)
        finally:
            self.is_calling_python = False
        for row in range(count):
            clear(self.values[row])
            for seat in range(self.positions[row].seats):
                self.values[row].win[seat] = wins[row, seat]
                self.values[row].margin[seat] = margins[row, seat]
        return 0
