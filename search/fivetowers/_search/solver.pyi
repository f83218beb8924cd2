from threading import Event

from .._rules.actions import Action
from .._rules.state import State
from .results import RankedMove

def solve_moves(
    state: State,
    seconds: float,
    steps: int,
    rounds: int,
    best_only: bool,
    played: Action | None,
    halt: Event,
) -> tuple[list[RankedMove], RankedMove | None, int | None, int]: ...
