"""Simulations a second, each as a ratio to a peer that takes turns with it in the same run."""

import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from unittest import mock

import numpy as np
from report import report, run_parts

import fivetowers as ft

DEALS = 15
SIMULATIONS = 20_000  # of a textbook search, on both sides

Rate = Callable[[int], float]  # simulations a second, on the deal with this seed


def compare(name: str, ours: Rate, peer: Rate, target: float | None = None) -> None:
    rates = [(ours(seed), peer(seed)) for seed in range(DEALS)]
    ratios = sorted(one / other for one, other in rates)
    ratio = statistics.median(ratios)
    one, other = (statistics.median(side) for side in zip(*rates, strict=True))
    figure = (
        f"{ratio:.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f} over {DEALS} deals; "
        f"{one:,.0f} against {other:,.0f} a second)"
    )
    report(name, figure, f"at least {target}x" if target else "", ratio >= (target or 0))


def rate_of(spec: str) -> Rate:
    def rate(seed: int) -> float:
        state, started = ft.Game(2, seed).state, time.perf_counter()
        return ft.analyse(state, spec).simulations / (time.perf_counter() - started)

    return rate


def rate_in_process(spec: str, seed: int) -> float:
    return rate_of(spec)(seed)


def crazy_eights_rate(seed: int) -> float:
    """OpenSpiel's C++ MCTS from the first decision, with one rollout to the end a simulation."""
    import pyspiel

    game, rng = pyspiel.load_game("crazy_eights"), np.random.default_rng(seed)
    state = game.new_initial_state()
    while state.is_chance_node():
        outcomes, chances = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(int(rng.choice(outcomes, p=chances)))
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, rollouts, 2.0, SIMULATIONS, 1000, False, seed, False)
    started = time.perf_counter()
    root = bot.mcts_search(state)
    return root.explore_count / (time.perf_counter() - started)


def openspiel() -> None:
    uct = rate_of(f"uct:simulations={SIMULATIONS}")
    compare("uct against OpenSpiel's MCTSBot on crazy_eights", uct, crazy_eights_rate, 8)


def threads() -> None:
    ft.analyse(ft.Game(2, 0).state, "strong")  # reads the weights
    spec = "mcts:seconds=0.3,deepening=inf"  # or more simulations would also be longer ones
    two, one = rate_of(f"{spec},threads=2"), rate_of(spec)
    compare("mcts on two threads against one", two, one, 1.85)
    with ProcessPoolExecutor(2) as pool:
        # What the machine allows: two virtual cores may be one real one.
        def apart(seed: int) -> float:
            return sum(pool.map(rate_in_process, [spec] * 2, [seed] * 2))

        compare("mcts on two threads against two processes", two, apart, 0.925)


def vectors() -> None:
    usual = rate_of("mcts:simulations=3000")

    def portable(seed: int) -> float:
        with mock.patch.dict(os.environ, FIVETOWERS_KERNELS="portable"):
            return usual(seed)

    compare("mcts with AVX2, where there is AVX2, against the portable path", usual, portable)


if __name__ == "__main__":
    run_parts(__doc__, {"openspiel": openspiel, "threads": threads, "vectors": vectors})
