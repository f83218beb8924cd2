# What self-play hands to the learner: one player's part of a position, and what came of it.
# A position between rounds makes one example for each seat, in order.

from .._evaluation.network.features cimport Features
from .._rules.cards cimport SUITS


cdef struct TrainingExample:
    int stage
    int score  # now
    float final_score  # the target, less the players' mean
    float win  # the target: 1 for the winner
    Features player
    Features towers[<int>SUITS]
