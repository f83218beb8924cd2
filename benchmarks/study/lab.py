"""What the experiments share: their flags, resumable matches, and the look of tables and plots."""

import argparse
import math
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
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
    bots: tuple[str, ...]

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


def run_study(
    description: str | None,
    parts: Sequence[Callable[[Lab], Iterable[str]]],
    timed_bot: bool = False,
) -> None:
    """Each part gives its tables as Markdown, under the heading in its docstring."""
    by_name, parser = (
        {p.__name__: p for p in parts},
        argparse.ArgumentParser(description=description),
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(by_name)}")
    parser.add_argument("--quick", action="store_true", help="few games, and small budgets only")
    parser.add_argument("--out", type=Path, help="the folder (default: benchmarks/results/MODE)")
    parser.add_argument("--jobs", type=int, help="cores to use (default: all)")
    parser.add_argument("--scheduler", help="work on a Dask cluster instead")
    parser.set_defaults(bot=None, longest=None)
    if timed_bot:
        parser.add_argument(
            "--bot", help="for `time`: a spec, or a file whose class takes seconds="
        )
        parser.add_argument("--longest", type=int, metavar="MS", help="leave out longer budgets")
    given = parser.parse_args()
    for name in set(given.parts) - set(by_name):
        parser.error(f"no part is called {name!r}: choose from {', '.join(by_name)}")

    folder = given.out or Path(__file__).parents[1] / "results" / (
        "quick" if given.quick else "full"
    )
    folder.mkdir(parents=True, exist_ok=True)
    started, longest = time.monotonic(), given.longest or 10**9
    bots = (given.bot,) if given.bot else ("mcts", "expectimax", "uct")
    lab = Lab(folder, given.quick, given.jobs, given.scheduler, longest, bots)
    for name in given.parts or by_name:
        text = "\n\n".join(by_name[name](lab))
        (folder / f"{name}.md").write_text(text + "\n", encoding="utf-8")
        print(f"## {by_name[name].__doc__}\n\n{text}\n", flush=True)
    hardware = given.scheduler or f"{given.jobs or joblib.cpu_count()} cores, {platform.machine()}"
    print(f"{(time.monotonic() - started) / 60:.1f} minutes on {hardware}. Plots are in {folder}.")


def margin(match: ft.MatchResult) -> Estimate:
    """The first bot's luck-adjusted lead in points, in a two-player match."""
    adjusted = match.bots[0].adjusted
    return Estimate(adjusted.margin, adjusted.margin_high - adjusted.margin)


def new_figure(
    width: float, height: float, columns: int = 1, rows: int = 1
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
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
