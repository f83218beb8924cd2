from .._rules.cards cimport Bag
from .situation cimport Situation


cdef enum:
    TOWER_FEATURES = 18
    PLAYER_FEATURES = 12
    OFFER_FEATURES = 24
    GAME_FEATURES = 27
    LIMIT = 4  # no figure is further from 0


# Fills in a row of zeros, as far as the part `game`, and returns where the next part begins.
cdef float* write_compact(
    float* row, const Situation* situation, const Bag* draw, const Bag* discard, const Bag* display,
    int observer,
) noexcept nogil
