"""The cost of tournaments and sweeps, and the speed of the environments. Needs every extra."""

import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from report import report, run_parts
from speed import Rate, compare
from strength import SEED

import fivetowers as ft

ENTRANTS, DEALS, STEPS = 30, 20, 3000
TRIVIAL = """import fivetowers as ft
class Trivial:
    def choose(self, state):
        return next(state.legal_actions()) if state.phase == "build" else {bid}
"""
BIDS = {"passing": "ft.Bid(0)", "bidding": "list(state.legal_actions())[:3][-1]"}
BROKEN = [
    "class Bot(:",
    "import not_installed",
    TRIVIAL.format(bid="ft.Bid(99)"),
    TRIVIAL.format(bid="__import__('time').sleep(1000)"),
    TRIVIAL.format(bid="__import__('os')._exit(1)"),
]


def seconds_of(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def bare_games(kind: type, games: int) -> None:
    for seed in range(games):
        game, bots = ft.Game(2, seed), [kind(), kind()]
        while (seat := game.state.to_move) is not None:
            game.play(bots[seat].choose(game.state))


def command(folder: str, *flags: str) -> None:
    words = [sys.executable, "-m", "fivetowers", "tournament", "in", f"--deals={DEALS}", *flags]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)


def hand_in(folder: str, programs: list[str]) -> None:
    Path(folder, "in").mkdir()
    for number, program in enumerate(programs):
        Path(folder, "in", f"student {number}.py").write_text(program)


def over_bare_games(program: str) -> tuple[float, float]:
    """On one worker, with the games written to disk and the ratings fitted."""
    exec(program, names := {"__name__": "trivial"})
    with tempfile.TemporaryDirectory() as folder:
        hand_in(folder, [program] * ENTRANTS)
        options = {"deals": DEALS, "jobs": 1, "out": f"{folder}/called", "progress": False}
        called = seconds_of(ft.tournament, [names["Trivial"]] * ENTRANTS, **options)
        bare = seconds_of(bare_games, names["Trivial"], 2 * DEALS * math.comb(ENTRANTS, 2))
        typed = seconds_of(command, folder, "--jobs=1", "--out=typed", "--html=board.html")
    return called / bare, typed / bare


def overhead() -> None:
    for name, bid in BIDS.items():
        runs = [over_bare_games(TRIVIAL.format(bid=bid)) for _ in range(3)]
        for way, ratios in zip(
            ["ft.tournament", "the command"], zip(*runs, strict=True), strict=True
        ):
            least, ratio, most = sorted(ratios)
            figure = f"{ratio:.2f}x ({least:.2f} to {most:.2f} in 3 runs)"
            report(f"{way}, {name} bots, over the bare games", figure, "under 2x", ratio < 2)


def broken() -> None:
    with tempfile.TemporaryDirectory() as folder:
        hand_in(folder, [TRIVIAL.format(bid=BIDS["bidding"])] * (ENTRANTS - len(BROKEN)) + BROKEN)
        first, again = (seconds_of(command, folder, "--move-limit=1", "--out=out") for _ in "12")
    report("30 hand-ins, 5 of them broken", f"{first:.0f} s, and {again:.0f} s when run again")


def workers() -> None:
    def taken(jobs: int) -> float:
        grid = {"simulations": [10, 20, 50, 100, 200, 500]}
        return seconds_of(ft.sweep, "mcts", grid, deals=20, seed=SEED, jobs=jobs, progress=False)

    ratio = statistics.median(taken(1) / taken(2) for _ in range(3))
    report("a sweep of 6 settings, two workers against one", f"{ratio:.2f}x", "1.8x", ratio >= 1.8)


def aec_rate(table: Any) -> Rate:
    def rate(seed: int) -> float:
        rng, started = random.Random(seed), time.perf_counter()
        table.reset(seed=seed)
        for _ in range(STEPS):
            observation, _, ended, _, _ = table.last()
            if ended:
                table.reset()
                observation = table.last()[0]
            table.step(rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))
        return STEPS / (time.perf_counter() - started)

    return rate


def pettingzoo() -> None:
    """Its `connect_four` needs pygame."""
    from pettingzoo.classic.connect_four.connect_four import env as connect_four

    from fivetowers.pettingzoo import env

    compare("steps against PettingZoo's connect_four", aec_rate(env()), aec_rate(connect_four()), 1)


def rl_rate(game: str) -> Rate:
    from open_spiel.python import rl_environment

    def rate(seed: int) -> float:
        table, rng = rl_environment.Environment(game), random.Random(seed)
        table.seed(seed)
        started, step = time.perf_counter(), table.reset()
        for _ in range(STEPS):
            seen = (table.reset() if step.last() else step).observations
            step = table.step([rng.choice(seen["legal_actions"][seen["current_player"]])])
        return STEPS / (time.perf_counter() - started)

    return rate


def openspiel() -> None:
    import fivetowers.openspiel  # noqa: F401

    name = "steps in rl_environment against OpenSpiel's connect_four"
    compare(name, rl_rate("five_towers"), rl_rate("connect_four"), 0.1)


if __name__ == "__main__":
    run_parts(__doc__, {p.__name__: p for p in (overhead, broken, workers, pettingzoo, openspiel)})
