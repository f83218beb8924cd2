"""A sweep's figures against one option, or against the time or depth that was measured."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from ..._drawing.svg import FAINT, SEAT_COLOURS, clipped
from ..._names import unknown
from ..results.plots import new_figure

Rows = Sequence[Mapping[str, Any]]
_MARKERS = "os^Dv"
_MOST_TICKS = 10


def sweep_figure(
    name: str, rival: str | None, options: Rows, figures: Rows, x: str | None
) -> Figure:
    varied = [key for key in options[0] if len({repr(row[key]) for row in options}) > 1]
    main = next(iter([*varied, *options[0], "time"]))
    if (x := main if x is None else x) not in (*options[0], *_MEASURED_AXES):
        raise ValueError(unknown("thing to plot against", x, (*options[0], *_MEASURED_AXES)))
    along = x if x in options[0] else main  # a line joins the values of this option
    lines = defaultdict(list)
    for index, row in enumerate(options):
        lines[", ".join(f"{key}={row[key]}" for key in varied if key != along)].append(index)

    measures = [
        (("elo", "low", "high"), f"{_kind_of_elo(figures)} over {clipped(rival, 30)}")
    ] * bool(rival)
    if "loss" in figures[0]:
        measures.append((("loss", "loss_low", "loss_high"), "points lost a game, on the suite"))
    figure, panels = new_figure(2.5 + 4 * len(measures), 3.8, len(measures))
    figure.suptitle(f"{clipped(name, 50)}, with 95% intervals", parse_math=False)
    for axes, (keys, label) in zip(panels, measures, strict=True):
        is_measured = x not in options[0]
        places = _MEASURED_AXES[x](axes, figures) if is_measured else _option_axis(axes, x, options)
        for number, (words, line) in enumerate(lines.items()):
            points = sorted((places[i], *(figures[i][key] for key in keys)) for i in line)
            xs, ys, _, _ = zip(*points, strict=True)
            reaches = [[y - low for _, y, low, _ in points], [high - y for _, y, _, high in points]]
            look = f"{_MARKERS[number // len(SEAT_COLOURS) % len(_MARKERS)]}-"
            colour, words = SEAT_COLOURS[number % len(SEAT_COLOURS)], _text(words)
            axes.errorbar(xs, ys, reaches, fmt=look, color=colour, capsize=3, label=f" {words}")
        if is_measured and len(lines) == 1 and along in options[0]:
            labels = [_text(f"{along}={setting[along]}") for setting in options]
            lows, highs = ([row[key] for row in figures] for key in keys[1:])
            _label_bars(axes, sorted(zip(places, lows, highs, labels, strict=True)))
        axes.axhline(0, color=FAINT, linestyle="--", linewidth=1)
        axes.set_ylabel(label, parse_math=False)
    if len(lines) > 1:
        panels[0].legend()
    return figure


def _label_bars(axes: Axes, bars: Sequence[tuple[float, float, float, str]]) -> None:
    """Clear of the line, and above and below in turn, since neighbours may take the same time."""
    for number, (place, low, high, words) in enumerate(bars):
        end, gap, side = (low, -4, "top") if number % 2 else (high, 4, "bottom")
        axes.annotate(
            words, (place, end), (0, gap), textcoords="offset points", ha="center", va=side, size=8
        )
    axes.margins(x=0.15, y=0.1)


def _kind_of_elo(figures: Rows) -> str:
    adjusted = {row.get("is_elo_adjusted") for row in figures}
    if len(adjusted) > 1:
        return "luck-adjusted Elo (raw in one-sided matches)\n"
    return {None: "Elo", True: "luck-adjusted Elo", False: "raw Elo"}[adjusted.pop()]


def _time_axis(axes: Axes, figures: Rows) -> list[float]:
    places = [max(1000 * row["seconds_per_move"], 1e-4) for row in figures]
    _scale(axes, places)
    axes.set_xlabel("measured time a move, ms")
    return places


def _depth_axis(axes: Axes, figures: Rows) -> list[float]:
    places = [row["mean_rounds"] for row in figures]
    if any(map(math.isnan, places)):
        raise ValueError("there is no mean_rounds to plot against: the bot does not tell its depth")
    axes.set_xlabel("measured mean depth, rounds")
    return places


_MEASURED_AXES = {"time": _time_axis, "mean_rounds": _depth_axis}


def _option_axis(axes: Axes, option: str, options: Rows) -> list[float]:
    values = [row[option] for row in options]
    axes.set_xlabel(_text(option))
    if all(type(value) in (int, float) and math.isfinite(value) for value in values):
        _scale(axes, values)
        if len(set(values)) <= _MOST_TICKS:
            axes.set_xticks(sorted(set(values)))
            axes.set_xticks([], minor=True)
        return values
    words = [_text("default" if value is None else value) for value in values]
    kinds = list(dict.fromkeys(words))
    axes.set_xticks(range(len(kinds)), kinds)
    return [kinds.index(word) for word in words]


def _scale(axes: Axes, values: Sequence[float]) -> None:
    if min(values) > 0 and max(values) >= 15 * min(values):
        axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))


def _text(words: object) -> str:
    """Matplotlib would read what stands between dollars as mathematics."""
    return clipped(words, 40).replace("$", r"\$")
