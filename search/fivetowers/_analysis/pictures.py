"""Still pictures of an analysis and of a tree, which need no kernel."""

import textwrap
from collections.abc import Sequence

from .._drawing.svg import (
    ACCENT,
    FAINT,
    GROUND,
    INK,
    Picture,
    at,
    box,
    clipped,
    path,
    text,
)
from .._names import counted
from .._search.results import Analysis, effort
from .search_tree import TreeNode

_KIND_LOOKS = {"bid": ("#fff3d1", 13), "build": ("#e3f0f8", 2), "deal": ("#e9dfff", 7)}
_KIND_LOOKS["step"] = _KIND_LOOKS["build"]
_MOVES_SHOWN = 7


def analysis_picture(analysis: Analysis, heading: str, why: str = "") -> Picture:
    """The best moves, each with a bar for its chance to win."""
    shapes = text(8, 28, clipped(heading, 40), 15, bold=True)
    shapes += text(8, 46, effort(analysis, _MOVES_SHOWN), 11, FAINT)
    y = 56
    for move in analysis.moves[:_MOVES_SHOWN]:
        error = f" ±{move.error:.1%}" if move.error > 0 else ""
        visits = counted(move.visits, "visit")
        figures = f"{move.win:z.1%}{error}   {move.margin:+z.1f} points   {visits}"
        row = box(8, 0, 340, 33, GROUND, radius=6) + box(8, 30, 340 * move.win, 3, ACCENT, radius=1)
        row += text(14, 13, clipped(move.action, 52), 11, bold=True) + text(14, 26, figures, 10)
        shapes += at(0, y, row)
        y += 37
    for line in textwrap.wrap(why, 58):
        y += 15
        shapes += text(8, y, line, 11)
    return Picture(360, y + 14, shapes)


def tree_picture(heading: str, columns: Sequence[tuple[Sequence[TreeNode], int]]) -> Picture:
    """Each column has the children of the node that is chosen, by its row, in the one before."""
    shapes, parent_y = text(14, 24, heading, 14, bold=True), None
    for depth, (nodes, chosen) in enumerate(columns):
        x = 14 + 190 * depth
        for row, node in enumerate(nodes):
            y, (fill, radius) = 36 + 37 * row, _KIND_LOOKS.get(node.kind, _KIND_LOOKS["bid"])
            value = f", wins {node.value:.1%}" if node.value >= 0 else ""
            if parent_y is not None:
                shapes += path([(x - 22, parent_y), (x, y + 16)], FAINT)
            shapes += box(x, y, 168, 32, fill, radius=radius, edge=INK if row == chosen else GROUND)
            shapes += text(x + 9, y + 14, clipped(node.action, 25), 10, bold=True)
            shapes += text(x + 9, y + 26, f"{counted(node.visits, 'visit')}{value}", 10, FAINT)
        parent_y = 36 + 37 * chosen + 16
    rows = max((len(nodes) for nodes, _ in columns), default=0)
    return Picture(max(190 * len(columns) + 6, 400), 46 + 37 * rows, shapes)
