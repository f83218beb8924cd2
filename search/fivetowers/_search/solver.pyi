from collections.abc import Callable, Iterable
from threading import Event

from .._rules.actions import Action
from .._rules.state import State
from .results import RankedMove

def solve_moves(
    state: State,
    seconds: float,
    steps: int,
    rounds: int,
    list_rivals: Callable[[State], Iterable[Action]] | None,
    halt: Event,
) -> tuple[list[RankedMove], int]: ...
