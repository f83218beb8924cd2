"""Matches between bots, on all cores. An interrupted run resumes from `benchmarks/results/`.

Delete that folder after changing the code.
"""

import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from report import report, run_parts

import fivetowers as ft

POWERS = ft.State(2).powers
RESULTS = Path(__file__).parent / "results"
SEED = 2028  # of the deals that figures are given for; nothing is trained or tuned on them


def match(
    bots: Sequence[Any],
    games: int,
    at_least: float | None = None,
    players: int = 2,
    powers: Sequence[str] = POWERS,
    **options: Any,
) -> ft.MatchResult:
    """Play the first bot against the second in every other seat, and report on the first.

    With `luck=True`, the target is for its luck-adjusted wins.
    """
    mix = "all powers" if len(powers) == len(POWERS) else " and ".join(powers) or "no powers"
    name = f"{bots[0]} against {bots[1]}, {players} players, {mix}"
    RESULTS.mkdir(exist_ok=True)
    result = ft.match(
        bots,
        deals=math.ceil(games / players),
        players=players,
        powers=powers,
        seed=SEED,
        out=RESULTS / (re.sub(r"[^\w.=]+", "-", f"{name} {SEED}") + ".jsonl"),
        progress=sys.stderr.isatty(),
        **options,
    )
    target = f"at least {at_least:.1%}" if at_least else ""
    share = (result.bots[0].adjusted or result.bots[0]).win_share
    report(name, f"\n{result!r}\n", target, share >= (at_least or 0))
    return result


def basics() -> None:
    match(["greedy", "random"], 400, 0.95)
    match(["mcts:seconds=0.1", "greedy"], 400, 0.65)


def textbook() -> None:
    match(["mcts:seconds=0.01", "uct:seconds=0.1"], 160, 0.95)


def variants() -> None:
    settings = [(players, mix) for players in (2, 3, 4, 5) for mix in ((), POWERS)]
    for players, powers in settings + [(2, (power,)) for power in POWERS]:
        match(["mcts:seconds=0.01", "greedy"], 100, 1.7 / players, players, powers)


class Relay:
    """The shipped network, as a model of a user's own."""

    def __init__(self) -> None:
        self.evaluate_many = ft.evaluator().evaluate_many


def users_model() -> None:
    """It should play as well as the same network built in."""
    for spec, games in (("expectimax:rounds=1", 600), ("mcts:simulations=16", 200)):
        for players, at_least in ((2, 0.47), (4, 0.235)):
            match([ft.bot(spec, evaluator=Relay()), spec], games, at_least, players, luck=True)


if __name__ == "__main__":
    parts = [basics, textbook, variants, users_model]
    run_parts(__doc__, {part.__name__: part for part in parts})
