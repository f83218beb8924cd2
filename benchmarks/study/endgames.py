"""Endgames that the solver has proved."""

import contextlib
import json
from pathlib import Path
from typing import Any

import fivetowers as ft

from .lab import ALONE, COLOURS, SEED, Estimate, Lab, draw, label_times, new_figure, table

SUITE = Path(__file__).with_name("endgames.jsonl")
SIZE = 120
MILLISECONDS = (0.3, 1, 3, 10, 30, 100)


def make_suite() -> None:
    """Bids two or three rounds from the end of close games, where the choice can change who wins.

    To make it anew, delete the file.
    """
    lines: list[str] = []
    for number in range(100_000):
        game, bot = ft.Game(2, SEED + number), ft.bot(ALONE)
        most = 7 if len(lines) % 2 else 5  # cards to draw: with more, few can be solved
        while game.state.cycle == 1 or len(game.state.draw_pile) > most or game.state.bids:
            game.play(bot.choose(game.state))
            if game.state.phase == "over":
                break
        else:
            if not 0.1 < bot.analyse(game.state).moves[0].win < 0.9:
                continue
            with contextlib.suppress(ft.Unsolvable):
                moves = ft.solve(game.state, seconds=0.3).moves
                if moves[0].win - moves[-1].win > 0.05:
                    bids = {str(m.action): [round(m.win, 6), round(m.margin, 4)] for m in moves}
                    lines.append(json.dumps({"position": game.state.to_dict(), "bids": bids}))
        if len(lines) == SIZE:
            break
    SUITE.write_text("\n".join(lines) + "\n")


def bots(ms: float) -> dict[str, Any]:
    options = {"seconds": ms / 1000}
    return {
        "mcts": ft.bot("mcts", **options),
        "expectimax": ft.bot("expectimax", rounds=3, **options),
        "uct": ft.bot("uct", **options),
        "mcts without the solver": ft.bot("mcts", solver=False, **options),
    }


def win_lost(bot: Any, suite: list[dict[str, Any]]) -> Estimate:
    """In percentage points, with best play after the bid."""
    losses = []
    for case in suite:
        chosen = str(bot.choose(ft.State.from_dict(case["position"])))
        losses.append(100 * (max(case["bids"].values())[0] - case["bids"][chosen][0]))
    return Estimate.of_mean(losses)


def endgames(lab: Lab) -> list[str]:
    """Error against the exact solver"""
    if not SUITE.exists():
        make_suite()
    suite = [json.loads(line) for line in SUITE.read_text().splitlines()]
    budgets = MILLISECONDS[:3] if lab.quick else MILLISECONDS
    losses = [{name: win_lost(bot, suite) for name, bot in bots(ms).items()} for ms in budgets]

    figure, [axes] = new_figure(6.5, 3.6)
    figure.suptitle(f"Chance to win lost by the bid, in {len(suite)} solved endgames")
    for name, colour in zip(losses[0], COLOURS.values(), strict=True):
        draw(axes, budgets, [each[name] for each in losses], name, colour)
    label_times(axes, budgets)
    axes.set(ylabel="percentage points", ylim=(0, None))
    axes.legend()
    rows = [
        [f"{ms:g} ms", *(f"{loss:.1f}".lstrip("+") for loss in each.values())]
        for ms, each in zip(budgets, losses, strict=True)
    ]
    alone = ", and ".join(
        f"`{name}` {win_lost(ft.bot(name), suite):.1f}".replace("+", "")
        for name in (ALONE, "greedy")
    )
    texts = [table(["Budget", *losses[0]], rows), f"With no look past the round, {alone}."]
    return [lab.save(figure, "endgames"), *texts]
