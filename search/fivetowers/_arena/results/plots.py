"""Plots of matches and tournaments. They use no `pyplot`, whose state is global."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..._drawing.svg import FAINT, SEAT_COLOURS, clipped
from ..._storage.files import FilePath, write_bytes
from .records import GameRecord, Settings
from .summary import Scoreboard

MOST_POINTS = 400


class ShownFigure(Figure):
    """A notebook shows a plain Figure only after `pyplot` has been used."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def new_figure(width: float, height: float, columns: int = 1) -> tuple[Figure, list[Axes]]:
    figure = ShownFigure(figsize=(width, height), layout="constrained")
    panels: Any = figure.subplots(1, columns, squeeze=False)[0]
    for axes in panels:
        axes.grid(alpha=0.25)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, list(panels)


def save_figure(figure: Figure, path: FilePath) -> None:
    """Whole or not at all, which `savefig` does not promise."""
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(path).suffix[1:].lower())
    write_bytes(path, picture.getvalue())


def match_figure(
    settings: Settings, wanted: Sequence[int], records: Iterable[GameRecord]
) -> Figure:
    scoreboard, margins, points = Scoreboard(settings, wanted), Counter[int](), []
    deals = len(wanted)
    for record in records:
        if record.failure is None:
            margins[record.margin(settings.seating(record.game).index(0))] += 1
        if scoreboard.add(record) and (deals - scoreboard.deals) % (deals // MOST_POINTS + 1) == 0:
            wins = scoreboard.tallies[0].wins
            points.append((scoreboard.games, wins.mean, *wins.share_interval()))
    games, shares, lows, highs = zip(*points, strict=True)

    figure, (running, spread) = new_figure(9, 3.4, columns=2)
    first, *others = (clipped(name, 40) for name in settings.names)
    figure.suptitle(f"{first} against {', '.join(others)}", parse_math=False)
    running.fill_between(games, lows, highs, color=SEAT_COLOURS[0], alpha=0.2, linewidth=0)
    running.plot(games, shares, color=SEAT_COLOURS[0])
    running.axhline(1 / settings.players, color=FAINT, linestyle="--", linewidth=1)
    raw = "raw " * settings.luck
    running.set(xlabel="games", ylabel=f"{raw}win share, with its 95% interval", ylim=(-0.02, 1.02))
    running.yaxis.set_major_formatter(PercentFormatter(1))
    least, most = min(margins, default=0), max(margins, default=0)
    edges = [edge + 0.5 for edge in range(least // 5 * 5 - 5, most + 5, 5)]
    spread.hist(list(margins), edges, weights=list(margins.values()), color=SEAT_COLOURS[0])
    spread.axvline(0, color=FAINT, linestyle="--", linewidth=1)
    spread.set(xlabel=f"{raw}points ahead of the best rival", ylabel="finished games")
    return figure


def ratings_figure(
    ratings: Sequence[tuple[str, float, float, float]], anchor: str, is_adjusted: bool
) -> Figure:
    ranked = sorted((each for each in ratings if not math.isnan(each[1])), key=lambda each: each[1])
    figure, [axes] = new_figure(8, 1.1 + 0.3 * len(ranked))
    for place, (_, elo, low, high) in enumerate(ranked):
        reaches = [[elo - low], [high - elo]]
        axes.errorbar([elo], [place], xerr=reaches, fmt="o", color=SEAT_COLOURS[0], capsize=3)
    axes.set_yticks(range(len(ranked)), [clipped(each[0], 40) for each in ranked], parse_math=False)
    axes.set_ylim(-0.5, max(len(ranked), 1) - 0.5)
    what = "Luck-adjusted Elo" if is_adjusted else "Elo"
    axes.set_xlabel(f"{what} over {clipped(anchor, 40)}, with 95% intervals", parse_math=False)
    return figure
