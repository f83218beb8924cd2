"""That the arena scales, stays small, and gives honest intervals. Needs Linux and both extras."""

import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import joblib
from limits import peak_mb
from report import report, run_parts
from speed import compare, rate_of
from strength import SEED, match

import fivetowers as ft


def seconds_for(spec: str, deals: int, **where: Any) -> float:
    """All of a call, with the start of its workers."""
    started = time.perf_counter()
    ft.match(spec, "strong", deals=deals, seed=SEED, progress=False, **where)
    return time.perf_counter() - started


def workers() -> None:
    spec = "mcts:simulations=100"
    ratios = [seconds_for(spec, 100, jobs=1) / seconds_for(spec, 100, jobs=2) for _ in range(3)]
    ratio = statistics.median(ratios)
    report("games a second, two workers against one", f"{ratio:.2f}x", "1.8x", ratio >= 1.8)


def dask() -> None:
    from distributed import LocalCluster

    spec, deals = "mcts:simulations=600", 25
    local = seconds_for(spec, deals, jobs=2)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        cost = seconds_for(spec, deals, scheduler=cluster.scheduler_address) / local - 1
    name = f"Dask over the local pool, games of {local / deals:.1f} s"
    report(name, f"{cost:+.1%}", "at most 15%", cost <= 0.15)


def peak_after(games: int) -> float:
    """In one process, so that playing and counting are both measured."""
    ft.match("random:seed=1", "random:seed=2", deals=games // 2, jobs=1, progress=False)
    return peak_mb()


def memory() -> None:
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        few, many = pool.map(peak_after, [1000, 100_000])
    figure = f"{few:.1f} MB and {many:.1f} MB"
    report("memory for 1,000 and 100,000 games", figure, "within 2 MB", many - few < 2)


def covers_a_half(seed: int) -> bool:
    bots = [f"uct:simulations=5,seed={each}" for each in (1, 2)]
    first = ft.match(bots, deals=50, seed=seed, jobs=1, progress=False).bots[0]
    return first.low <= 0.5 <= first.high


def coverage() -> None:
    covered = sum(joblib.Parallel(-1)(joblib.delayed(covers_a_half)(SEED + n) for n in range(200)))
    name = "intervals that cover 50%, in matches of 100 games between two uct bots"
    report(name, f"{covered} of 200", "184 to 196", 184 <= covered <= 196)


def adapter_rate(seed: int) -> float:
    import pyspiel

    from fivetowers.openspiel import to_openspiel

    spiel, rollouts = to_openspiel(ft.Game(2, seed).state), pyspiel.RandomRolloutEvaluator(1, seed)
    search = pyspiel.MCTSBot(spiel.get_game(), rollouts, 0.5**0.5, 60, 256, False, seed, False)
    started = time.perf_counter()
    return search.mcts_search(spiel).explore_count / (time.perf_counter() - started)


def openspiel() -> None:
    from fivetowers.openspiel import MCTS

    uct = rate_of("uct:simulations=20000")
    compare("uct against OpenSpiel's MCTSBot on this game", uct, adapter_rate, 50)
    ours, theirs = match(["mcts:seconds=0.005", MCTS(10**6, seconds=0.05)], 80, 0.95).bots
    share = ours.seconds_per_move / theirs.seconds_per_move
    report("the time that mcts took, as a share", f"{share:.1%}", "at most 10%", share <= 0.1)


if __name__ == "__main__":
    run_parts(__doc__, {p.__name__: p for p in (workers, dask, memory, coverage, openspiel)})
