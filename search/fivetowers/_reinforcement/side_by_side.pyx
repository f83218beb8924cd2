"""Games that `puct` plays against itself, side by side, so that the model is asked in batches."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from .._environments.model cimport Model, Question
from .._environments.observations cimport observation_size, write_observation
from .._environments.situation cimport (
    ACTION_COUNT, Actions, Situation, list_actions, play_automatic, seat_from_mover, stand_at,
    take_action, write_mask,
)
from .._evaluation.value cimport Value, final_value, move_towards
from .._rules.chance cimport Random, derived
from .._rules.position cimport DEALING, OVER, phase_of
from .._rules.state cimport State
from .._rules.tower cimport score
from .._search.puct cimport Puct
from .._search.steps cimport DEAL, notes_of
from .._search.tree cimport Node

import numpy as np


# A row of the training data, kept small until all games are over.
cdef struct Row:
    Situation situation
    Value value  # as the search saw it
    int action  # that was taken, or DEAL
    float policy[<int>ACTION_COUNT]


@cython.final
cdef class SelfPlayGame:
    """Until it is over, its search has a question for the model."""

    cdef Puct search
    cdef Situation situation
    cdef Random deals
    cdef uint64_t key
    cdef list rows  # of bytes
    cdef bint has_question
    cdef readonly bint is_over

    def __cinit__(self, Model model not None, settings, State start not None, uint64_t key):
        self.search = Puct(model, settings.memory_mb, settings)
        self.key, self.deals, self.rows = key, Random(key), []
        stand_at(&self.situation, &start.position)
        self.go_to_choice()
        self.search_on()

    cdef int take_answer(self, int row) except -1:
        self.has_question = False
        self.search.take_answer(row)
        return self.search.back_up(NULL)

    cdef int search_on(self) except -1:
        """Simulate and move, until the model is needed."""
        while not (self.is_over or self.has_question):
            PyErr_CheckSignals()
            if self.search.root.visits > self.search.budget:  # the first visit is the root's own
                self.move()
                continue
            self.search.select()
            self.search.expand()
            self.has_question = self.search.prepare_question()
            if not self.has_question:
                self.search.back_up(NULL)
        return 0

    cdef int move(self) except -1:
        cdef Row row = new_row(&self.situation)
        cdef Node* child = self.search.root.first_child
        cdef float share, weight = 0
        row.action = notes_of(self.search.best_child(self.search.root)).action
        self.search.write_policy(row.policy)
        row.value = self.search.root.value
        while child != NULL:  # Σ π(a) Q(a), which leaves out the cost of exploring
            share = row.policy[notes_of(child).action]
            if child.visits and share > 0:
                weight += share
                move_towards(&row.value, &child.value, share / weight)
            child = child.next_sibling
        self.keep(&row)
        take_action(&self.situation, row.action)
        return self.go_to_choice()

    cdef int go_to_choice(self) except -1:
        cdef Actions legal
        cdef Row row
        while True:
            if self.search.afterstates and phase_of(&self.situation.position) == DEALING:
                row = new_row(&self.situation)
                self.keep(&row)
            if not play_automatic(&self.situation, &legal, &self.deals):
                break
        self.is_over = phase_of(&self.situation.position) == OVER
        if self.is_over:
            self.search = None
            return 0
        return self.search.plant(&self.situation, derived(self.key, len(self.rows)))

    cdef int keep(self, const Row* row) except -1:
        self.rows.append((<const char*>row)[:sizeof(Row)])
        return 0


cdef Row new_row(const Situation* situation) noexcept:
    cdef Row row
    memset(&row, 0, sizeof(Row))
    row.situation, row.action = situation[0], DEAL
    return row


cdef int seats_at(tuple games) except -1:
    seats = {(<SelfPlayGame?>game).situation.position.seats for game in games}
    if len(seats) != 1 or len(set(games)) < len(games):
        raise ValueError("the games must be distinct, and have one number of players")
    return seats.pop()


def ask_about(Model model not None, games):
    """Put these games' questions to the model in one batch, and let each search on."""
    cdef tuple waiting = tuple(games)
    cdef SelfPlayGame game
    cdef int row, count = len(waiting)
    seats_at(waiting)
    if model.is_calling_python:
        raise RuntimeError("a model cannot run the search that is calling it")
    cdef Question** questions = <Question**>PyMem_Calloc(count, sizeof(Question*))
    if questions == NULL:
        raise MemoryError
    try:
        for row in range(count):
            game = waiting[row]
            if not game.has_question or game.search.model is not model:
                raise ValueError("this game has no question for this model")
            questions[row] = &game.search.leaf
        model.ask(questions, count)
    finally:
        PyMem_Free(questions)
    for row in range(count):
        (<SelfPlayGame>waiting[row]).take_answer(row)
    for game in waiting:
        game.search_on()


def training_data(Model model not None, games):
    """The rows of these finished games, as arrays by name. It takes the rows out of the games."""
    cdef SelfPlayGame game
    cdef Py_ssize_t at, number, count = 0
    cdef const Situation* situation
    cdef Row row
    cdef Actions legal
    cdef Value result, value
    games = tuple(games)
    cdef int place, seat, seats = seats_at(games)
    for game in games:
        if not game.is_over:
            raise ValueError("a game is not over")
        count += len(game.rows)
    data = {
        "observations": np.empty((count, observation_size(model.layout, seats)), np.float32),
        "masks": np.empty((count, ACTION_COUNT), np.bool_),
        "policies": np.empty((count, ACTION_COUNT), np.float32),
        **{name: np.empty((count, seats), np.float32) for name in ("wins", "values", "scores")},
        **{name: np.empty(count, np.int64) for name in ("games", "to_move", "actions")},
    }
    cdef float[:, ::1] observations = data["observations"], policies = data["policies"]
    cdef float[:, ::1] wins = data["wins"], values = data["values"], scores = data["scores"]
    cdef unsigned char[:, ::1] masks = data["masks"]
    cdef int64_t[::1] numbers = data["games"], to_move = data["to_move"], actions = data["actions"]
    at = count
    for number in reversed(range(len(games))):
        PyErr_CheckSignals()
        game = games[number]
        final_value(&result, &game.situation.position)
        value = result
        while game.rows:
            at -= 1
            kept = game.rows.pop()
            memcpy(&row, <const char*>kept, sizeof(Row))
            situation = &row.situation
            if row.action != DEAL:  # an afterstate has the value of what followed it
                value = row.value
            numbers[at], actions[at] = number, row.action
            to_move[at] = seat_from_mover(situation, 0)
            write_observation(&observations[at, 0], model.layout, situation, to_move[at])
            list_actions(situation, &legal)
            write_mask(&masks[at, 0], &legal)
            memcpy(&policies[at, 0], row.policy, sizeof(row.policy))
            for place in range(seats):
                seat = seat_from_mover(situation, place)
                wins[at, place], values[at, place] = result.win[seat], value.win[seat]
                scores[at, place] = score(
                    &game.situation.position.players[seat], situation.position.powers
                )
    return data
