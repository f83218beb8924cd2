"""Stochastic gradient descent on lessons."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint64_t

from .._evaluation.network.features cimport MAX_FEATURES, Features, player_rows, tower_rows
from .._evaluation.network.network cimport (
    POINTS_A_UNIT, UNITS, WIDE, Forecast, Kernels, Layers, Parts, Slopes, choose_kernels, head_of,
    parts_of, point_at_rows, read_outputs,
)
from .._evaluation.value cimport Value, value_of_forecast
from .._rules.cards cimport SUITS
from .._rules.chance cimport Random, random_below
from .._rules.position cimport MAX_SEATS
from .example cimport Lesson

import numpy as np

from .._evaluation.network.network import SHAPE

# As multiples of the learning rate.
cdef float MIXING_RATE = 0.3
cdef float HEAD_RATE = 0.1
cdef float CERTAINTY_RATE = 0.02
cdef float MOST_BOOST = 20  # for the rarest rows
cdef float LARGEST_ERROR = 3  # in output units: a wild game must not throw the weights far


@cython.boundscheck(False)
@cython.wraparound(False)
def learn(
    float[:, ::1] weights not None, bytes batch not None, int seats, float rate, uint64_t key
):
    """Learn from each position once, in a shuffled order. Returns the mean error in points."""
    if (weights.shape[0], weights.shape[1]) != SHAPE or not 2 <= seats <= MAX_SEATS:
        raise ValueError("the weights have the wrong shape, or the seats are not 2 to 5")
    if not batch or len(batch) % (seats * sizeof(Lesson)):
        raise ValueError("the lessons have the wrong size")
    cdef const Lesson* lessons = <const Lesson*><const char*>batch
    cdef int index, other, count = len(batch) // (seats * sizeof(Lesson))
    cdef int[::1] order = np.arange(count, dtype=np.intc)
    cdef Learner learner = Learner()
    cdef Random random = Random(key)
    cdef double squares = 0
    learner.parts, learner.seats, learner.rate = parts_of(&weights[0, 0]), seats, rate
    with nogil:
        learner.set_steps(lessons, count * seats)
        for index in range(count):
            other = index + random_below(&random, count - index)
            order[index], order[other] = order[other], order[index]
            squares += learner.learn(&lessons[order[index] * seats])
    return (squares / count) ** 0.5


@cython.final
@cython.internal
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Learner:
    cdef Parts parts
    cdef const Kernels* kernels
    cdef int seats
    cdef float rate
    cdef float[::1] tower_steps, player_steps  # the learning rate of each row
    cdef float towers[<int>MAX_SEATS][<int>SUITS][<int>UNITS]
    cdef Layers layers[<int>MAX_SEATS]

    def __cinit__(self):
        self.kernels = choose_kernels(True)
        self.tower_steps = np.zeros(tower_rows(), np.float32)
        self.player_steps = np.zeros(player_rows(), np.float32)

    cdef void set_steps(self, const Lesson* lessons, int count) noexcept nogil:
        """Rare rows get longer steps, since they get so few."""
        cdef int index, suit
        for index in range(count):
            count_rows(&self.player_steps[0], &lessons[index].player)
            for suit in range(SUITS):
                count_rows(&self.tower_steps[0], &lessons[index].towers[suit])
        boost(&self.player_steps[0], player_rows(), count, self.rate)
        boost(&self.tower_steps[0], tower_rows(), count, self.rate)

    cdef float learn(self, const Lesson* lessons) noexcept nogil:
        """One step of descent on one position. Returns the scores' squared error before it."""
        cdef Slopes slopes[<int>MAX_SEATS]
        cdef float errors[<int>MAX_SEATS]
        cdef float* head = head_of(&self.parts, lessons.stage)
        cdef Forecast forecast
        cdef Value value
        cdef float error, squares = 0, doubt = 0
        cdef int seat
        self.forward(lessons, &forecast)
        value_of_forecast(&value, forecast.scores, self.seats, forecast.certainty)
        for seat in range(self.seats):
            error = lessons[seat].final_score - forecast.scores[seat]
            squares += error * error / self.seats
            errors[seat] = clipped(error / <int>POINTS_A_UNIT)
            # The slope of the winner's log-likelihood, by the logarithm of the certainty.
            doubt += (lessons[seat].win - value.win[seat]) * forecast.scores[seat]
        doubt = clipped(doubt * forecast.certainty) / self.seats

        # Only the scores train the lower layers: the certainty is read off the same units.
        self.kernels.backward(self.layers, self.seats, self.parts.mixing, head, errors, slopes)
        for seat in range(self.seats):
            self.nudge_head(head, seat, HEAD_RATE * errors[seat])
            self.nudge_head(&head[WIDE], seat, CERTAINTY_RATE * doubt)
            self.nudge_player(&lessons[seat], seat, &slopes[seat])
        return squares

    cdef void forward(self, const Lesson* lessons, Forecast* forecast) noexcept nogil:
        """As `Network.forward`, but it keeps every tower's units."""
        cdef const float* rows[<int>MAX_FEATURES]
        cdef const float* towers[<int>SUITS]
        cdef int scores[<int>MAX_SEATS]
        cdef const Lesson* lesson
        cdef int seat, suit
        for seat in range(self.seats):
            lesson, scores[seat] = &lessons[seat], lessons[seat].score
            for suit in range(SUITS):
                point_at_rows(<float**>rows, &lesson.towers[suit], self.parts.towers, UNITS)
                self.kernels.tower_units(self.towers[seat][suit], rows, lesson.towers[suit].count)
                towers[suit] = self.towers[seat][suit]
            self.kernels.add_rows(self.layers[seat].towers, towers, SUITS, UNITS)
            point_at_rows(<float**>rows, &lesson.player, self.parts.players, WIDE)
            self.kernels.add_rows(self.layers[seat].input, rows, lesson.player.count, WIDE)
        self.kernels.forward(
            self.layers, self.seats, self.parts.mixing, head_of(&self.parts, lessons.stage)
        )
        read_outputs(forecast, self.layers, scores, self.seats)

    cdef void nudge_head(self, float* head, int seat, float step) noexcept nogil:
        step *= self.rate
        self.kernels.nudge(&head, &step, 1, self.layers[seat].units, WIDE)

    cdef void nudge_player(
        self, const Lesson* lesson, int seat, const Slopes* slopes
    ) noexcept nogil:
        cdef float* rows[<int>UNITS]
        cdef float steps[<int>UNITS]
        cdef float direction[<int>UNITS]
        cdef int unit, suit
        for unit in range(UNITS):
            rows[unit] = self.parts.mixing + unit * WIDE
            steps[unit] = self.rate * MIXING_RATE * self.layers[seat].towers[unit]
        self.kernels.nudge(rows, steps, UNITS, slopes.input, WIDE)
        self.nudge_rows(
            &lesson.player, self.parts.players, &self.player_steps[0], slopes.input, WIDE
        )
        for suit in range(SUITS):
            for unit in range(UNITS):
                direction[unit] = slopes.towers[unit] * <float>(self.towers[seat][suit][unit] > 0)
            self.nudge_rows(
                &lesson.towers[suit], self.parts.towers, &self.tower_steps[0], direction, UNITS
            )

    cdef inline void nudge_rows(
        self, const Features* features, float* table, const float* all_steps,
        const float* direction, int width,
    ) noexcept nogil:
        cdef float* rows[<int>MAX_FEATURES]
        cdef float steps[<int>MAX_FEATURES]
        cdef int index
        point_at_rows(rows, features, table, width)
        for index in range(features.count):
            steps[index] = all_steps[features.rows[index]]
        self.kernels.nudge(rows, steps, features.count, direction, width)


cdef inline float clipped(float error) noexcept nogil:
    return min(max(error, -LARGEST_ERROR), LARGEST_ERROR)


cdef inline void count_rows(float* uses, const Features* features) noexcept nogil:
    cdef int index
    for index in range(features.count):
        uses[features.rows[index]] += 1


cdef void boost(float* uses, int rows, int lessons, float rate) noexcept nogil:
    """Turn each row's uses into its step."""
    cdef int row
    for row in range(rows):
        uses[row] = rate * min(sqrtf(lessons / (uses[row] + 1)), MOST_BOOST)
