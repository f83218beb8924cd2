from .._rules.actions import Action
from .._rules.state import State
from .._workers import Slices
from .results import RankedMove

def solve_moves(
    state: State,
    seconds: float,
    steps: int,
    rounds: int,
    best_only: bool,
    played: Action | None,
    slice_seconds: float,
) -> Slices[tuple[list[RankedMove], RankedMove | None, int | None, int, float]]: ...
