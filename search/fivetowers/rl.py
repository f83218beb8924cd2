"""Policies, and learning them by self-play. It needs only NumPy.

A model is a function from `(observations, masks)` to `(logits, wins)`. Its actions and observations
are those of the PettingZoo and OpenSpiel environments.
"""

from ._environments.actions import ACTIONS
from ._environments.observations import observation_shapes
from ._reinforcement.policy import policy_bot
from ._reinforcement.self_play import SelfPlayData, self_play
from ._reinforcement.vector_games import VectorGames

__all__ = [
    "ACTIONS",
    "SelfPlayData",
    "VectorGames",
    "observation_shapes",
    "policy_bot",
    "self_play",
]
