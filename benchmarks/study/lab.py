"""What the experiments share: resumable matches and losses, and the look of tables and plots."""

import math
import re
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from seeds import derived_seed

import fivetowers as ft

SEED = 2027  # nothing is trained or tuned on these deals
ALONE = "expectimax:rounds=1"  # the evaluator with no look past the round
QUICK_SHARE = 1 / 60  # of the games
QUICK_SUITE_GAMES = 10
COLOURS = {"mcts": "#2b7de0", "expectimax": "#e0603a", "uct": "#14988c", "other": "#b553c2"}
POWERS = ft.State(2).powers
Z_95 = statistics.NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A figure, and the half-width of its 95% confidence interval."""

    value: float
    half_width: float

    def __format__(self, form: str) -> str:
        return f"{self.value:+{form}} ± {self.half_width:{form}}"

    @classmethod
    def of_mean(cls, samples: Sequence[float]) -> "Estimate":
        return cls(
            statistics.fmean(samples), Z_95 * statistics.stdev(samples) / len(samples) ** 0.5
        )

    def minus(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, math.hypot(self.half_width, other.half_width))


@dataclass(frozen=True)
class Lab:
    folder: Path
    quick: bool
    jobs: int | None
    scheduler: str | None
    longest_ms: int

    def losses(
        self, specs: Sequence[str], players: int, part: str = "report", games: int | None = None
    ) -> list[ft.SuiteLoss]:
        """On the suite, a bot to each core. Each is kept in the folder once it is known."""
        ask = joblib.delayed(joblib.Memory(self.folder, verbose=0).cache(ft.suite_loss))
        games = QUICK_SUITE_GAMES if self.quick else games
        tasks = [ask(spec, players, part, games=games, progress=False) for spec in specs]
        return joblib.Parallel(self.jobs or -1)(tasks)

    def match(
        self,
        bot: Any,
        rival: Any,
        games: float,
        players: int = 2,
        luck: bool = True,
        powers: Sequence[str] = POWERS,
    ) -> ft.MatchResult:
        """One `bot` among rivals, on deals of its own."""
        name = re.sub(r"[^\w.=]+", "-", f"{bot} against {rival} {players} {' '.join(powers)}")
        deals = self.scaled(games / players)
        file = self.folder / f"{name}-{deals}-deals{'-with-luck' if luck else ''}.jsonl"
        result = ft.match(
            bot,
            rival,
            deals=deals,
            players=players,
            powers=powers,
            seed=derived_seed(SEED, name),
            luck=luck,
            out=file,
            jobs=self.jobs,
            scheduler=self.scheduler,
            progress=sys.stderr.isatty(),
        )
        if any(each.failures for each in result.bots):
            raise RuntimeError(f"a bot failed in {file}")
        return result

    def twins(
        self, deals: int, players: int = 2, powers: Sequence[str] = POWERS, luck: bool = True
    ) -> pd.DataFrame:
        """The evaluator alone in every seat: one game of each deal, as the others repeat it."""
        seats = self.match(ALONE, ALONE, deals * players, players, luck, powers).games_frame()
        return seats[seats.game % players == 0]

    def scaled(self, deals: float) -> int:
        return max(4, math.ceil(deals * (QUICK_SHARE if self.quick else 1)))

    def save(self, figure: Figure, name: str) -> str:
        figure.savefig(self.folder / f"{name}.png", dpi=110)
        return f"![{figure.get_suptitle()}]({name}.png)"


def points(loss: ft.SuiteLoss) -> Estimate:
    return Estimate(loss.points, loss.high - loss.points)


def margin(match: ft.MatchResult) -> Estimate:
    """The first bot's luck-adjusted lead in points, in a two-player match."""
    adjusted = match.bots[0].adjusted
    return Estimate(adjusted.margin, adjusted.margin_high - adjusted.margin)


def new_figure(width: float, height: float, columns: int = 1) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = list(figure.subplots(1, columns, squeeze=False)[0])
    for axes in panels:
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def table(head: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [head, ["---", *["---:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def draw(axes: Axes, xs: Sequence[float], ys: Sequence[Estimate], label: str, colour: str) -> None:
    values, errors = zip(*ys, strict=True)
    axes.errorbar(xs, values, errors, fmt="o-", markersize=4, capsize=2, label=label, color=colour)


def label_times(axes: Axes, milliseconds: Sequence[float]) -> None:
    axes.set_xscale("log")
    axes.set_xticks(milliseconds, [f"{each:g}" for each in milliseconds])
    axes.set_xticks([], minor=True)
    axes.set_xlabel("budget, ms a move")
