"""Stochastic gradient descent: squared error for the scores, and cross-entropy for the win.

Moves are chosen by the differences between a round's endings, so an error that siblings share
counts for less than one that sets them apart. It is also mostly the luck of their deals.
"""

cimport cython
from libc.math cimport sqrt, sqrtf
from libc.stdint cimport uint64_t

from .._evaluation.network.architecture cimport (
    EXPERTS, POINTS_A_UNIT, UNITS, WIDE, Forecast, Gradients, Layers, Parameters, backward,
    expert_for, find_experts, forward, head_of, player_layer, point_at_rows, tower_layer,
)
from .._evaluation.network.features cimport (
    MAX_FEATURES, Features, Scene, TowerView, player_features, player_rows, set_scene,
    tower_features, tower_rows, view_of,
)
from .._evaluation.value cimport Value, value_of_forecast
from .._rules.cards cimport SUITS
from .._rules.chance cimport Random, random_below
from .._rules.position cimport DEALING, MAX_SEATS, Position, phase_of
from .._rules.tower cimport score
from .example cimport MAX_SIBLINGS, Target, TrainingExample, example_size

import numpy as np

from .._evaluation.network.architecture import SHAPE

# As multiples of the learning rate.
cdef float DENSE_RATE = 0.3
cdef float HEAD_RATE = 0.1
cdef float TEMPERATURE_RATE = 0.02
cdef float MOST_BOOST = 20  # for the rarest rows
cdef float LARGEST_ERROR = 3  # in output units: the Huber loss, so that a wild game does no harm
cdef float SHARED_ERROR_WEIGHT = 0.25


@cython.boundscheck(False)
@cython.wraparound(False)
def learn(
    float[:, ::1] weights not None, bytes batch not None, int seats, float rate, uint64_t key
):
    """Learn from each example once, in a shuffled order. Returns the loss's root, in points."""
    if (weights.shape[0], weights.shape[1]) != SHAPE or not 2 <= seats <= MAX_SEATS:
        raise ValueError("the weights have the wrong shape, or the seats are not 2 to 5")
    cdef Py_ssize_t[::1] starts = sibling_starts(batch, seats)
    cdef const char* examples = batch
    cdef int index, other, count = len(starts)
    cdef Learner learner = Learner()
    cdef Random random = Random(key)
    cdef double loss = 0
    find_experts(learner.experts, &weights[0, 0])
    learner.seats, learner.rate = seats, rate
    with nogil:
        for index in range(count):
            learner.count_uses(&(<const TrainingExample*>&examples[starts[index]]).position)
        learner.set_steps()
        for index in range(count):
            other = index + random_below(&random, count - index)
            starts[index], starts[other] = starts[other], starts[index]
            loss += learner.learn(&examples[starts[index]])
    return sqrt(loss * example_size(seats) / len(batch))


cdef object sibling_starts(bytes batch, int seats):
    """Where each family of siblings begins in the batch."""
    cdef const TrainingExample* example
    cdef Py_ssize_t start = 0, size = example_size(seats)
    cdef list starts = []
    while start + size <= len(batch):
        example = <const TrainingExample*>&(<const char*>batch)[start]
        if not 0 < example.siblings <= MAX_SIBLINGS or example.position.seats != seats:
            break
        if phase_of(&example.position) != DEALING:
            break
        starts.append(start)
        start += example.siblings * size
    if not starts or start != len(batch):
        raise ValueError("these are not examples for so many seats")
    return np.array(starts, np.intp)


# One position on its way through the network, and back.
cdef struct Pass:
    int stage
    Features players[<int>MAX_SEATS]
    Features towers[<int>MAX_SEATS][<int>SUITS]
    float units[<int>MAX_SEATS][<int>SUITS][<int>UNITS]
    Layers layers[<int>MAX_SEATS]
    Forecast forecast
    float errors[<int>MAX_SEATS]  # in points, and then in output units
    Gradients gradients[<int>MAX_SEATS]


