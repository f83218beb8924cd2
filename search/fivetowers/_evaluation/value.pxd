# What a position is worth. Every player has a figure of their own, so nothing is ever negated.

from libc.math cimport expf, logf

from .._rules.position cimport MAX_SEATS, Position
from .._rules.tower cimport score


cdef struct Value:
    float win[<int>MAX_SEATS]  # the chance to win, with ties shared
    float margin[<int>MAX_SEATS]  # the final lead over the best rival, in points


cdef inline float utility(const Value* value, int seat, float margin_weight) noexcept nogil:
    """What a player maximises: the win, and a little of the margin for when that is settled."""
    return value.win[seat] + margin_weight * value.margin[seat]


cdef inline float point_utility(const Value* value, int seat, float margin_weight) noexcept nogil:
    """What one more point would add to `utility`. It adds about 0.12 to the log-odds of a win."""
    cdef float win = min(max(value.win[seat], <float>0), <float>1)
    return <float>0.12 * win * (1 - win) + margin_weight


cdef inline void clear(Value* value) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        value.win[seat] = value.margin[seat] = 0


cdef inline void add_scaled(Value* total, const Value* value, float scale) noexcept nogil:
    cdef int seat
    for seat in range(MAX_SEATS):
        total.win[seat] += scale * value.win[seat]
        total.margin[seat] += scale * value.margin[seat]


cdef inline void move_towards(Value* mean, const Value* sample, float share) noexcept nogil:
    """Add a sample to a running mean, of which it makes up `share`."""
    cdef int seat
    for seat in range(MAX_SEATS):
        mean.win[seat] += share * (sample.win[seat] - mean.win[seat])
        mean.margin[seat] += share * (sample.margin[seat] - mean.margin[seat])


cdef inline void value_of_scores(Value* value, const int* scores, int seats) noexcept nogil:
    """The value of a game that ends with these scores."""
    cdef int seat, best = -100000, second = -100000, winners = 0
    clear(value)
    for seat in range(seats):
        second, best = max(second, min(best, scores[seat])), max(best, scores[seat])
    for seat in range(seats):
        winners += scores[seat] == best
    for seat in range(seats):
        value.win[seat] = <float>(scores[seat] == best) / winners
        value.margin[seat] = scores[seat] - (second if scores[seat] == best else best)


cdef inline void final_value(Value* value, const Position* position) noexcept nogil:
    cdef int scores[<int>MAX_SEATS]
    cdef int seat
    for seat in range(position.seats):
        scores[seat] = score(&position.players[seat], position.powers)
    value_of_scores(value, scores, position.seats)


cdef inline void value_of_forecast(
    Value* value, const float* scores, int seats, float inverse_temperature
) noexcept nogil:
    """The value of a game whose final scores are expected to be about these.

    Each score is taken to miss its forecast by Gumbel noise, whose scale in points is the
    temperature. The win chances are then a softmax, and the best rival's score a log-sum-exp.
    """
    cdef float odds[<int>MAX_SEATS]
    cdef float best = scores[0], rivals
    cdef int seat, rival
    clear(value)
    if seats == 2:  # the same figures, with one exponential and no logarithm
        value.margin[0] = scores[0] - scores[1]
        value.win[0] = 1 / (1 + expf(min(-inverse_temperature * value.margin[0], <float>60)))
        value.margin[1], value.win[1] = -value.margin[0], 1 - value.win[0]
        return
    for seat in range(seats):
        best = max(best, scores[seat])
    for seat in range(seats):
        odds[seat] = expf(max(inverse_temperature * (scores[seat] - best), <float>-80))
    for seat in range(seats):
        rivals = 0
        for rival in range(seats):
            rivals += odds[rival] if rival != seat else 0
        value.win[seat] = odds[seat] / (odds[seat] + rivals)
        value.margin[seat] = scores[seat] - best - logf(rivals) / inverse_temperature


cdef inline tuple figures_of(const Value* value, int seats):
    """Each seat's chance to win, and each seat's margin."""
    cdef int seat
    return [value.win[seat] for seat in range(seats)], [value.margin[seat] for seat in range(seats)]
