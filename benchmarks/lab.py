"""The cost of tournaments and sweeps, and the speed of the environments. Needs every extra.

`round_robin` and `built_in` compare with another release. Give `--peer` its Python, or a checkout
that was built in place. For a quick look, `--scale 0.1 --runs 1` plays a tenth of the deals, once.
"""

import argparse
import contextlib
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from report import report, run_parts
from speed import Rate, compare
from strength import SEED

import fivetowers as ft

OPTIONS = argparse.Namespace(peer=None, scale=1.0, runs=3)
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


def words_for(peer: Path | None) -> tuple[list[str], dict[str, str]]:
    """How to run the `fivetowers` command of the peer, or our own, and in which environment."""
    python, environment = sys.executable, dict(os.environ)
    if peer and peer.is_dir():
        environment["PYTHONPATH"] = str(peer / "search" if (peer / "search").is_dir() else peer)
    elif peer:
        python = str(peer)
        environment.pop("PYTHONPATH", None)
    return [python, "-m", "fivetowers"], environment


def deals(usual: int) -> str:
    return f"--deals={max(round(usual * OPTIONS.scale), 1)}"


def command(folder: str, *arguments: str, peer: Path | None = None) -> None:
    words, environment = words_for(peer)
    subprocess.run(
        [*words, *arguments], cwd=folder, env=environment, check=True, capture_output=True
    )


def hand_in(folder: str, programs: list[str]) -> None:
    Path(folder, "in").mkdir()
    for number, program in enumerate(programs):
        Path(folder, "in", f"student {number}.py").write_text(program)


def over_bare_games(program: str) -> float:
    """On one worker, with the games written to disk and the ratings fitted."""
    exec(program, names := {"__name__": "trivial"})
    with tempfile.TemporaryDirectory() as folder:
        options = {"deals": DEALS, "jobs": 1, "out": folder, "progress": False}
        called = seconds_of(ft.tournament, [names["Trivial"]] * ENTRANTS, **options)
    return called / seconds_of(bare_games, names["Trivial"], 2 * DEALS * math.comb(ENTRANTS, 2))


def in_runs(ratios: list[float]) -> tuple[float, str]:
    ratio = statistics.median(ratios)
    return ratio, f"{ratio:.2f}x ({min(ratios):.2f} to {max(ratios):.2f} in {len(ratios)} runs)"


def overhead() -> None:
    for name, bid in BIDS.items():
        runs = [over_bare_games(TRIVIAL.format(bid=bid)) for _ in range(OPTIONS.runs)]
        ratio, figure = in_runs(runs)
        report(f"ft.tournament, {name} bots, over the bare games", figure, "under 2x", ratio < 2)


def over_peer(name: str, most: float, folder: str, *arguments: str) -> None:
    """The two take turns, so that a busy spell of the machine slows both."""
    if OPTIONS.peer is None:
        report(name, "not measured, as there is no --peer")
        return
    ratio, figure = in_runs(
        [
            seconds_of(command, folder, *arguments)
            / seconds_of(command, folder, *arguments, peer=OPTIONS.peer.absolute())
            for _ in range(OPTIONS.runs)
        ]
    )
    report(f"{name}, time over the peer's", figure, f"at most {most}x", ratio <= most)


def round_robin() -> None:
    for name, bid in BIDS.items():
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "loads")
            noting = f"open({str(log)!r}, 'a').write(__file__ + '\\n')\n"
            hand_in(folder, [TRIVIAL.format(bid=bid) + noting] * ENTRANTS)
            arguments = "tournament", "in", deals(DEALS), "--seed=0", "--jobs=2"
            command(folder, *arguments, "--deals=2")
            loads = max(Counter(Path(line).name for line in log.read_text().splitlines()).values())
            report("the most loads of a hand-in, on 2 workers", str(loads), "at most 2", loads <= 2)
            over_peer(f"a round robin of {ENTRANTS} {name} hand-ins", 3, folder, *arguments)


def built_in() -> None:
    """`random` is the same in every release, and so quick that only the arena's own cost shows."""
    with tempfile.TemporaryDirectory() as folder:
        for usual, jobs in [(10, 2), (2000, 1), (2000, 2)]:
            arguments = "match", "random:seed=1", "random:seed=2", deals(usual), f"--jobs={jobs}"
            over_peer(f"a match of built-in bots, {' '.join(arguments[3:])}", 1, folder, *arguments)


def gauntlet_of(entrants: int) -> tuple[float, float]:
    """Its seconds, and the most megabytes that its processes held. Shared pages count once."""
    with tempfile.TemporaryDirectory() as folder:
        hand_in(folder, [TRIVIAL.format(bid=BIDS["bidding"])] * entrants)
        words, environment = words_for(None)
        words += ["tournament", "in", "--against", "level1", "greedy", deals(5), "--seed=0"]
        words += ["--out=out", "--html=board.html", "--csv=marks.csv"]
        quiet = {"stdout": subprocess.DEVNULL}
        started, peak = time.perf_counter(), 0
        run = psutil.Popen(words, cwd=folder, env=environment, **quiet)
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):  # one of them has just ended
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            time.sleep(0.2)
        if run.returncode:
            raise subprocess.CalledProcessError(run.returncode, words)
        return time.perf_counter() - started, peak / 2**20


def gauntlet() -> None:
    """Needs Linux."""
    (few, _), (many, megabytes) = gauntlet_of(ENTRANTS), gauntlet_of(10 * ENTRANTS)
    figure = f"{many / few:.1f}x ({many:.0f} s and {few:.0f} s)"
    report("a gauntlet of 300 hand-ins, over one of 30", figure, "at most 12x", many / few <= 12)
    report("its memory, in all", f"{megabytes:.0f} MB", "under 2 GB", megabytes < 2000)


def broken() -> None:
    with tempfile.TemporaryDirectory() as folder:
        hand_in(folder, [TRIVIAL.format(bid=BIDS["bidding"])] * (ENTRANTS - len(BROKEN)) + BROKEN)
        arguments = "tournament", "in", deals(DEALS), "--move-limit=1", "--out=out"
        first, again = (seconds_of(command, folder, *arguments) for _ in range(2))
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
    flags = argparse.ArgumentParser(add_help=False)
    for flag, kind in {"--peer": Path, "--scale": float, "--runs": int}.items():
        flags.add_argument(flag, type=kind)
    sys.argv[1:] = flags.parse_known_args(namespace=OPTIONS)[1]
    parts = (round_robin, gauntlet, built_in, overhead, broken, workers, pettingzoo, openspiel)
    run_parts(__doc__, {part.__name__: part for part in parts})
