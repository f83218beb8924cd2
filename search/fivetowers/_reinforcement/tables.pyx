"""Many games that are stepped together, without the GIL."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int64_t, uint64_t

from .._environments.observations cimport (
    Layout, empty_rows, layout_of, observation_size, write_observation,
)
from .._environments.situation cimport (
    ACTION_COUNT, Actions, Situation, list_actions, play_automatic, stand_at, take_action,
    write_mask,
)
from .._evaluation.value cimport Value, final_value
from .._rules.chance cimport Random, derived
from .._rules.position cimport DEALING, OVER, Position, phase_of, to_move
from .._rules.state cimport State, state_of

import threading

import numpy as np

from .._environments.actions import ACTIONS
from .._rules.errors import IllegalAction


cdef struct Table:
    Situation situation
    Actions legal
    Random random
    uint64_t key, games  # the deals of each game follow from these two


@cython.final
cdef class Tables:
    cdef Table* tables
    cdef Py_ssize_t count
    cdef Position start
    cdef Layout layout
    cdef object lock  # held while the GIL is not
    cdef list blocks  # of memory for observations
    cdef object observed  # the observations, once they have been asked for
    cdef readonly object masks, to_move

    def __cinit__(self, Py_ssize_t count, State start not None, uint64_t seed, observation):
        cdef Py_ssize_t index
        if count < 1 or phase_of(&start.position) == OVER:
            raise ValueError("there must be a game, and it must not be over")
        self.start, self.layout = start.position, layout_of(observation)
        self.tables = <Table*>PyMem_Calloc(count, sizeof(Table))
        if self.tables == NULL:
            raise MemoryError(f"there is no memory for {count:,} games")
        self.count, self.lock, self.blocks = count, threading.RLock(), []
        for index in range(count):
            self.tables[index].key = derived(seed, index)
            begin_game(&self.tables[index], &self.start)
        self.write_masks()

    def __dealloc__(self):
        PyMem_Free(self.tables)

    @cython.boundscheck(False)
    def step(self, const int64_t[:] given not None):
        """Each game's shares of the win, and whether it has ended."""
        cdef int64_t[::1] actions = np.array(given)  # which no other thread can change
        cdef Py_ssize_t index
        rewards = np.zeros((self.count, self.start.seats), np.float32)
        ended = np.zeros(self.count, np.bool_)
        cdef float[:, ::1] reward_rows = rewards
        cdef unsigned char[::1] ended_rows = ended
        if actions.shape[0] != self.count:
            raise ValueError(f"{self.count:,} games need as many actions, not {len(actions):,}")
        with self.lock:
            for index in range(self.count):
                require_legal(&self.tables[index].legal, actions[index], index)
            with nogil:
                for index in range(self.count):
                    take_action(&self.tables[index].situation, actions[index])
                    ended_rows[index] = not go_to_choice(&self.tables[index])
                    if ended_rows[index]:
                        write_rewards(&reward_rows[index, 0], &self.tables[index])
                        begin_game(&self.tables[index], &self.start)
            self.observed = None
            self.write_masks()
        return rewards, ended

    def state(self, Py_ssize_t index):
        if not 0 <= index < self.count:
            raise IndexError(f"there is no game {index}")
        with self.lock:
            return state_of(&self.tables[index].situation.position)

    # Each step's arrays are new, as a learner may keep the old ones.

    @cython.boundscheck(False)
    cdef int write_masks(self) except -1:
        cdef Py_ssize_t index
        masks = np.empty((self.count, ACTION_COUNT), np.bool_)
        movers = np.empty(self.count, np.int64)
        cdef unsigned char[:, ::1] rows = masks
        cdef int64_t[::1] seats = movers
        with nogil:
            for index in range(self.count):
                seats[index] = to_move(&self.tables[index].situation.position)
                write_mask(&rows[index, 0], &self.tables[index].legal)
        self.masks, self.to_move = masks, movers
        return 0

    @cython.boundscheck(False)
    def observations(self):
        """They are written on demand, when the last step's memory is free to be used again."""
        cdef const Situation* situation
        cdef Py_ssize_t index
        if self.observed is not None:
            return self.observed
        made = empty_rows(self.blocks, self.count, observation_size(self.layout, self.start.seats))
        cdef float[:, ::1] rows = made
        with self.lock:
            with nogil:
                for index in range(self.count):
                    situation = &self.tables[index].situation
                    write_observation(
                        &rows[index, 0], self.layout, situation, to_move(&situation.position)
                    )
            self.observed = made
        return made


cdef void begin_game(Table* table, const Position* start) noexcept nogil:
    cdef Random random = Random(derived(table.key, table.games))
    table.games += 1
    table.random = random
    stand_at(&table.situation, start)
    if go_to_choice(table):
        return
    # A game that begins so late that nobody has a choice waits at its first action all the same.
    table.random = random
    stand_at(&table.situation, start)
    if phase_of(start) == DEALING:
        play_automatic(&table.situation, &table.legal, &table.random)
    list_actions(&table.situation, &table.legal)


cdef bint go_to_choice(Table* table) noexcept nogil:
    """False if the game ends first."""
    while play_automatic(&table.situation, &table.legal, &table.random):
        pass
    return table.legal.count > 0


cdef void write_rewards(float* rewards, const Table* table) noexcept nogil:
    cdef Value result
    cdef int seat
    final_value(&result, &table.situation.position)
    for seat in range(table.situation.position.seats):
        rewards[seat] = result.win[seat]


cdef int require_legal(const Actions* legal, int64_t action, Py_ssize_t game) except -1:
    cdef int index
    for index in range(legal.count):
        if legal.numbers[index] == action:
            return 0
    name = ACTIONS[action] if 0 <= action < ACTION_COUNT else "there is none of that number"
    raise IllegalAction(
        f"action {action} ({name}) is not legal in game {game}, whose mask allows "
        f"{[legal.numbers[index] for index in range(legal.count)]}; no game has moved"
    )
