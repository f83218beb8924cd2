"""The exact solver, for Python."""

import math

from .._checks import real_number
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._settings import MOST_ROUNDS
from .._workers import Slices, to_the_end
from .results import Analysis
from .solver import solve_moves


def solve(state: State, *, seconds: float = 1.5) -> Analysis:
    """The exact worth of each bid, or of the best 100 builds, with best play by all.

    The last round is always solved. An earlier one raises `Unsolvable` if its deals are too many
    to count, or if counting them takes more than `seconds`.
    """
    require_decision(state)
    seconds = real_number("seconds", seconds, 0.000001, 1_000_000)
    return to_the_end(solve_in_slices(state, seconds, math.inf))


def solve_in_slices(
    state: State,
    seconds: float,
    slice_seconds: float,
    *,
    steps: int = 2**62,
    rounds: int = MOST_ROUNDS,
    best_only: bool = False,
    played: Action | None = None,
) -> Slices[Analysis]:
    """As `solve`, but it also gives up after `steps`, or beyond `rounds`.

    With `best_only` it ranks no other builds, and with `played` it values that legal move too.
    """
    top, valued, legal, depth, used = yield from solve_moves(
        state, seconds, steps, rounds, best_only, played, slice_seconds
    )
    # Rounding keeps the order of moves that differ only in the last bits of a sum.
    top.sort(key=lambda move: (round(move.win, 12), round(move.margin, 9)), reverse=True)
    return Analysis(
        moves=(*top, valued) if valued and valued not in top else tuple(top),
        rounds=depth,
        proven=True,
        seconds=used,
        mean_rounds=depth,
        evaluations=0,
        true_top=len(top),
        legal_moves=legal,
    )
