"""The exact solver, for Python."""

import time
from threading import Event

from .._checks import real_number
from .._evaluation.heuristic import Heuristic
from .._planning.lookahead import Lookahead
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._settings import MOST_ROUNDS
from .results import Analysis, Unsolvable
from .solver import solve_moves


def solve(state: State, *, seconds: float = 1.5) -> Analysis:
    """The exact worth of each bid, or of the best build and a few others, with best play by all.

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

    With `best_only` it values no other builds, and with `played` it values that legal move too.
    """

    def others(state: State) -> list[Action]:
        promising = Lookahead(Heuristic()).ranked_actions(state, 8, 0)
        return promising if played is None else [played, *promising]

    started = time.perf_counter()
    moves, depth = solve_moves(
        state, seconds, steps, rounds, None if best_only else others, halt or Event()
    )
    if played is not None and all(move.action != played for move in moves):
        raise Unsolvable("too many builds and deals to try them all in the time allowed")
    # Rounding keeps the order of moves that differ only in the last bits of a sum.
    moves.sort(key=lambda move: (round(move.win, 12), round(move.margin, 9)), reverse=True)
    seconds = time.perf_counter() - started
    return Analysis(tuple(moves), 0, depth, True, seconds, mean_rounds=depth, evaluations=0)
