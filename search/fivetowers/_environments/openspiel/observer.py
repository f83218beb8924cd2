"""A state as a tensor. Seats are counted from the player who observes."""

import math
from typing import Protocol

import numpy as np

from ..._rules.state import PartialBuild, State
from ..encoding import observed
from ..observations import observation_shapes


class Observable(Protocol):
    """What is read of a `SpielState`, whose module imports this one."""

    position: State
    dealt: tuple[str, ...]
    build: PartialBuild | None

    def history_str(self) -> str: ...


class Observer:
    """`dict` has named views of `tensor`, as OpenSpiel asks."""

    def __init__(self, players: int, observation: str, recalls: bool) -> None:
        self._observation, self._recalls = observation, recalls
        parts = observation_shapes(players, observation)
        *starts, size = np.cumsum([math.prod(each) for each in parts.values()])
        self.tensor = np.zeros(size, np.float32)
        pieces = np.split(self.tensor, starts)
        self.dict = {name: p.reshape(parts[name]) for name, p in zip(parts, pieces, strict=True)}

    def string_from(self, state: Observable, _player: int) -> str:
        """A history alone would not do, as a state may begin from any position."""
        return f"{state}\nHistory: {state.history_str()}" if self._recalls else str(state)

    def set_from(self, state: Observable, player: int) -> None:
        self.tensor[:] = observed(
            state.position, state.build, state.dealt, player, self._observation
        )
