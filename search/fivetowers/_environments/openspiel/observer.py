"""A state as a tensor. Seats are counted from the player who observes."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..._rules.state import PartialBuild, State
from ..encoding import SIZES, shapes, write_observation


class Observable(Protocol):
    """What is read of a `SpielState`, whose module imports this one."""

    position: State
    dealt: tuple[str, ...]
    build: PartialBuild | None

    def history_str(self) -> str: ...


class Observer:
    """`dict` has named views of `tensor`, as OpenSpiel asks."""

    def __init__(self, players: int, recalls: bool) -> None:
        self._recalls, parts = recalls, shapes(players)
        self.tensor = np.zeros(SIZES[players], np.float32)
        pieces = np.split(self.tensor, np.cumsum([math.prod(each) for each in parts.values()])[:-1])
        self.dict = {name: p.reshape(parts[name]) for name, p in zip(parts, pieces, strict=True)}

    def string_from(self, state: Observable, _player: int) -> str:
        """A history alone would not do, as a state may begin from any position."""
        return f"{state}\nHistory: {state.history_str()}" if self._recalls else str(state)

    def set_from(self, state: Observable, player: int) -> None:
        write_observation(self.tensor, state.position, state.build, state.dealt, player)


def observed(state: Observable, player: int) -> NDArray[np.float32]:
    tensor = np.empty(SIZES[state.position.players], np.float32)
    write_observation(tensor, state.position, state.build, state.dealt, player)
    return tensor
