"""The exact solver, for Python."""

import time
from threading import Event

from .._checks import real_number
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._settings import MOST_ROUNDS
from .results import Analysis
from .solver import solve_moves


def solve(state: State, *, seconds: float = 1.5) -> Analysis:
    """The exact worth of each bid, or of the best 100 builds, with best play by all.

    The last round is always solved. An earlier one raises `Unsolvable` if its deals are too many
    to count, or if counting them takes more than `seconds`.
    """
    require_decision(state)
    seconds = real_number("seconds", seconds, 0.000001, 1_000_000)
    return solve_within(state, seconds)


def solve_within(
    state: State,
    seconds: float,
    *,
    steps: int = 2**62,
    rounds: int = MOST_ROUNDS,
    best_only: bool = False,
    played: Action | None = None,
    halt: Event | None = None,
) -> Analysis:
    """As `solve`, but it also gives up after `steps`, beyond `rounds`, or once `halt` is set.

    With `best_only` it ranks no other builds, and with `played` it values that legal move too.
    """

    started = time.perf_counter()
    top, valued, legal, depth = solve_moves(
        state, seconds, steps, rounds, best_only, played, halt or Event()
    )
    # Rounding keeps the order of moves that differ only in the last bits of a sum.
    top.sort(key=lambda move: (round(move.win, 12), round(move.margin, 9)), reverse=True)
    return Analysis(
        moves=(*top, valued) if valued and valued not in top else tuple(top),
        rounds=depth,
        proven=True,
        seconds=time.perf_counter() - started,
        mean_rounds=depth,
        evaluations=0,
        true_top=len(top),
        legal_moves=legal,
    )
