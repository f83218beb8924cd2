"""Stochastic gradient descent: squared error for the scores, and cross-entropy for the win."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint64_t

from .._evaluation.network.architecture cimport (
    POINTS_A_UNIT, UNITS, WIDE, Forecast, Gradients, Layers, Parameters, backward, forward,
    head_of, parameters_in, player_layer, point_at_rows, tower_layer,
)
from .._evaluation.network.features cimport MAX_FEATURES, Features, player_rows, tower_rows
from .._evaluation.value cimport Value, value_of_forecast
from .._rules.cards cimport SUITS
from .._rules.chance cimport Random, random_below
from .._rules.position cimport MAX_SEATS
from .example cimport TrainingExample

import numpy as np

from .._evaluation.network.architecture import SHAPE

# As multiples of the learning rate.
cdef float DENSE_RATE = 0.3
cdef float HEAD_RATE = 0.1
cdef float TEMPERATURE_RATE = 0.02
cdef float MOST_BOOST = 20  # for the rarest rows
cdef float LARGEST_ERROR = 3  # in output units: the Huber loss, so that a wild game does no harm


@cython.boundscheck(False)
@cython.wraparound(False)
def learn(
    float[:, ::1] weights not None, bytes batch not None, int seats, float rate, uint64_t key
):
    """Learn from each position once, in a shuffled order. Returns the mean error in points."""
    if (weights.shape[0], weights.shape[1]) != SHAPE or not 2 <= seats <= MAX_SEATS:
        raise ValueError("the weights have the wrong shape, or the seats are not 2 to 5")
    if not batch or len(batch) % (seats * sizeof(TrainingExample)):
        raise ValueError("the examples have the wrong size")
    cdef const TrainingExample* examples = <const TrainingExample*><const char*>batch
    cdef int index, other, count = len(batch) // (seats * sizeof(TrainingExample))
    cdef int[::1] order = np.arange(count, dtype=np.intc)
    cdef Learner learner = Learner()
    cdef Random random = Random(key)
    cdef double squares = 0
    learner.parameters = parameters_in(&weights[0, 0], True)
    learner.seats, learner.rate = seats, rate
    with nogil:
        learner.set_steps(examples, count * seats)
        for index in range(count):
            other = index + random_below(&random, count - index)
            order[index], order[other] = order[other], order[index]
            squares += learner.learn(&examples[order[index] * seats])
    return (squares / count) ** 0.5


@cython.final
@cython.internal
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Learner:
    cdef Parameters parameters
    cdef int seats
    cdef float rate
    cdef float[::1] tower_steps, player_steps  # the learning rate of each row
    cdef float towers[<int>MAX_SEATS][<int>SUITS][<int>UNITS]
    cdef Layers layers[<int>MAX_SEATS]

    def __cinit__(self):
        self.tower_steps = np.zeros(tower_rows(), np.float32)
        self.player_steps = np.zeros(player_rows(), np.float32)

    cdef void set_steps(self, const TrainingExample* examples, int count) noexcept nogil:
        """Rare rows get longer steps, since they get so few."""
        cdef int index, suit
        for index in range(count):
            count_rows(&self.player_steps[0], &examples[index].player)
            for suit in range(SUITS):
                count_rows(&self.tower_steps[0], &examples[index].towers[suit])
        boost(&self.player_steps[0], player_rows(), count, self.rate)
        boost(&self.tower_steps[0], tower_rows(), count, self.rate)

    cdef float learn(self, const TrainingExample* examples) noexcept nogil:
        """One step of descent on one position. Returns the scores' squared error before it."""
        cdef Gradients gradients[<int>MAX_SEATS]
        cdef float errors[<int>MAX_SEATS]
        cdef float* head = head_of(&self.parameters, examples.stage)
        cdef Forecast forecast
        cdef Value value
        cdef float error, squares = 0, sharpening = 0
        cdef int seat
        self.forecast(examples, &forecast)
        value_of_forecast(&value, forecast.scores, self.seats, forecast.inverse_temperature)
        for seat in range(self.seats):
            error = examples[seat].final_score - forecast.scores[seat]
            squares += error * error / self.seats
            errors[seat] = clipped(error / <int>POINTS_A_UNIT)
            # The gradient of the winner's log-likelihood, by the log of the inverse temperature.
            sharpening += (examples[seat].win - value.win[seat]) * forecast.scores[seat]
        sharpening = clipped(sharpening * forecast.inverse_temperature) / self.seats

        # Only the scores train the lower layers: the temperature is read off the same units.
        backward(&self.parameters, self.layers, self.seats, examples.stage, errors, gradients)
        for seat in range(self.seats):
            self.update_head(head, seat, HEAD_RATE * errors[seat])
            self.update_head(&head[WIDE], seat, TEMPERATURE_RATE * sharpening)
            self.update_player(&examples[seat], seat, &gradients[seat])
        return squares

    cdef void forecast(self, const TrainingExample* examples, Forecast* forecast) noexcept nogil:
        cdef const float* towers[<int>SUITS]
        cdef int scores[<int>MAX_SEATS]
        cdef int seat, suit
        for seat in range(self.seats):
            scores[seat] = examples[seat].score
            for suit in range(SUITS):
                tower_layer(&self.parameters, &examples[seat].towers[suit], self.towers[seat][suit])
                towers[suit] = self.towers[seat][suit]
            player_layer(&self.parameters, &examples[seat].player, towers, &self.layers[seat])
        forward(&self.parameters, self.layers, scores, self.seats, examples.stage, forecast)

    cdef void update_head(self, float* head, int seat, float step) noexcept nogil:
        step *= self.rate
        self.parameters.kernels.sgd_step(&head, &step, 1, self.layers[seat].units, WIDE)

    cdef void update_player(
        self, const TrainingExample* example, int seat, const Gradients* gradients
    ) noexcept nogil:
        cdef float* rows[<int>UNITS]
        cdef float steps[<int>UNITS]
        cdef float direction[<int>UNITS]
        cdef int unit, suit
        cdef bint is_active
        for unit in range(UNITS):
            rows[unit] = self.parameters.dense + unit * WIDE
            steps[unit] = self.rate * DENSE_RATE * self.layers[seat].towers[unit]
        self.parameters.kernels.sgd_step(rows, steps, UNITS, gradients.input, WIDE)
        self.update_rows(
            &example.player, self.parameters.players, &self.player_steps[0], gradients.input, WIDE
        )
        for suit in range(SUITS):
            for unit in range(UNITS):
                is_active = self.towers[seat][suit][unit] > 0  # the gradient of ReLU
                direction[unit] = gradients.towers[unit] * <float>is_active
            self.update_rows(
                &example.towers[suit], self.parameters.towers, &self.tower_steps[0], direction,
                UNITS,
            )

    cdef inline void update_rows(
        self, const Features* features, float* table, const float* all_steps,
        const float* direction, int width,
    ) noexcept nogil:
        cdef float* rows[<int>MAX_FEATURES]
        cdef float steps[<int>MAX_FEATURES]
        cdef int index
        point_at_rows(rows, features, table, width)
        for index in range(features.count):
            steps[index] = all_steps[features.rows[index]]
        self.parameters.kernels.sgd_step(rows, steps, features.count, direction, width)


cdef inline float clipped(float error) noexcept nogil:
    return min(max(error, -LARGEST_ERROR), LARGEST_ERROR)


cdef inline void count_rows(float* uses, const Features* features) noexcept nogil:
    cdef int index
    for index in range(features.count):
        uses[features.rows[index]] += 1


cdef void boost(float* uses, int rows, int examples, float rate) noexcept nogil:
    """Turn each row's uses into its step."""
    cdef int row
    for row in range(rows):
        uses[row] = rate * min(sqrtf(examples / (uses[row] + 1)), MOST_BOOST)
