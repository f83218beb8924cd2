"""What Python's stable ABI would cost: the package is built both ways, and the builds take turns.

Run it with each Python of interest. It needs only that Python, pip and a C compiler.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from report import report

CHECKOUT = Path(__file__).parents[1]
TURNS = 100
TASKS = {
    "uct": "ft.analyse(state, 'uct:simulations=3000,seed=1')",
    "mcts": "ft.analyse(state, 'mcts:simulations=100,seed=1')",
    "State.apply": "for _ in range(10_000): state.apply(action)",
    "Random games in Python": "for seed in range(5): playout(state, np.random.default_rng(seed))",
    "Game.play": "for seed in range(10): play(ft.Game(2, seed))",
}
TIMER = """
import sys, timeit, fivetowers as ft, numpy as np
state = ft.Game(2, 1).state
action = next(state.legal_actions())
def playout(state, rng):
    while state.phase != "over":
        state = state.apply(state.random_action(rng))
def play(game):
    while game.state.phase != "over":
        game.play(next(game.state.legal_actions()))
for task in sys.stdin:
    print(timeit.timeit(task, number=1, globals=globals()), flush=True)
"""


def timer(folder: Path, flags: str) -> subprocess.Popen[str]:
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder / "clone"], check=True)
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    install = [python, "-m", "pip", "install", "--quiet", "--no-compile", folder / "clone"]
    subprocess.run(install, env=os.environ | {"CPPFLAGS": flags}, check=True)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([python, "-c", TIMER], text=True, bufsize=1, **pipes)


def seconds(process: subprocess.Popen[str], task: str) -> float:
    print(task, file=process.stdin)
    return float(process.stdout.readline())


if __name__ == "__main__":
    limited = f"-DPy_LIMITED_API={sys.hexversion & 0xFFFF0000:#x}"
    with (
        tempfile.TemporaryDirectory() as scratch,
        timer(Path(scratch, "stable"), limited) as stable,
        timer(Path(scratch, "usual"), "") as usual,
    ):
        for name, task in TASKS.items():
            ratios = [seconds(stable, task) / seconds(usual, task) for _ in range(TURNS)]
            report(name, f"{statistics.median(ratios):.2f}x the time")