@cython.final
@cython.internal
@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
cdef class Learner:
    cdef Parameters experts[<int>EXPERTS]
    cdef int seats
    cdef float rate
    cdef float[:, ::1] tower_steps, player_steps  # by expert: the learning rate of each row
    cdef int uses[<int>EXPERTS]
    cdef Pass passes[<int>MAX_SIBLINGS]

    def __cinit__(self):
        self.tower_steps = np.zeros((EXPERTS, tower_rows()), np.float32)
        self.player_steps = np.zeros((EXPERTS, player_rows()), np.float32)

    cdef void count_uses(self, const Position* position) noexcept nogil:
        cdef Pass* one = &self.passes[0]
        describe(one, position)
        cdef int seat, suit, expert = expert_for(one.stage)
        self.uses[expert] += self.seats
        for seat in range(self.seats):
            count_rows(&self.player_steps[expert, 0], &one.players[seat])
            for suit in range(SUITS):
                count_rows(&self.tower_steps[expert, 0], &one.towers[seat][suit])

    cdef void set_steps(self) noexcept nogil:
        """Rare rows get longer steps, since they get so few."""
        cdef int expert
        for expert in range(EXPERTS):
            boost(&self.player_steps[expert, 0], player_rows(), self.uses[expert] + 1, self.rate)
            boost(&self.tower_steps[expert, 0], tower_rows(), self.uses[expert] + 1, self.rate)

    cdef float learn(self, const char* family) noexcept nogil:
        """One step of descent on a round's siblings. Returns their loss before it."""
        cdef const TrainingExample* examples[<int>MAX_SIBLINGS]
        cdef float shared[<int>MAX_SEATS]
        cdef Pass* one
        cdef float error, loss = 0
        cdef int index, seat, count = (<const TrainingExample*>family).siblings
        shared[:] = [0, 0, 0, 0, 0]
        for index in range(count):
            examples[index] = <const TrainingExample*>&family[index * example_size(self.seats)]
            one = &self.passes[index]
            self.forecast(one, &examples[index].position)
            for seat in range(self.seats):
                one.errors[seat] = examples[index].target.scores[seat] - one.forecast.scores[seat]
                shared[seat] += one.errors[seat] / count
        for index in range(count):
            one = &self.passes[index]
            for seat in range(self.seats):
                error = one.errors[seat] - (1 - SHARED_ERROR_WEIGHT) * shared[seat]
                loss += error * one.errors[seat] / self.seats
                one.errors[seat] = clipped(error / <int>POINTS_A_UNIT)
            # Only the scores train the lower layers: the temperature is read off the same units.
            backward(
                self.expert_of(one), one.layers, self.seats, one.stage, one.errors, one.gradients
            )
        for index in range(count):
            self.update(&self.passes[index], &examples[index].target)
        return loss

    cdef inline Parameters* expert_of(self, const Pass* one) noexcept nogil:
        return &self.experts[expert_for(one.stage)]

    cdef void forecast(self, Pass* one, const Position* position) noexcept nogil:
        cdef const float* towers[<int>SUITS]
        cdef int scores[<int>MAX_SEATS]
        cdef int seat, suit
        describe(one, position)
        cdef const Parameters* expert = self.expert_of(one)
        for seat in range(self.seats):
            scores[seat] = score(&position.players[seat], position.powers)
            for suit in range(SUITS):
                tower_layer(expert, &one.towers[seat][suit], one.units[seat][suit])
                towers[suit] = one.units[seat][suit]
            player_layer(expert, &one.players[seat], towers, &one.layers[seat])
        forward(expert, one.layers, scores, self.seats, one.stage, &one.forecast)

    cdef void update(self, const Pass* one, const Target* target) noexcept nogil:
        cdef const Parameters* expert = self.expert_of(one)
        cdef float* head = head_of(expert, one.stage)
        cdef float* heads[2]
        cdef float steps[2]
        cdef int seat
        heads[0], heads[1] = head, &head[WIDE]
        steps[1] = self.rate * TEMPERATURE_RATE * sharpening(&one.forecast, target, self.seats)
        for seat in range(self.seats):
            steps[0] = self.rate * HEAD_RATE * one.errors[seat]
            expert.kernels.sgd_step(heads, steps, 2, one.layers[seat].units, WIDE)
            self.update_player(one, seat)

    cdef void update_player(self, const Pass* one, int seat) noexcept nogil:
        cdef const Gradients* gradients = &one.gradients[seat]
        cdef const Parameters* expert = self.expert_of(one)
        cdef float* rows[<int>UNITS]
        cdef float steps[<int>UNITS]
        cdef float direction[<int>UNITS]
        cdef int unit, suit, number = expert_for(one.stage)
        cdef bint is_active
        for unit in range(UNITS):
            rows[unit] = expert.dense + unit * WIDE
            steps[unit] = self.rate * DENSE_RATE * one.layers[seat].towers[unit]
        expert.kernels.sgd_step(rows, steps, UNITS, gradients.input, WIDE)
        update_rows(
            expert, &one.players[seat], expert.players, &self.player_steps[number, 0],
            gradients.input, WIDE,
        )
        for suit in range(SUITS):
            for unit in range(UNITS):
                is_active = one.units[seat][suit][unit] > 0  # the gradient of ReLU
                direction[unit] = gradients.towers[unit] * <float>is_active
            update_rows(
                expert, &one.towers[seat][suit], expert.towers, &self.tower_steps[number, 0],
                direction, UNITS,
            )


cdef void describe(Pass* one, const Position* position) noexcept nogil:
    cdef int seat, suit
    cdef Scene scene
    cdef TowerView view
    set_scene(&scene, position)
    one.stage = scene.stage
    for seat in range(position.seats):
        player_features(&one.players[seat], position, &scene, seat)
        for suit in range(SUITS):
            view = view_of(position, &scene, seat, suit)
            tower_features(&one.towers[seat][suit], &view)


cdef float sharpening(const Forecast* forecast, const Target* target, int seats) noexcept nogil:
    """The gradient of the winner's log-likelihood, by the log of the inverse temperature."""
    cdef Value value
    cdef float total = 0
    cdef int seat
    value_of_forecast(&value, forecast.scores, seats, forecast.inverse_temperature)
    for seat in range(seats):
        total += (target.wins[seat] - value.win[seat]) * forecast.scores[seat]
    return clipped(total * forecast.inverse_temperature) / seats


cdef inline void update_rows(
    const Parameters* expert, const Features* features, float* table, const float* all_steps,
    const float* direction, int width,
) noexcept nogil:
    cdef float* rows[<int>MAX_FEATURES]
    cdef float steps[<int>MAX_FEATURES]
    cdef int index
    point_at_rows(rows, features, table, width)
    for index in range(features.count):
        steps[index] = all_steps[features.rows[index]]
    expert.kernels.sgd_step(rows, steps, features.count, direction, width)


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
