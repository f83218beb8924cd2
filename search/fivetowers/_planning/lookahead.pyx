"""The rest of the round is planned, and the position that it leads to is evaluated."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from .._evaluation.leaf cimport LeafEvaluator, request_value
from .._rules.cards cimport is_empty
from .._rules.chance cimport Random
from .._rules.convert cimport action_object
from .._rules.position cimport BIDDING, MAX_BID, MAX_SEATS, Move, phase_of, to_move
from .._rules.state cimport State, seats_of
from .auction cimport Reply, Sale, list_replies, standing_of
from .planner cimport Breadth
from .shortlist cimport MAX_WIDTH

import numpy as np

from .._evaluation.rollouts import Rollouts
from .._evaluation.users import UsersEvaluator
from .._rules.requirements import require_decision


cdef enum:
    CHUNK = 256  # positions between looks at Ctrl-C

cdef Breadth VALUE_BREADTH = Breadth(width=8, futility_margin=INFINITY, frugal=False)


@cython.final
cdef class Lookahead:
    """One thread at a time may use it, for the number of players that `evaluator` is for."""

    def __cinit__(self, LeafEvaluator evaluator not None):
        # To plan on single playouts would be to pick the luckiest of them.
        self.planner, self.plays_at_random = Planner(evaluator), isinstance(evaluator, Rollouts)
        self.is_users = isinstance(evaluator, UsersEvaluator)

    cdef int request(self, const Position* position, Value* value) except -1 nogil:
        cdef bint is_between_rounds = is_empty(position.display)
        if self.plays_at_random or is_between_rounds and self.is_users:
            return request_value(self.planner.evaluator, position, value)  # its own answer
        if is_between_rounds:
            return self.planner.request(position, value)
        self.planner.plan(position, VALUE_BREADTH)
        self.planner.expect(value)
        return 0

    def evaluate_many(self, tuple states not None, uint64_t key):
        cdef const Position* positions[<int>CHUNK]
        cdef Py_ssize_t start, index, count
        seats = seats_of(states)
        figures = np.empty((len(states), 2, MAX_SEATS), np.float32)  # laid out as Values
        cdef float[:, :, ::1] view = figures
        cdef Value* values
        self.planner.evaluator.random = Random(key)
        for start in range(0, len(states), CHUNK):
            count, values = min(len(states) - start, CHUNK), <Value*>&view[start, 0, 0]
            for index in range(count):
                positions[index] = &(<State>states[start + index]).position
            with nogil:
                for index in range(count):
                    self.request(positions[index], &values[index])
                self.planner.evaluator.flush()
            PyErr_CheckSignals()
        return figures[:, 0, :seats].astype(float), figures[:, 1, :seats].astype(float)

    def ranked_actions(self, State state not None, int width, uint64_t key):
        """The bids, or about `width` builds, best first. Of equal bids, the lowest is first."""
        require_decision(state)
        cdef const Position* position = &state.position
        cdef Planner planner = self.planner
        cdef Sale standing = standing_of(position)
        cdef Reply replies[MAX_BID + 1]
        cdef Reply reply
        cdef Move move
        cdef int count, rank, seat = to_move(position)
        planner.evaluator.random = Random(key)
        cdef Breadth breadth = VALUE_BREADTH
        if phase_of(position) != BIDDING:
            breadth.width = max(breadth.width, min(width, MAX_WIDTH))
        planner.plan(position, breadth)
        utilities = {}
        if phase_of(position) != BIDDING:
            for rank in range(planner.outcomes(standing).count):
                planner.write_build(&move, standing, rank)
                utilities[action_object(position, &move)] = -rank
        else:
            count = list_replies(&planner.auction, position.bids_made, standing, replies)
            for reply in replies[:count]:
                move.bid = reply.bid
                utilities[action_object(position, &move)] = reply.subgame.utilities[seat]
        return sorted(utilities, key=utilities.get, reverse=True)
