# The value network. Training runs it on floats: `tower_layer` for each tower, `player_layer` for
# each player, and then `forward`. Play runs the same layers on integers, in `network.pyx`.
#
#   Layer    For each   Output
#   towers   tower      ReLU(the sum of its features' embeddings): UNITS wide
#   players  player     the sum of their own features' embeddings: WIDE wide, added to the next
#   dense    player     the sum of their five towers, times a matrix. Half of the result is their
#                       own, and half goes to their rivals. ReLU(own + rivals' mean): UNITS wide
#   heads    stage      from those units and the towers' sum, two linear outputs: the points that
#                       the player has yet to gain, and the log of the softmax's inverse temperature
#
# There are several *experts*, each a whole set of these weights. The stage chooses one.
#
# `features.pyx` names the features. `kernels.h` has the arithmetic.

from libc.math cimport expf
from libc.stdint cimport int16_t, uint16_t

from ..._rules.cards cimport SUITS
from ..._rules.position cimport MAX_SEATS
from .features cimport LAST_PILE_STAGES, MAX_FEATURES, STAGES, Features, player_rows, tower_rows


cdef extern from "_evaluation/network/kernels.h" nogil:
    enum:
        UNITS "FT_UNITS"
        WIDE "FT_WIDE"

    ctypedef struct Layers "ft_layers":
        float input[<int>WIDE]
        float units[<int>UNITS]
        float towers[<int>UNITS]
        float outputs[2]

    ctypedef struct Gradients "ft_gradients":
        float input[<int>WIDE]
        float towers[<int>UNITS]

    ctypedef struct Expert "ft_expert":
        const int16_t* towers
        const int16_t* players
        const int16_t* dense
        const int16_t* transposed
        float step

    ctypedef struct Partials "ft_partials":
        pass

    ctypedef struct Lead "ft_lead":
        int16_t input[<int>WIDE]
        int16_t towers[<int>MAX_SEATS][<int>UNITS]

    ctypedef struct Kernels "ft_kernels":
        void (*add_rows)(float* total, const float** rows, int count, int size) noexcept nogil
        void (*tower_units)(float* units, const float** rows, int count) noexcept nogil
        void (*dense)(Layers* players, int seats, const float* dense) noexcept nogil
        void (*heads)(Layers* players, int seats, const float* head) noexcept nogil
        void (*backward)(
            const Layers* players, int seats, const float* dense, const float* head,
            const float* scales, Gradients* gradients,
        ) noexcept nogil
        void (*sgd_step)(
            float** rows, const float* steps, int count, const float* direction, int size
        ) noexcept nogil
        void (*short_tower)(
            int16_t* units, const Expert* expert, const uint16_t* rows, int count
        ) noexcept nogil
        void (*short_player)(
            Layers* player, const Expert* expert, const int16_t** towers, const uint16_t* rows,
            int count,
        ) noexcept nogil
        void (*short_backward)(
            Partials* partials, const Expert* expert, const Layers* player, const float* head
        ) noexcept nogil
        void (*short_lead)(Lead* lead, const Partials* partials, int seats, int seat) noexcept nogil
        float (*short_dot)(const int16_t* one, const int16_t* other, int size) noexcept nogil

    const Kernels* choose_kernels "ft_choose_kernels"(bint vectorised)
    const Kernels* chosen "ft_chosen"(const Kernels* kernels)


cdef enum:
    POINTS_A_UNIT = 8  # of the first output, so that the weights stay near 1
    EXPERTS = 4


# One expert's weights, in the order in which the matrix holds them.
cdef struct Parameters:
    float* towers  # [tower_rows()][UNITS]
    float* players  # [player_rows()][WIDE]
    float* dense  # [UNITS][WIDE]
    float* heads  # [STAGES][2][WIDE]
    const Kernels* kernels


# What the network expects of a game.
cdef struct Forecast:
    float scores[<int>MAX_SEATS]  # final scores, less their mean
    float inverse_temperature  # see `value_of_forecast`


cdef inline int expert_for(int stage) noexcept nogil:
    """One for the last pile, and one each for the end, the middle and the start of the first."""
    return (stage >= LAST_PILE_STAGES) + (stage > LAST_PILE_STAGES) + (stage > LAST_PILE_STAGES + 3)


cdef inline void find_experts(Parameters* experts, float* weights) noexcept nogil:
    cdef Parameters* expert = experts
    while expert < experts + <int>EXPERTS:
        expert.towers, expert.kernels = weights, choose_kernels(True)
        expert.players = expert.towers + tower_rows() * UNITS
        expert.dense = expert.players + player_rows() * WIDE
        expert.heads = expert.dense + UNITS * WIDE
        weights = head_of(expert, STAGES)
        expert += 1


cdef inline void tower_layer(
    const Parameters* parameters, const Features* features, float* units
) noexcept nogil:
    cdef const float* rows[<int>MAX_FEATURES]
    point_at_rows(<float**>rows, features, parameters.towers, UNITS)
    parameters.kernels.tower_units(units, rows, features.count)


cdef inline void player_layer(
    const Parameters* parameters, const Features* features, const float** towers, Layers* layers
) noexcept nogil:
    """`towers` has the units of the player's five. `layers` keeps what `backward` needs."""
    cdef const float* rows[<int>MAX_FEATURES]
    parameters.kernels.add_rows(layers.towers, towers, SUITS, UNITS)
    point_at_rows(<float**>rows, features, parameters.players, WIDE)
    parameters.kernels.add_rows(layers.input, rows, features.count, WIDE)


cdef inline void forward(
    const Parameters* parameters, Layers* layers, const int* scores, int seats, int stage,
    Forecast* forecast,
) noexcept nogil:
    parameters.kernels.dense(layers, seats, parameters.dense)
    parameters.kernels.heads(layers, seats, head_of(parameters, stage))
    read_outputs(layers, scores, seats, forecast)


cdef inline void read_outputs(
    const Layers* layers, const int* scores, int seats, Forecast* forecast
) noexcept nogil:
    """The first output is added to the present `scores`."""
    cdef float mean = 0, logarithm = 0
    cdef int seat
    for seat in range(seats):
        forecast.scores[seat] = scores[seat] + <int>POINTS_A_UNIT * layers[seat].outputs[0]
        mean += forecast.scores[seat]
        logarithm += layers[seat].outputs[1]
    for seat in range(seats):
        forecast.scores[seat] -= mean / seats
    logarithm = min(max(logarithm / seats - <float>1.5, <float>-4), <float>1.5)
    forecast.inverse_temperature = expf(logarithm)


cdef inline void backward(
    const Parameters* parameters, const Layers* layers, int seats, int stage, const float* scales,
    Gradients* gradients,
) noexcept nogil:
    """The gradient of the players' first outputs, added up with these `scales`."""
    cdef const float* head = head_of(parameters, stage)
    parameters.kernels.backward(layers, seats, parameters.dense, head, scales, gradients)


cdef inline float* head_of(const Parameters* parameters, int stage) noexcept nogil:
    return parameters.heads + stage * 2 * WIDE


cdef inline void point_at_rows(
    float** rows, const Features* features, float* table, int width
) noexcept nogil:
    cdef int index
    for index in range(features.count):
        rows[index] = table + features.rows[index] * width
