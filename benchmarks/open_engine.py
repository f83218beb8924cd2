"""What the engine's parts give from outside it: from Python, from Cython, and to a user's model."""

import runpy
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from report import report, run_parts
from speed import Rate, compare

import fivetowers as ft

EXAMPLES = Path(__file__).parents[1] / "examples"
# The evaluator's own speed: a C loop over positions that are already unpacked.
CORE_LOOP = """
from libc.stdlib cimport free, malloc
from fivetowers.native cimport Evaluator, Position, Value, position_of
import time

def own_rate(states, source):
    cdef Evaluator judge = Evaluator(source, 2)
    cdef int index, count = len(states)
    cdef Position* positions = <Position*>malloc(count * sizeof(Position))
    cdef Value value
    for index in range(count):
        positions[index] = position_of(states[index])
    started = time.perf_counter()
    with nogil:
        for index in range(count):
            judge.evaluate(&positions[index], &value)
    seconds = time.perf_counter() - started
    free(positions)
    return count / seconds
"""


def compiled(source: str) -> dict[str, Any]:
    shell = InteractiveShell.instance()
    shell.extension_manager.load_extension("cython")
    shell.run_cell_magic("cython", "--force", source)
    return shell.user_ns


def positions(seed: int, games: int = 20) -> tuple[list[ft.State], list[ft.State]]:
    """Those between the rounds of some games of `strong`, and their decisions."""
    between, decisions, bot = [], [], ft.bot("strong", seed=seed)
    for number in range(games):
        game = ft.Game(2, seed * games + number)
        while (state := game.state).to_move is not None:
            game.play(action := bot.choose(state))
            decisions.append(state)
            if (after := state.apply(action)).phase == "deal":
                between.append(after)
    return between, decisions


def timed(work: Callable[[], object], count: int) -> float:
    started = time.perf_counter()
    work()
    return count / (time.perf_counter() - started)


def values() -> None:
    between, decisions = zip(*map(positions, range(15)), strict=True)
    judge, own_rate = ft.evaluator(), compiled(CORE_LOOP)["own_rate"]

    def many(states: Sequence[list[ft.State]]) -> Rate:
        return lambda seed: timed(lambda: judge.evaluate_many(states[seed]), len(states[seed]))

    def analysed(seed: int) -> float:
        states = decisions[seed]
        return timed(lambda: [ft.analyse(s, "expectimax:rounds=1") for s in states], len(states))

    for where, states in (("between rounds", between), ("at decisions", decisions)):
        compare(
            f"evaluate_many {where} against analyse",
            many(states),
            analysed,
            25 if states is between else None,
        )
        compare(
            f"evaluate_many {where} against a C loop",
            many(states),
            lambda seed, states=states: own_rate(states[seed], "network"),
            0.5,
        )


def batches() -> None:
    sizes = []

    class Counter:
        def evaluate_many(self, states: list[ft.State]) -> tuple[np.ndarray, np.ndarray]:
            sizes.append(len(states))
            return ft.evaluator().evaluate_many(states)

    bot, decisions = ft.bot("mcts:simulations=100", evaluator=Counter()), positions(0, 2)[1]
    for state in decisions:
        bot.analyse(state)
    figure = (
        f"{np.mean(sizes):.1f} positions, in {len(sizes) / len(decisions):.0f} calls a decision"
    )
    report("a batch under mcts:simulations=100", figure, "at least 8", np.mean(sizes) >= 8)


def playouts() -> None:
    names = compiled((EXAMPLES / "flat_monte_carlo.pyx").read_text() + CORE_LOOP)
    count = 20_000

    def example(seed: int) -> float:
        state = ft.Game(2, seed).state
        return timed(lambda: names["win_rate"](state, ft.Bid(0), count, seed), count)

    def built_in(seed: int) -> float:
        return names["own_rate"]([ft.Game(2, seed).state.apply(ft.Bid(0))] * count, "rollouts")

    compare("the Cython example's playouts against the built-in rollouts", example, built_in, 0.5)


def learning() -> None:
    started = time.perf_counter()
    model = runpy.run_path(str(EXAMPLES / "learned_evaluator.py"))["LearnedEvaluator"]()
    seconds = time.perf_counter() - started
    report("the scikit-learn example's training", f"{seconds:.0f} s", "under 120", seconds < 120)
    result = ft.match(ft.bot("mcts:simulations=20", evaluator=model), "greedy", deals=100, seed=2)
    print(result)
    wins = result.to_frame()["win_share"].iloc[0]
    report("its wins against greedy", f"{wins:.1%}", "at least 75%", wins >= 0.75)


if __name__ == "__main__":
    parts = {"values": values, "batches": batches, "playouts": playouts, "learning": learning}
    run_parts(__doc__, parts)
