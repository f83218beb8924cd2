"""Plots of matches and tournaments. They use no `pyplot`, whose state is global."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .._drawing.svg import FAINT, SEAT_COLOURS, clipped
from .ratings import Rating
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


def match_figure(settings: Settings, deals: int, records: Iterable[GameRecord]) -> Figure:
    scoreboard, margins, points = Scoreboard(settings, deals), Counter[int](), []
    for record in records:
        margins[record.margin(settings.seating(record.game).index(0))] += 1
        if scoreboard.add(record) and (deals - scoreboard.deals) % (deals // MOST_POINTS + 1) == 0:
            wins = scoreboard.tallies[0].wins
            points.append((scoreboard.games, wins.mean, *wins.share_interval()))
    games, shares, lows, highs = zip(*points, strict=True)

    figure, (running, spread) = new_figure(9, 3.4, columns=2)
    first, *others = (clipped(name, 40) for name in settings.bots)
    figure.suptitle(f"{first} against {', '.join(others)}", parse_math=False)
    running.fill_between(games, lows, highs, color=SEAT_COLOURS[0], alpha=0.2, linewidth=0)
    running.plot(games, shares, color=SEAT_COLOURS[0])
    running.axhline(1 / settings.players, color=FAINT, linestyle="--", linewidth=1)
    running.set(xlabel="games", ylabel="win share, with its 95% interval", ylim=(-0.02, 1.02))
    running.yaxis.set_major_formatter(PercentFormatter(1))
    edges = [edge + 0.5 for edge in range(min(margins) // 5 * 5 - 5, max(margins) + 5, 5)]
    spread.hist(list(margins), edges, weights=list(margins.values()), color=SEAT_COLOURS[0])
    spread.axvline(0, color=FAINT, linestyle="--", linewidth=1)
    spread.set(xlabel="points ahead of the best rival", ylabel="games")
    return figure


def ratings_figure(ratings: Sequence[Rating]) -> Figure:
    figure, [axes] = new_figure(8, 1.1 + 0.4 * len(ratings))
    ranked = sorted(ratings, key=lambda rating: rating.elo)
    elos, reaches = [r.elo for r in ranked], [r.high - r.elo for r in ranked]
    axes.errorbar(elos, range(len(ranked)), xerr=reaches, fmt="o", color=SEAT_COLOURS[0], capsize=3)
    axes.set_yticks(range(len(ranked)), [clipped(r.spec, 40) for r in ranked], parse_math=False)
    axes.set_ylim(-0.5, len(ranked) - 0.5)
    title = f"Elo over {clipped(ratings[0].spec, 40)}, with 95% intervals"
    axes.set_xlabel(title, parse_math=False)
    return figure
