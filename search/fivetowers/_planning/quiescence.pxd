from .._rules.cards cimport is_empty
from .._rules.position cimport Position, has_one_deal


cdef inline bint is_forced(const Position* position) noexcept nogil:
    """Whether the next deal is certain, however the round before it ends."""
    return not is_empty(position.draw) and has_one_deal(position)
