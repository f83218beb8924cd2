"""A review as a still picture: the chances to win through the game, and luck and skill."""

import math
from collections.abc import Sequence

from ..._drawing.svg import FAINT, GROUND, INK, SEAT_COLOURS, Picture, clipped, dot, path, text
from .figures import SPLIT_HEADS, PlayerReview, ReviewedMove

GRADE_COLOURS = {"inaccuracy": "#d9a400", "mistake": "#e8710a", "blunder": "#d3222a"}
LABEL_WIDTH = 122

WinCurve = list[tuple[int, tuple[float, ...]]]


def win_curve(moves: Sequence[ReviewedMove]) -> WinCurve:
    """Everyone's chance to win before and after each move, by the index in the history."""
    points = {}
    for move in moves:
        points[move.index], points[move.index + 1] = move.best.wins, move.played.wins
    return list(points.items())


def graph_picture(
    moves: Sequence[ReviewedMove], players: Sequence[PlayerReview], whole_width: int = 760
) -> Picture:
    """The chances to win through the game, with a dot for each poor move."""
    columns = whole_width // LABEL_WIDTH  # for the title and the names
    left, width, height = 48, whole_width - 76, 170
    top = 40 + 18 * (len(players) // columns)
    curve = win_curve(moves)
    first, last = curve[0][0], curve[-1][0]

    def place(index: int, win: float) -> tuple[float, float]:
        return left + width * (index - first) / (last - first), top + height * (1 - win)

    shapes = text(14, 24, "Chance to win", 14, bold=True)
    for share in (0, 0.5, 1):
        x, y = place(first, share)
        shapes += path([(x, y), place(last, share)], GROUND)
        shapes += text(x - 6, y + 4, f"{share:.0%}", 10, FAINT, anchor="end")
    starts = {move.round: move.index for move in reversed(moves)}
    for number in sorted(starts)[:: math.ceil(70 * len(starts) / width)]:
        x = place(starts[number], 0)[0]
        shapes += text(x, top + height + 16, f"Round {number}", 10, FAINT, anchor="middle")
    for seat, player in enumerate(players):
        colour = SEAT_COLOURS[seat]
        shapes += path([place(index, wins[seat]) for index, wins in curve], colour, 2)
        row, column = divmod(1 + seat, columns)
        name = clipped(player.name, 15)
        shapes += text(14 + LABEL_WIDTH * column, 24 + 18 * row, name, 12, colour, bold=True)
    for move in moves:
        if move.grade in GRADE_COLOURS:
            shapes += dot(*place(move.index + 1, move.played.win), 4.5, GRADE_COLOURS[move.grade])
    for column, (grade, colour) in enumerate(GRADE_COLOURS.items()):
        x, y = left + 90 * column, top + height + 36
        shapes += dot(x, y - 4, 4.5, colour) + text(x + 8, y, grade, 10, FAINT)
    return Picture(whole_width, top + height + 46, shapes)


def review_svg(moves: Sequence[ReviewedMove], players: Sequence[PlayerReview]) -> str:
    """The graph, over each player's luck and skill."""
    rows = [[players[0].unit, *SPLIT_HEADS]]
    for player in players:
        name, split = player.name, player.shown
        rows.append([clipped(name, 24), *(f"{part:+z.1f}" for part in (*split, split.result))])
    shapes = ""
    for number, (label, *cells) in enumerate(rows):
        y, colour = 16 + 20 * number, INK if number else FAINT
        shapes += text(14, y, label, 12, colour, bold=number > 0)
        for column, cell in enumerate(cells):
            shapes += text(248 + 98 * column, y, cell, 12, colour, anchor="end")
    table = Picture(760, 20 * len(rows) + 12, shapes)
    return graph_picture(moves, players).above(table).svg("A game's review")
