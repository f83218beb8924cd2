"""Calling a user's `model(observations, masks)`, and checking what it returns."""

cimport cython
from libc.math cimport INFINITY, isnan

from .._evaluation.value cimport clear
from .._rules.convert cimport action_object
from .._rules.position cimport Move
from .._rules.state cimport State
from .observations cimport empty_rows, layout_of, observation_size, write_observation
from .situation cimport (
    ACTION_COUNT, FINISH, FIRST_PAY, copy_situation, finished_build, list_actions, seat_from_mover,
    stand_at, take_action, write_mask,
)

import numpy as np

from .._rules.requirements import require_decision
from .._settings import policy_model
from .actions import ACTIONS

cdef float ROUNDING = 0.001  # by which a chance may be outside 0 to 1


@cython.final
cdef class Model(LeafEvaluator):
    def __cinit__(self, function, observation, bint needs_wins=True):
        self.function, self.layout = policy_model("model", function), layout_of(observation)
        self.needs_wins, self.blocks = needs_wins, []

    @cython.boundscheck(False)
    cdef int ask(self, Question** questions, int count) except -1:
        cdef const Situation* situation
        cdef int row, seats = questions[0].situation.position.seats
        observations = empty_rows(self.blocks, count, observation_size(self.layout, seats))
        masks = np.empty((count, ACTION_COUNT), np.bool_)
        cdef float[:, ::1] observation_rows = observations
        cdef unsigned char[:, ::1] mask_rows = masks
        for row in range(count):
            situation = &questions[row].situation
            write_observation(
                &observation_rows[row, 0], self.layout, situation, seat_from_mover(situation, 0)
            )
            write_mask(&mask_rows[row, 0], &questions[row].legal)
        self.is_calling_python = True
        self.evaluations += count
        try:
            logits, wins = both_parts(self.function(observations, masks))
            if wins is None:
                if self.needs_wins:
                    raise ValueError("the model's wins are None, which only a policy_bot allows")
                wins = np.zeros((count, seats))
            logits = as_table("logits", logits, count, ACTION_COUNT, "action")
            wins = as_table("wins", wins, count, seats, "player")
        finally:
            self.is_calling_python = False
        self.logits, self.wins = logits, wins
        for row in range(count):
            self.check_row(row, questions[row])
        return 0

    cdef int check_row(self, int row, const Question* question) except -1:
        cdef const float* logits = &self.logits[row, 0]
        cdef float highest = -INFINITY
        cdef int index, has_nan = False
        for index in range(self.wins.shape[1]):
            if not -ROUNDING <= self.wins[row, index] <= 1 + ROUNDING:
                found = "NaN" if isnan(self.wins[row, index]) else f"{self.wins[row, index]:.3g}"
                raise ValueError(
                    f"the model's wins must be chances from 0 to 1, but row {row} has {found}"
                )
        if not question.legal.count:
            return 0
        for index in range(question.legal.count):
            has_nan |= isnan(logits[question.legal.numbers[index]])
            highest = max(highest, logits[question.legal.numbers[index]])
        if has_nan or highest == INFINITY:
            found = "NaN" if has_nan else "+inf"
            raise ValueError(f"the model's logits have {found} in row {row}")
        if highest == -INFINITY:
            raise ValueError(
                f"the model's logits are -inf for every legal action in row {row}, so all are "
                "masked out: a mask is True where an action is legal"
            )
        return 0

    @cython.boundscheck(False)
    @cython.initializedcheck(False)
    cdef void read_value(self, int row, const Situation* situation, Value* value) noexcept nogil:
        """Scaled to add up to 1. All zeros count as equal chances."""
        cdef int place, seats = situation.position.seats
        cdef float total = 0
        clear(value)
        for place in range(seats):
            total += max(self.wins[row, place], <float>0)
        for place in range(seats):
            value.win[seat_from_mover(situation, place)] = (
                max(self.wins[row, place], <float>0) / total if total > 0 else <float>1 / seats
            )

    cdef object likeliest_move(self, const Situation* situation):
        cdef Question question
        cdef Question* asked = &question
        cdef Move build
        cdef int best, number
        copy_situation(&question.situation, situation)
        while True:
            list_actions(&question.situation, &question.legal)
            best = question.legal.numbers[0]
            if question.legal.count > 1:
                self.ask(&asked, 1)
                for number in question.legal.numbers[:question.legal.count]:
                    if self.logits[0, number] > self.logits[0, best]:
                        best = number
            if best < FIRST_PAY:
                return ACTIONS[best]
            if best == FINISH:
                finished_build(&question.situation, &build)
                return action_object(&situation.position, &build)
            take_action(&question.situation, best)

    def choose(self, state):
        """The move of the policy alone."""
        cdef Situation situation
        require_decision(state)
        stand_at(&situation, &(<State?>state).position)
        return self.likeliest_move(&situation)


def model_name(function):
    return getattr(function, "__name__", type(function).__name__)


cdef tuple both_parts(object answer):
    if not isinstance(answer, (tuple, list)) or len(answer) != 2:
        found = f"{len(answer)} things" if isinstance(answer, tuple) else type(answer).__name__
        raise ValueError(f"the model must return a pair, (logits, wins), but returned {found}")
    return answer[0], answer[1]


cdef object as_table(str name, object given, int rows, int columns, str column):
    try:
        table = np.asarray(given, np.float32, order="C")
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"the model's {name} must be an array of numbers: {error}") from error
    if table.shape != (rows, columns):
        raise ValueError(
            f"the model's {name} must have the shape {(rows, columns)}, with a row for each "
            f"observation and a column for each {column}, not {table.shape}"
        )
    return table
