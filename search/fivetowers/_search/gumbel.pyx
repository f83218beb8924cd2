"""The root of Gumbel AlphaZero, which improves a policy even with a handful of simulations.

Danihelka, Guez, Schrittwieser and Silver, "Policy improvement by planning with Gumbel", ICLR 2022.
Sequential halving is from Karnin, Koren and Somekh, "Almost optimal exploration in multi-armed
bandits", ICML 2013.

Each action a has the score  g(a) + logit(a) + σ(q(a)),  where g is Gumbel noise and q the mover's
chance to win. The m best actions share the n simulations over ⌈log₂ m⌉ equal phases. After each
phase the worse half is dropped, and the one that is left is played.
"""

from libc.math cimport INFINITY, ceilf, expf, log2f, logf

from .._rules.chance cimport random_bits
from .steps cimport notes_of

cdef float VISIT_OFFSET = 50  # c_visit


# What the score needs to know of the whole root.
cdef struct Scale:
    int seat
    float slope  # σ(q) = slope · q
    float mixed_value  # q for an action that has no visits


cdef void begin_halving(
    Halving* halving, Node* root, int64_t budget, float noise, Random* random
) noexcept nogil:
    """The m highest of g + logit are a sample from the policy, without replacement."""
    cdef Node* child = root.first_child
    while child != NULL:
        notes_of(child).gumbel = -noise * logf(exponential(random))
        child = child.next_sibling
    halving.budget, halving.quota, halving.end = budget, 0, 1
    begin_race(halving, root)


cdef void begin_race(Halving* halving, Node* root) noexcept nogil:
    cdef Node* child = root.first_child
    halving.contenders = 0
    while child != NULL:
        notes_of(child).is_dropped = notes_of(child).logit == -INFINITY
        halving.contenders += not notes_of(child).is_dropped
        child = child.next_sibling
    keep_best(halving, root, min(<int64_t>halving.considered, halving.budget))
    halving.phases = max(1, <int>ceilf(log2f(halving.contenders)))
    halving.end += halving.budget
    halving.quota = visits_a_phase(halving)


cdef inline int64_t visits_a_phase(const Halving* halving) noexcept nogil:
    return max(1, halving.budget // (halving.phases * halving.contenders))


cdef Node* next_contender(Halving* halving, Node* root) noexcept nogil:
    """The contender with the fewest visits. A search that outruns its budget plans for twice it."""
    if root.visits >= halving.end:
        halving.budget = halving.end
        begin_race(halving, root)
    while least_visited(halving, root).visits >= halving.quota:
        keep_best(halving, root, max(2, halving.contenders // 2))
        halving.quota += visits_a_phase(halving)
    return least_visited(halving, root)


cdef Node* least_visited(const Halving* halving, const Node* root) noexcept nogil:
    """Of contenders with equally few visits, the best."""
    cdef Scale scale = scale_of(halving, root)
    cdef Node* least = NULL
    cdef Node* child = root.first_child
    while child != NULL:
        if not notes_of(child).is_dropped and (
            least == NULL
            or child.visits < least.visits
            or child.visits == least.visits and score(child, &scale) > score(least, &scale)
        ):
            least = child
        child = child.next_sibling
    return least


cdef void keep_best(Halving* halving, const Node* root, int count) noexcept nogil:
    while halving.contenders > count:
        notes_of(extreme_contender(halving, root, -1)).is_dropped = True
        halving.contenders -= 1


cdef Node* best_contender(const Halving* halving, const Node* root) noexcept nogil:
    return extreme_contender(halving, root, +1)


cdef Node* extreme_contender(const Halving* halving, const Node* root, int sign) noexcept nogil:
    cdef Scale scale = scale_of(halving, root)
    cdef Node* found = NULL
    cdef Node* child = root.first_child
    while child != NULL:
        if not notes_of(child).is_dropped and (
            found == NULL or sign * score(child, &scale) > sign * score(found, &scale)
        ):
            found = child
        child = child.next_sibling
    return found


cdef void write_improved_policy(
    const Halving* halving, const Node* root, float* policy
) noexcept nogil:
    """π′ = softmax(logits + σ(completed q)), over every legal action."""
    cdef Scale scale = scale_of(halving, root)
    cdef float highest = -INFINITY, total = 0
    cdef Node* child = root.first_child
    while child != NULL:
        highest = max(highest, improved_logit(child, &scale))
        child = child.next_sibling
    child = root.first_child
    while child != NULL:
        total += expf(improved_logit(child, &scale) - highest)
        child = child.next_sibling
    child = root.first_child
    while child != NULL:
        policy[notes_of(child).action] = expf(improved_logit(child, &scale) - highest) / total
        child = child.next_sibling


cdef inline float score(const Node* child, const Scale* scale) noexcept nogil:
    return notes_of(child).gumbel + improved_logit(child, scale)


cdef inline float improved_logit(const Node* child, const Scale* scale) noexcept nogil:
    cdef float completed_q = child.value.win[scale.seat] if child.visits else scale.mixed_value
    return notes_of(child).logit + scale.slope * completed_q


cdef Scale scale_of(const Halving* halving, const Node* root) noexcept nogil:
    """σ(q) = (c_visit + the most visits of any action) · c_scale · q.

    v_mix = (v + N · q̄) / (1 + N), where v is the model's value of the root, N the simulations so
    far, and q̄ the mean q of the visited actions, weighted by the policy.
    """
    cdef float most = 0, visits = 0, priors = 0, weighted = 0
    cdef float value = notes_of(root).estimate.win[root.seat]
    cdef Node* child = root.first_child
    while child != NULL:
        if child.visits:
            most, visits = max(most, <float>child.visits), visits + child.visits
            priors += child.prior
            weighted += child.prior * child.value.win[root.seat]
        child = child.next_sibling
    if priors > 0:
        value = (value + visits * weighted / priors) / (1 + visits)
    return Scale(root.seat, (VISIT_OFFSET + most) * halving.value_scale, value)


cdef float exponential(Random* random) noexcept nogil:
    """−log of a uniform number. It is never 0 or infinite, so it has a logarithm."""
    return -logf((<float>(random_bits(random) >> 41) + <float>0.5) / (1 << 23))
