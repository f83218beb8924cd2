"""The exact solver, for Python."""

import time
from collections.abc import Callable
from threading import Event

from .._checks import real_number
from .._evaluation.heuristic import Heuristic
from .._planning.lookahead import Lookahead
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .results import Analysis, Unsolvable
from .solver import solve_moves


def solve(state: State, *, seconds: float = 1.5) -> Analysis:
    """The exact worth of each bid, or of the best build and a few others, with best play by all.

    The last round is always solved. An earlier one raises `Unsolvable` if its deals are too many
    to count, or if counting them takes more than `seconds`.
    """
    require_decision(state)
    seconds = real_number("seconds", seconds, 0.000001, 1_000_000)
    return solve_within(state, seconds, 2**62, best_only=False)


def solve_within(state: State, seconds: float, steps: int, best_only: bool) -> Analysis:
    return _solve(state, seconds, steps, None if best_only else _promising_builds, Event())


def solve_with(state: State, action: Action | None, seconds: float, halt: Event) -> Analysis:
    """As `solve`, but sure to give the worth of the legal move `action`, unless `halt` is set."""
    first = [] if action is None else [action]
    analysis = _solve(state, seconds, 2**62, lambda state: first + _promising_builds(state), halt)
    if action is not None and all(move.action != action for move in analysis.moves):
        raise Unsolvable("too many builds and deals to try them all in the time allowed")
    return analysis


def _solve(
    state: State,
    seconds: float,
    steps: int,
    rivals: Callable[[State], list[Action]] | None,
    halt: Event,
) -> Analysis:
    started = time.perf_counter()
    moves, rounds = solve_moves(state, seconds, steps, rivals, halt)
    # Rounding keeps the order of moves that differ only in the last bits of a sum.
    moves.sort(key=lambda move: (round(move.win, 12), round(move.margin, 9)), reverse=True)
    return Analysis(tuple(moves), 0, rounds, proven=True, seconds=time.perf_counter() - started)


def _promising_builds(state: State) -> list[Action]:
    return Lookahead(Heuristic()).ranked_actions(state, 8, 0)
