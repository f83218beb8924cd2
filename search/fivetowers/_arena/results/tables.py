"""Rows of results as text and as HTML."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..._drawing.svg import escaped, printable

NO_FIGURE = "none"
EFFORT_HEADS = ("mean depth", "evaluations")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, and the others to the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    )


def html_table(title: str, rows: Sequence[Sequence[str]], notes: Iterable[str]) -> str:
    """The first row is the head. The classes keep Jupyter from reading `$` as mathematics."""

    def line(tag: str, name: str, *cells: str) -> str:
        figures = "".join(f"<{tag}>{_unbroken(cell)}</{tag}>" for cell in cells)
        style = "text-align: left; white-space: pre-wrap"
        return f'<tr><{tag} style="{style}">{escaped(name)}</{tag}>{figures}</tr>'

    head, body = line("th", *rows[0]), "".join(line("td", *row) for row in rows[1:])
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><table><caption>{escaped(title)}</caption>'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
        f"{''.join(f'<p>{escaped(note)}</p>' for note in notes)}</div>"
    )


def _unbroken(cell: str) -> str:
    """A narrow cell may wrap before its interval, but not within it."""
    return escaped(cell).replace(" to ", "\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}")


def with_interval(figure: float, low: float, high: float, form: str) -> str:
    if math.isnan(figure):
        return NO_FIGURE
    return f"{figure:{form}} ({low:{form}} to {high:{form}})".replace("inf", "∞")


def milliseconds(seconds: float) -> str:
    if math.isnan(seconds):
        return NO_FIGURE
    return f"{seconds * 1000:,.2f}" if seconds >= 1e-5 else "<0.01"


def effort_cells(mean_rounds: float, evaluations: float) -> list[str]:
    """Under `EFFORT_HEADS`. What a bot does not tell is left blank."""
    figures = (mean_rounds, ".1f"), (evaluations, ",.0f")
    return ["" if math.isnan(figure) else f"{figure:{form}}" for figure, form in figures]


def as_json(content: Mapping[str, object]) -> dict[str, Any]:
    """JSON has neither infinity nor NaN."""
    return dict(json.loads(json.dumps(content), parse_constant=lambda _: None))
