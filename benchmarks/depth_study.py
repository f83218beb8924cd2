"""What does deeper search buy in 5 Towers? Sweeps on the suite, as tables and one picture.

The full study takes about half an hour on two cores, and the same command resumes it. The quick one
takes a minute, and shows the method but not the answer. Run nothing else meanwhile.
"""

import itertools
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd
from study.lab import COLOURS, Estimate, Lab, draw, label_times, new_figure, run_study, table

import fivetowers as ft

PLAYERS = (2, 3, 4)
BUDGETS = (3, 30, 300)  # milliseconds
DEPTHS = (1, 2, 3, 5)  # rounds
DEPTHS_BUDGET = 100  # milliseconds, at every depth
UCT_GAMES = 20  # it loses so much that these few show it
# What switches each off, and the players with whom it has most to show.
TECHNIQUES = {
    "Priors": ({"prior_samples": 0}, 2),
    "Common random numbers": ({"shared_deals": False}, 2),
    "Deepening": ({"deepening": math.inf}, 2),
    "Softmax rivals": ({"temperature": 0}, 4),
}
TECHNIQUES_BUDGET, TECHNIQUES_SEEDS = 30, 4

POINTS = (0, 2, 4, 6, 8, 20, 50, 200)  # the picture's ticks

Losses = Sequence[ft.SuiteLoss]
Measure = Callable[[Lab, str, int], Losses]


def losses(lab: Lab, bot: str, grid: Any, players: int, **more: Any) -> Losses:
    """What is already in the folder is not measured again."""
    options = {"suite": True, "jobs": lab.jobs, "scheduler": lab.scheduler} | more
    if lab.quick or bot == "uct":
        options["suite_games"] = 10 if lab.quick else UCT_GAMES
    progress = sys.stderr.isatty()
    return ft.sweep(bot, grid, players=players, out=lab.folder, progress=progress, **options).losses


def budgets(lab: Lab) -> list[int]:
    return [ms for ms in BUDGETS if ms <= lab.longest_ms]


def seconds(lab: Lab, milliseconds: float) -> float:
    return milliseconds / (100_000 if lab.quick else 1000)


def points(loss: ft.SuiteLoss) -> Estimate:
    return Estimate(loss.points, loss.high - loss.points)


def by_depth(lab: Lab, bot: str, players: int) -> Losses:
    """`uct` values its leaves by random games to the end, so only its tree has a depth."""
    return losses(lab, bot, {"rounds": DEPTHS, "seconds": [seconds(lab, DEPTHS_BUDGET)]}, players)


def by_time(lab: Lab, bot: str, players: int) -> Losses:
    """`expectimax` needs a depth. It gets the one that does best on the part for tuning."""
    grid: list[dict[str, float]] = [{"seconds": seconds(lab, ms)} for ms in budgets(lab)]
    for setting in grid if bot == "expectimax" else ():
        tried = losses(lab, bot, [setting | {"rounds": n} for n in (2, 3)], players, suite="tune")
        setting["rounds"] = 2 if tried[0].points <= tried[1].points else 3
    return losses(lab, bot, grid, players)


def changes(found: Losses) -> list[Estimate]:
    """From each setting to the next, position by position."""
    return [points(later - earlier) for earlier, later in itertools.pairwise(found)]


def tabled(lab: Lab, measure: Measure, heads: Sequence[str]) -> Iterator[str]:
    rows = []
    for players, bot in itertools.product(PLAYERS, lab.bots):
        first, *later = found = measure(lab, bot, players)
        cells = [
            f"{b.points:.1f} ({step:.1f})" for b, step in zip(later, changes(found), strict=True)
        ]
        whole = f"{points(found[-1] - first):.1f}"
        start = f"{points(first):.1f}".lstrip("+")
        rows.append([players, f"`{bot}`", start, *cells, whole, f"{found[-1].mean_rounds:.1f}"])
    yield table(["Players", "Bot", *heads, "First to last", "Mean depth of the last"], rows)


def depth(lab: Lab) -> Iterator[str]:
    """Points lost in a game at each depth, and the change from the depth before"""
    return tabled(lab, by_depth, [f"{rounds} round{'s' * (rounds > 1)}" for rounds in DEPTHS])


def time(lab: Lab) -> Iterator[str]:
    """Points lost in a game at each time a move, and the change from the time before"""
    return tabled(lab, by_time, [f"{ms} ms" for ms in budgets(lab)])


def picture(lab: Lab) -> Iterator[str]:
    """Both as a picture, whose bars are the intervals of the changes"""
    figure, panels = new_figure(5.6, 7.6, 2, rows=len(PLAYERS))  # narrow, for a phone
    figure.suptitle("Points lost in a game, against depth and against time")
    for axes, (players, measure) in zip(
        panels, itertools.product(PLAYERS, (by_depth, by_time)), strict=True
    ):
        xs = DEPTHS if measure is by_depth else budgets(lab)
        for bot in lab.bots:
            found = measure(lab, bot, players)
            bars = [0, *(step.half_width for step in changes(found))]
            line = [Estimate(loss.points, bar) for loss, bar in zip(found, bars, strict=True)]
            draw(axes, xs, line, bot, COLOURS.get(bot, COLOURS["other"]))
        axes.set_yscale("symlog", linthresh=8, linscale=2.5)
        axes.set_yticks(POINTS, map(str, POINTS))
        axes.set(ylim=(0, POINTS[-1]), title=f"{players} players")
        if measure is by_depth:
            axes.set(xticks=DEPTHS, xlabel=f"depth in rounds, at {DEPTHS_BUDGET} ms")
        else:
            label_times(axes, xs)
    figure.supylabel("points (the scale is logarithmic above 8)", fontsize="medium")
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        title="A bar is the 95% interval of the change from the point before.",
    )
    yield lab.save(figure, "depth")


def threads(lab: Lab) -> Iterator[str]:
    """What two threads at 30 ms lose more than one with 1.85 times as long"""
    grid = [{"seconds": seconds(lab, 30), "threads": 2}, {"seconds": seconds(lab, 55.5)}]
    for players in (2, 4):
        two, one = losses(lab, "mcts", grid, players, jobs=1, scheduler=None)
        yield f"With {players} players, {points(two - one):.1f} points."


def by_game(lab: Lab, setting: dict[str, Any], players: int) -> pd.Series:
    """The mean of several seeds, which takes out much of the search's own noise."""
    timed = setting | {"seconds": seconds(lab, TECHNIQUES_BUDGET)}
    found = losses(lab, "mcts", [timed | {"seed": n} for n in range(TECHNIQUES_SEEDS)], players)
    rows = pd.concat(loss.to_frame() for loss in found)
    return (rows.weight * rows.points_lost).groupby(rows.game).sum() / (players * len(found))


def techniques(lab: Lab) -> Iterator[str]:
    """What each technique of `mcts` saves, at equal time"""
    rows = []
    for name, (switch, players) in TECHNIQUES.items():
        saved = Estimate.of_mean(by_game(lab, switch, players) - by_game(lab, {}, players))
        [(option, value)] = switch.items()
        rows.append([name, f"`{option}={value}`".lower(), players, f"{saved:.1f}"])
    yield table(["Technique", "Switched off by", "Players", "Points saved"], rows)


if __name__ == "__main__":
    run_study(__doc__, [depth, time, picture, threads, techniques], timed_bot=True)
