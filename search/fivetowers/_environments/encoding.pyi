import numpy as np
from numpy.typing import NDArray

from .._rules.state import PartialBuild, State

FINISH: int
NUMBERS: dict[object, int]
SIZES: dict[int, int]

def shapes(players: int) -> dict[str, tuple[int, ...]]: ...
def next_cards(state: State, dealt: tuple[str, ...]) -> list[tuple[int, float]]: ...
def may_be_dealt(state: State, dealt: tuple[str, ...], card: int) -> bool: ...
def legal_numbers(state: State, build: PartialBuild | None) -> list[int]: ...
def write_observation(
    tensor: NDArray[np.float32],
    state: State,
    build: PartialBuild | None,
    dealt: tuple[str, ...],
    observer: int,
) -> None: ...
def as_list(tensor: NDArray[np.float32]) -> list[float]: ...
