"""What does deeper search buy in 5 Towers? Sweeps on the suite, as tables and plots.

The full study takes several core-hours, and the same command resumes it. The quick one takes
a few minutes, and shows the method but not the answer. Run nothing else meanwhile.
"""

import sys
from collections.abc import Iterator
from typing import Any

from study.lab import COLOURS, Estimate, Lab, draw, label_times, new_figure, run_study, table

import fivetowers as ft

# By milliseconds: the depths of expectimax that are tried, on the part of the suite for tuning.
DEPTHS = {3: (1, 2), 30: (2, 3, 4), 300: (2, 3, 4, 6)}
BUDGETS = (*DEPTHS, 3000)  # the last is too slow to tune, and takes the depth of the one before
GAMES = {(3000, 2): 36, (3000, 4): 12}  # by milliseconds and players, where not the whole suite
# The option that switches it off, and the players and simulations at which it has most to show.
TECHNIQUES = {
    "Priors": ({"prior_samples": 0}, 2, 50),
    "Common random numbers": ({"shared_deals": False}, 2, 200),
    "Deepening": ({"deepening": float("inf")}, 2, 1000),
    "Softmax rivals": ({"temperature": 0}, 4, 100),
}


def losses(lab: Lab, bot: str, grid: Any, players: int, **more: Any) -> tuple[ft.SuiteLoss, ...]:
    """What is already in the folder is not measured again."""
    options = {"suite": True, "jobs": lab.jobs, "scheduler": lab.scheduler} | more
    if lab.quick:
        options["suite_games"] = 10
    progress = sys.stderr.isatty()
    return ft.sweep(bot, grid, players=players, out=lab.folder, progress=progress, **options).losses


def points(loss: ft.SuiteLoss) -> Estimate:
    return Estimate(loss.points, loss.high - loss.points)


def best_depth(lab: Lab, ms: int, players: int) -> int:
    ms = min(ms, max(DEPTHS))
    grid = {"rounds": DEPTHS[ms], "seconds": [ms / 1000]}
    tried = losses(lab, "expectimax", grid, players, suite="tune")
    return min(zip((loss.points for loss in tried), DEPTHS[ms], strict=True))[1]


def by_budget(lab: Lab, players: int) -> Iterator[tuple[int, Estimate, Estimate, Estimate, int]]:
    """A budget, its loss, its change from the last, what expectimax loses more, and its rounds."""
    last_bot, last_setting, level = "expectimax", {"rounds": 1}, Estimate(0, 0)
    for ms in (ms for ms in BUDGETS if ms <= lab.longest_ms):
        setting, rounds = {"seconds": ms / 1000}, best_depth(lab, ms, players)
        games = GAMES.get((ms, players))
        bots = (
            (lab.bot, setting),
            (last_bot, last_setting),
            ("expectimax", {"rounds": rounds} | setting),
        )
        own, last, rival = (losses(lab, b, [s], players, suite_games=games)[0] for b, s in bots)
        # A loss on fewer games is placed by how it differs there from the one before.
        level = level.minus(points(last - own)) if games else points(own)
        yield ms, level, points(own - last), points(rival - own), rounds
        last_bot, last_setting = lab.bot, setting


def time(lab: Lab) -> Iterator[str]:
    """Loss against time a move"""
    figure, panels = new_figure(9, 3.6, columns=2)
    figure.suptitle("Points lost in a game, against time a move")
    for players, axes in zip((2, 4), panels, strict=True):
        alone = points(*losses(lab, "expectimax", {"rounds": [1]}, players))
        found = list(by_budget(lab, players))
        budgets, levels, _, gaps, _ = zip(*found, strict=True)
        rival = [
            Estimate(x.value + gap.value, x.half_width) for x, gap in zip(levels, gaps, strict=True)
        ]
        draw(axes, budgets, levels, lab.bot, COLOURS["mcts"])
        axes.plot(
            budgets,
            [x.value for x in rival],
            "o-",
            ms=4,
            c=COLOURS["expectimax"],
            label="expectimax",
        )
        axes.axhline(alone.value, color="grey", linestyle=":", label="the evaluator alone")
        axes.set(title=f"{players} players", ylabel="points, with the 95% interval")
        label_times(axes, budgets)
        head = [f"`{lab.bot}` loses", "Change from the row above", "`expectimax` loses more"]
        rows = [
            [f"{ms} ms", *(f"{x:.1f}" for x in figures), depth] for ms, *figures, depth in found
        ]
        first = ["The evaluator alone", f"{alone:.1f}", "", "", ""]
        yield table([f"{players} players", *head, "Its rounds"], [first, *rows])
    panels[0].legend()
    yield lab.save(figure, "time")


def threads(lab: Lab) -> Iterator[str]:
    """What two threads at 30 ms lose more than one with 1.7 times as long"""
    grid = [{"seconds": 0.03, "threads": 2}, {"seconds": 0.051}]
    for players in (2, 4):
        two, one = losses(lab, "mcts", grid, players, jobs=1, scheduler=None)
        yield f"With {players} players, {points(two - one):.1f} points."


def depth(lab: Lab) -> Iterator[str]:
    """What expectimax loses more than with one round, with two players"""
    counts, rows = (2, 8) if lab.quick else (8, 32, 128), []
    [alone] = losses(lab, "expectimax", {"rounds": [1]}, 2)
    for rounds in (2, 3, 4, 5):
        deeper = losses(lab, "expectimax", {"rounds": [rounds], "samples": counts}, 2)
        rows.append([rounds, *(f"{points(loss - alone):.1f}" for loss in deeper)])
    yield table(["Rounds", *(f"{samples} samples" for samples in counts)], rows)


def techniques(lab: Lab) -> Iterator[str]:
    """What each technique adds"""
    rows = []
    for name, (switch, players, simulations) in TECHNIQUES.items():
        full, without = losses(lab, f"mcts:simulations={simulations}", [{}, switch], players)
        rows.append([name, simulations, players, f"{points(without - full):.1f}"])
    yield table(["Technique", "Simulations", "Players", "Points saved"], rows)


if __name__ == "__main__":
    run_study(__doc__, [time, threads, depth, techniques], timed_bot=True)
