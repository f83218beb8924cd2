"""That time and memory stay within their limits, on the worst positions too. Needs Linux."""

import compileall
import contextlib
import gc
import json
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from report import report, run_parts

import fivetowers as ft

CASES = Path(__file__).parents[1] / "tests" / "cases" / "heavy.json"
HEAVY = [ft.State.from_dict(case["position"]) for case in json.loads(CASES.read_text())]
BUDGETS = {
    "random": 0,
    "greedy": 0,
    "beginner": 0,
    "casual": 0,
    "strong": 0,
    "master": 1,
    "uct:seconds=0.1": 0.1,
    "expectimax:seconds=0.1": 0.1,
    "mcts:seconds=0.1": 0.1,
}


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def report_time(name: str, seconds: float, limit: float) -> None:
    report(name, f"{seconds * 1000:.2f} ms", f"at most {limit * 1000:.0f} ms", seconds <= limit)


def status_mb(field: str) -> float:
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def peak_mb() -> float:
    return status_mb("VmHWM")


def search_once(spec: str, state: ft.State) -> tuple[float, float, float]:
    """Seconds taken, the process's peak memory, and how much of that the search added."""
    started, bot = time.perf_counter(), ft.bot(spec)  # which loads the library's modules
    before = peak_mb()
    bot.choose(state)
    return time.perf_counter() - started, peak_mb(), peak_mb() - before


def in_new_process(spec: str, state: ft.State) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(search_once, spec, state).result()


def slowest_step(state: ft.State) -> float:
    """The longest wait for the next steps, along 200 random ways through the build."""
    rng, slowest = np.random.default_rng(0), 0.0
    for _ in range(200):
        build = state.start_build()
        while steps := build.legal_steps():
            slowest = max(slowest, timed(build.legal_steps))
            build = build.apply(steps[rng.integers(len(steps))])
    return slowest


def solve_or_refuse(state: ft.State, cards_left: int | None) -> None:
    """Solve the position as it is, or as an endgame with so many cards left to draw."""
    if cards_left is not None:
        discard = state.discard + state.draw_pile[cards_left:]
        state = ft.State.from_dict({**state.to_dict(), "cycle": 2, "discard": discard})
    with contextlib.suppress(ft.Unsolvable):
        ft.solve(state)


def heavy() -> None:
    """Every figure is the worst over the positions."""
    bidding, building = ([s for s in HEAVY if s.phase == phase] for phase in ("bid", "build"))
    first = max(timed(lambda s: next(s.legal_actions()), state) for state in HEAVY)
    report_time("heavy: first legal action", first, 0.05)
    bids = max(timed(lambda s: list(s.legal_actions()), state) for state in bidding)
    report_time("heavy: legal bids", bids, 0.05)
    report_time("heavy: next steps", max(map(slowest_step, building)), 0.05)

    runs = [in_new_process("mcts:seconds=0.1", state) for state in HEAVY]
    seconds, peak, _ = map(max, zip(*runs, strict=True))
    report_time("heavy: mcts:seconds=0.1 in a new process", seconds, 0.2)
    report("heavy: that process's memory", f"{peak:.0f} MB", "under 300 MB", peak < 300)

    for spec, budget in BUDGETS.items():
        seconds = max(timed(ft.bot(spec).choose, state) for state in HEAVY)
        report_time(f"heavy: {spec}", seconds, budget + 0.2)
    seconds = max(timed(ft.analyse, state, "mcts:seconds=0.1") for state in HEAVY)
    report_time("heavy: analyse for 0.1 s", seconds, 0.3)
    seconds = max(timed(solve_or_refuse, s, left) for s in HEAVY for left in (None, 0, 5, 10))
    report_time("heavy: solve answers or refuses", seconds, 2)


def overshoot() -> None:
    bot, times = ft.bot("mcts:seconds=0.1"), []
    for players in (2, 3, 4, 5):
        game = ft.Game(players, seed=players)
        while game.state.phase != "over":
            times.append(timed(lambda g: g.play(bot.choose(g.state)), game))
    late = max(0.0, float(np.percentile(times, 99)) - 0.1)
    report_time(f"time over a budget of 0.1 s, 99th percentile of {len(times)} moves", late, 0.01)


def ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    delays = []
    for spec in ("uct", "mcts", "mcts:threads=2", "expectimax"):
        for state in (ft.Game(5, seed=1).state, *HEAVY):
            threading.Timer(0.25, os.kill, (os.getpid(), signal.SIGINT)).start()
            due = time.perf_counter() + 0.25
            with contextlib.suppress(KeyboardInterrupt):
                ft.analyse(state, ft.bot(spec, seconds=60))
            delays.append(time.perf_counter() - due)
    report_time(f"Ctrl-C, the slowest of {len(delays)}", max(delays), 0.2)


def memory() -> None:
    for name in ("uct", "mcts"):
        added = in_new_process(f"{name}:seconds=60", ft.Game(2, seed=1).state)[2]
        report(f"memory added by {name}:seconds=60", f"{added:.0f} MB", "256 MB", added <= 256)


def growth(work: Callable[[int], object], count: int) -> float:
    """In MB, over `count` calls that follow a fifth as many to warm up."""
    sizes = []
    for calls in (count // 5, count):
        for number in range(calls):
            work(number)
        gc.collect()
        sizes.append(status_mb("VmRSS"))
    return sizes[1] - sizes[0]


def leaks() -> None:
    def search(number: int) -> None:
        spec = ("uct", "mcts", "expectimax", "mcts:threads=2")[number % 4]
        ft.analyse(ft.Game(2 + number // 4 % 4, number).state, ft.bot(spec, simulations=8))

    def table(number: int) -> None:
        ft.play(["human", "master"], seed=number, coach=True, autosave=None).close()

    for name, work, count in (("searches by new bots", search, 10_000), ("tables", table, 100)):
        added = growth(work, count)
        report(f"memory added by {count:,} {name}", f"{added:.1f} MB", "under 5 MB", added < 5)


def importing() -> None:
    compileall.compile_dir(Path(ft.__file__).parent, quiet=1)  # as pip does when it installs
    code = "import time; t = time.perf_counter(); import fivetowers; print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    report_time("import fivetowers, the median of 9", statistics.median(runs), 0.3)


if __name__ == "__main__":
    parts = [heavy, overshoot, ctrl_c, memory, leaks, importing]
    run_parts(__doc__, {part.__name__.replace("_", "-"): part for part in parts})
