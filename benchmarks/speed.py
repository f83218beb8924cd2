"""Simulations a second, each as a ratio to a peer that takes turns with it in the same run."""

import math
import statistics
import time
from collections.abc import Callable

import numpy as np
from report import report, run_parts

import fivetowers as ft
from fivetowers._bots.searchers import Tuning
from fivetowers._evaluation.network.network import HAS_AVX2, Network
from fivetowers._evaluation.network.weights import shipped_weights
from fivetowers._search.guided import Guided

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
    compare("uct against OpenSpiel's MCTSBot on crazy_eights", uct, crazy_eights_rate, 6)


def threads() -> None:
    shipped_weights(2)
    two, one = rate_of("mcts:seconds=0.3,threads=2"), rate_of("mcts:seconds=0.3")
    compare("mcts on two threads against one", two, one, 1.7)


def vectors() -> None:
    def rate_with(vectorised: bool) -> Rate:
        def rate(seed: int) -> float:
            search = Guided(Network(shipped_weights(2).matrix, vectorised), 256, Tuning())
            search.begin(ft.Game(2, seed).state, seed)
            started = time.perf_counter()
            search.run(3000, math.inf)
            return search.simulations / (time.perf_counter() - started)

        return rate

    if HAS_AVX2:
        compare("mcts with AVX2 against the portable path", rate_with(True), rate_with(False))
    else:
        report("mcts with AVX2 against the portable path", "this processor has no AVX2")


if __name__ == "__main__":
    run_parts(__doc__, {"openspiel": openspiel, "threads": threads, "vectors": vectors})
