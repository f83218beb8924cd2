"""The few shapes that the pictures are made of. Text is always escaped."""

import html
from typing import NamedTuple

# A picture paints its own background, so that it reads on a page of any colour.
PAPER = "#fbf7ee"
GROUND = "#eadfc8"
INK = "#2b2740"
FAINT = "#6c6780"
ACCENT = "#e08a00"
SEAT_COLOURS = ("#2b7de0", "#e0603a", "#14988c", "#b553c2", "#8a8f1c")


class Picture(NamedTuple):
    """Shapes, and the room that they take."""

    width: int
    height: int
    shapes: str

    def svg(self, title: str) -> str:
        width, height = self.width, self.height
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif">'
            f"<title>{escaped(title)}</title>"
            f"{box(0.5, 0.5, width - 1, height - 1, PAPER, radius=12, edge=GROUND)}"
            f"{self.shapes}</svg>"
        )

    def beside(self, other: "Picture") -> "Picture":
        shapes = self.shapes + at(self.width, 0, other.shapes)
        return Picture(self.width + other.width, max(self.height, other.height), shapes)

    def above(self, other: "Picture") -> "Picture":
        shapes = self.shapes + at(0, self.height, other.shapes)
        return Picture(max(self.width, other.width), self.height + other.height, shapes)


def printable(words: object) -> str:
    """XML has no way to write a control character, and a terminal would obey it."""
    return "".join(each if each.isprintable() else " " for each in str(words))


def escaped(words: object) -> str:
    """Safe in SVG and HTML."""
    return html.escape(printable(words))


def clipped(words: object, length: int) -> str:
    whole = printable(words)
    return whole if len(whole) <= length else whole[: length - 1] + "…"


def at(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{content}</g>'


def box(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: str,
    *,
    radius: float,
    edge: str = "none",
    line: float = 1,
) -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" '
        f'fill="{fill}" stroke="{edge}" stroke-width="{line:g}"/>'
    )


def dot(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:g}" fill="{fill}" stroke="{PAPER}"/>'


def path(points: list[tuple[float, float]], colour: str, line: float = 1) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return (
        f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="{line:g}" '
        'stroke-linejoin="round"/>'
    )


def text(
    x: float,
    y: float,
    words: object,
    size: int,
    fill: str = INK,
    *,
    anchor: str = "start",
    bold: bool = False,
) -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" font-size="{size}" font-weight="{700 if bold else 400}" '
        f'text-anchor="{anchor}" fill="{fill}">{escaped(words)}</text>'
    )
