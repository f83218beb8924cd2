"""Loss against time a move"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

import fivetowers as ft

from .lab import ALONE, COLOURS, Estimate, Lab, draw, label_times, new_figure, points, table

# By milliseconds: the depths of expectimax that are tried, on the part of the suite for tuning.
DEPTHS = {3: (1, 2), 30: (2, 3, 4), 300: (2, 3, 4, 6)}
BUDGETS = (*DEPTHS, 3000)  # the last is too slow to tune, and takes the depth of the one before
# By milliseconds and players: the longest budget is given only the suite's first games.
GAMES = {(3000, 2): 36, (3000, 4): 12}
THREADS_MS, THREADS_WORTH = 30, 1.7

ByGame = NDArray[np.float64]


def expectimax(rounds: int, ms: int) -> str:
    return f"expectimax:rounds={rounds},seconds={ms / 1000:g}"


def best_expectimax(lab: Lab, ms: int, players: int) -> str:
    tuned_ms = min(ms, max(DEPTHS))
    depths = DEPTHS[tuned_ms]
    losses = lab.losses([expectimax(rounds, tuned_ms) for rounds in depths], players, "tune")
    return expectimax(depths[np.argmin([loss.points for loss in losses])], ms)


def by_game(loss: ft.SuiteLoss, players: int) -> ByGame:
    frame = loss.to_frame()
    return np.bincount(frame.game, frame.weight * frame.points_lost / players)


def less(one: ByGame, other: ByGame) -> Estimate:
    """On the games that both have."""
    return Estimate.of_mean([ours - theirs for ours, theirs in zip(one, other, strict=False)])


class Curves:
    """Both searches at each budget, for one number of players."""

    def __init__(self, lab: Lab, players: int) -> None:
        self.players, self.budgets = players, [ms for ms in BUDGETS if ms <= lab.longest_ms]
        self.rivals = [best_expectimax(lab, ms, players) for ms in self.budgets]
        self.alone = by_game(*lab.losses([ALONE], players), players)
        self.mcts, self.expectimax = [], []
        for ms, rival in zip(self.budgets, self.rivals, strict=True):
            specs = [f"mcts:seconds={ms / 1000:g}", rival]
            ours, theirs = lab.losses(specs, players, games=GAMES.get((ms, players)))
            self.mcts.append(by_game(ours, players))
            self.expectimax.append(by_game(theirs, players))

    def level(self, loss: ByGame) -> Estimate:
        """A loss on fewer games is placed by how it differs there from the last one on all."""
        if len(loss) == len(self.alone):
            return Estimate.of_mean(loss)
        whole = [each for each in self.mcts if len(each) == len(self.alone)][-1]
        return Estimate.of_mean(whole).minus(less(whole, loss))

    def table(self) -> str:
        steps = [less(later, earlier) for earlier, later in pairwise([self.alone, *self.mcts])]
        rows = [["The evaluator alone", f"{self.level(self.alone):.2f}", "", "", ""]]
        for ms, ours, step, spec, theirs in zip(
            self.budgets, self.mcts, steps, self.rivals, self.expectimax, strict=True
        ):
            figures = (f"{each:.2f}" for each in (self.level(ours), step, less(theirs, ours)))
            rows.append([f"{ms} ms", *figures, ft.bot(spec).options["rounds"]])
        head = [
            "`mcts` loses",
            "Change from the row above",
            "`expectimax` loses more",
            "Its rounds",
        ]
        return table([f"{self.players} players", *head], rows)


def threads(lab: Lab) -> str:
    seconds, rows = THREADS_MS / 1000, []
    for players in (2, 4):
        [two] = lab.losses([f"mcts:seconds={seconds:g},threads=2"], players)
        [one] = lab.losses([f"mcts:seconds={THREADS_WORTH * seconds:g}"], players)
        rows.append([players, f"{points(two - one):.2f}"])
    head = f"Two threads at {THREADS_MS} ms lose more than one with {THREADS_WORTH} times as long"
    return table(["Players", head], rows)


def plot(lab: Lab, both: list[Curves]) -> str:
    figure, panels = new_figure(9, 3.6, columns=2)
    figure.suptitle("Points lost in a game, against time a move")
    for curves, axes in zip(both, panels, strict=True):
        for name, losses in (("mcts", curves.mcts), ("expectimax", curves.expectimax)):
            draw(axes, curves.budgets, list(map(curves.level, losses)), name, COLOURS[name])
        axes.axhline(curves.alone.mean(), color="grey", linestyle=":", label="the evaluator alone")
        axes.set_title(f"{curves.players} players")
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
        label_times(axes, curves.budgets)
    panels[0].set_ylabel("points, with the 95% interval")
    panels[0].legend()
    return lab.save(figure, "time")


def run(lab: Lab) -> str:
    both = [Curves(lab, 2), Curves(lab, 4)]
    return "\n\n".join([plot(lab, both), *(curves.table() for curves in both), threads(lab)])
