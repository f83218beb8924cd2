"""Still pictures of an analysis, a review and a tree, which need no kernel."""

import textwrap
from collections.abc import Sequence

from .._drawing.svg import (
    ACCENT,
    FAINT,
    GROUND,
    INK,
    SEAT_COLOURS,
    Picture,
    at,
    box,
    clipped,
    dot,
    path,
    text,
)
from .._names import counted
from .._search.results import Analysis, effort
from .review import GameReview
from .search_tree import TreeNode

GRADE_COLOURS = {"inaccuracy": "#d9a400", "mistake": "#e8710a", "blunder": "#d3222a"}
_KIND_LOOKS = {"bid": ("#fff3d1", 13), "build": ("#e3f0f8", 2), "deal": ("#e9dfff", 7)}
_MOVES_SHOWN = 7

WinCurve = list[tuple[int, tuple[float, ...]]]


def analysis_picture(analysis: Analysis, heading: str, why: str = "") -> Picture:
    """The best moves, each with a bar for its chance to win."""
    shapes = text(8, 28, clipped(heading, 40), 15, bold=True)
    shapes += text(8, 46, effort(analysis), 11, FAINT)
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


def win_curve(review: GameReview) -> WinCurve:
    """Everyone's chance to win before and after each move, by the index in the history."""
    points = {}
    for move in review.moves:
        points[move.index], points[move.index + 1] = move.best.wins, move.played.wins
    return list(points.items())


def graph_picture(review: GameReview) -> Picture:
    """The chances to win through the game, with a dot for each poor move."""
    left, top, width, height = 48, 40, 690, 170
    curve = win_curve(review)
    first, last = curve[0][0], curve[-1][0]

    def place(index: int, win: float) -> tuple[float, float]:
        return left + width * (index - first) / (last - first), top + height * (1 - win)

    shapes = text(14, 24, "Chance to win", 14, bold=True)
    for share in (0, 0.5, 1):
        x, y = place(first, share)
        shapes += path([(x, y), place(last, share)], GROUND)
        shapes += text(x - 6, y + 4, f"{share:.0%}", 10, FAINT, anchor="end")
    starts = {move.round: move.index for move in reversed(review.moves)}
    for number in sorted(starts)[::4]:
        x = place(starts[number], 0)[0]
        shapes += text(x, top + height + 16, f"Round {number}", 10, FAINT, anchor="middle")
    for seat, name in enumerate(review.names):
        colour = SEAT_COLOURS[seat]
        shapes += path([place(index, wins[seat]) for index, wins in curve], colour, 2)
        shapes += text(150 + 118 * seat, 24, clipped(name, 15), 12, colour, bold=True)
    for move in review.moves:
        if move.grade in GRADE_COLOURS:
            shapes += dot(*place(move.index + 1, move.played.win), 4.5, GRADE_COLOURS[move.grade])
    for column, (grade, colour) in enumerate(GRADE_COLOURS.items()):
        x, y = left + 90 * column, top + height + 36
        shapes += dot(x, y - 4, 4.5, colour) + text(x + 8, y, grade, 10, FAINT)
    return Picture(760, top + height + 46, shapes)


def review_picture(review: GameReview) -> Picture:
    """The graph, over each player's luck and skill."""
    rows = [["Margin in points", "Start", "Luck", "Own moves", "Rivals' moves", "Result"]]
    for name, _, split in review.players:
        rows.append([clipped(name, 24), *(f"{part:+z.1f}" for part in (*split, split.result))])
    shapes = ""
    for number, (label, *cells) in enumerate(rows):
        y, colour = 16 + 20 * number, INK if number else FAINT
        shapes += text(14, y, label, 12, colour, bold=number > 0)
        for column, cell in enumerate(cells):
            shapes += text(298 + 110 * column, y, cell, 12, colour, anchor="end")
    return graph_picture(review).above(Picture(760, 20 * len(rows) + 12, shapes))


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
