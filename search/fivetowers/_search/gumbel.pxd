from libc.stdint cimport int64_t

from .._rules.chance cimport Random
from .tree cimport Node


cdef struct Halving:
    int considered  # m: the most actions that take part
    float value_scale  # c_scale
    int64_t budget  # n: the simulations that it plans for
    int phases, contenders  # the contenders are the actions that have not been dropped
    int64_t quota  # the visits that each of them has by the end of this phase
    int64_t end  # the root's visits when the budget is spent


cdef void begin_halving(
    Halving* halving, Node* root, int64_t budget, float noise, Random* random
) noexcept nogil
cdef Node* next_contender(Halving* halving, Node* root) noexcept nogil
cdef Node* best_contender(const Halving* halving, const Node* root) noexcept nogil
cdef void write_improved_policy(
    const Halving* halving, const Node* root, float* policy
) noexcept nogil
cdef float exponential(Random* random) noexcept nogil
