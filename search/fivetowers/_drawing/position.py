"""A position as an SVG picture, and the look of each suit, which the widgets share."""

from collections.abc import Sequence
from typing import NamedTuple

from .._names import counted, numbered_seats, split_card
from .drawable import Drawable
from .svg import ACCENT, FAINT, GROUND, INK, Picture, at, box, clipped, text


class SuitLook(NamedTuple):
    """Three shades of a suit's colour, and its icon: an even-odd path in a square of side 24."""

    colour: str
    dark: str
    pale: str
    icon: str


_SWEET = (
    "M12 6.2a5.8 5.8 0 1 0 0 11.6 5.8 5.8 0 0 0 0-11.6z"
    "M6.2 12 0 6.5 1.2 12 0 17.5zm11.6 0L24 6.5 22.8 12l1.2 5.5z"
)
_GHOST = (
    "M12 1.5A8.5 8.5 0 0 0 3.5 10v12.5l2.9-2.7 2.8 2.7 2.8-2.7 2.8 2.7 2.8-2.7 2.9 2.7V10"
    "A8.5 8.5 0 0 0 12 1.5zM8.7 8a2 2 0 1 1 0 4 2 2 0 0 1 0-4zm6.6 0a2 2 0 1 1 0 4 2 2 0 0 1 0-4z"
)
_FIR = "m12 .5 6.5 8.5h-3l6 9.5H14v5h-4v-5H2.5l6-9.5h-3z"
_COG = (
    "M9.7 1h4.6l.6 3.3 2.3 1.4 3.2-1.2 2.3 4-2.6 2.2v2.6l2.6 2.2-2.3 4-3.2-1.2-2.3 1.4-.6 3.3"
    "H9.7l-.6-3.3-2.3-1.4-3.2 1.2-2.3-4 2.6-2.2v-2.6L1.3 8.5l2.3-4 3.2 1.2 2.3-1.4z"
    "M12 8.3a3.7 3.7 0 1 0 0 7.4 3.7 3.7 0 0 0 0-7.4z"
)
_SANDCASTLE = (
    "M2 22.5V10h3.5v3h3V7H11V.5l6.5 2.3L13 4.7V7h2.5v6h3v-3H22v12.5h-7.5v-4a2.5 2.5 0 0 0-5 0v4z"
)
SUIT_LOOKS = {
    "candy": SuitLook("#e8558f", "#a51f58", "#ffe1ec", _SWEET),
    "scary": SuitLook("#7b57d1", "#472a96", "#e9dfff", _GHOST),
    "tree": SuitLook("#3d9c4f", "#1c6430", "#dbf3d6", _FIR),
    "scrap": SuitLook("#74859a", "#3a4654", "#e3e9f0", _COG),
    "sand": SuitLook("#e3a421", "#7d5205", "#fff0c6", _SANDCASTLE),
}

_SKY = "#e3f0f8"
_MARGIN = 12
_TOWER_PITCH = 44
_STOREY_HEIGHT = 19
_SEAT_WIDTH = 5 * _TOWER_PITCH + 12
_SEAT_HEAD = 44
_CHIPS_PER_ROW = 6
_TOP_HEIGHT = 92


def state_svg(state: Drawable, names: Sequence[str] | None = None) -> str:
    names = names or numbered_seats(state.players)
    return state_picture(state, names).svg(f"5 Towers: {_status(state, names)}")


def state_picture(state: Drawable, names: Sequence[str]) -> Picture:
    """Draw the display, the piles, and every seat's towers, rubble, bid and score."""
    seats = range(state.players)
    columns = 3 if state.players in (3, 5) else 2
    levels = max(3, *(len(tower) for seat in seats for tower in state.towers(seat).values()))
    rubble_rows = max(-(-len(state.rubble(seat)) // _CHIPS_PER_ROW) for seat in seats)
    ground = _SEAT_HEAD + 16 + levels * _STOREY_HEIGHT
    seat_height = ground + 26 + (18 + 21 * rubble_rows if rubble_rows else 0)
    across, down = _SEAT_WIDTH + _MARGIN, seat_height + _MARGIN
    width = _MARGIN + columns * across
    height = _TOP_HEIGHT + -(-state.players // columns) * down
    panels = "".join(
        at(
            _MARGIN + seat % columns * across,
            _TOP_HEIGHT + seat // columns * down,
            _seat(state, seat, names[seat], ground, seat_height),
        )
        for seat in seats
    )
    return Picture(width, height, _top(state, names, width) + panels)


def _status(state: Drawable, names: Sequence[str]) -> str:
    if state.to_move is None:
        return "A deal is due" if state.phase == "deal" else "Game over"
    return f"{clipped(names[state.to_move], 12)} to {state.phase}"


def _top(state: Drawable, names: Sequence[str], width: int) -> str:
    notes = (
        f"{counted(len(state.draw_pile), 'card')} left, {len(state.discard)} discarded",
        f"Deck {state.cycle} of 2",
        f"Powers: {', '.join(state.powers) or 'none'}",
    )
    left = width - _MARGIN - 5 * 52 + 4
    places = (box(left + 52 * index, 13, 48, 66, GROUND, radius=6) for index in range(5))
    faces = (at(left + 52 * index, 13, _face(card)) for index, card in enumerate(state.display))
    return (
        text(_MARGIN + 2, 28, _status(state, names), 16, INK, bold=True)
        + "".join(text(_MARGIN + 2, 46 + 15 * row, notes[row], 11, FAINT) for row in range(3))
        + "".join((*places, *faces))
    )


def _seat(state: Drawable, seat: int, name: str, ground: int, height: int) -> str:
    turn = (seat - state.starter) % state.players
    notes = ["starter"] if turn == 0 and state.phase != "over" else []
    if turn < len(state.bids):
        notes.append(f"bid {state.bids[turn]}" if state.bids[turn] else "passed")
    won = state.phase == "over" and seat in state.winners()
    parts = state.score_parts(seat)
    points = "  ".join(f"{value:+} {name}" for name, value in parts._asdict().items() if value)
    drawn = [
        box(0, 0, _SEAT_WIDTH, height, GROUND, radius=9),
        box(0, 0, _SEAT_WIDTH, ground, _SKY, radius=9),
        box(0, ground - 9, _SEAT_WIDTH, 9, _SKY, radius=0),
        text(10, 20, clipped(name, 11), 14, INK, bold=True),
        text(_SEAT_WIDTH - 42, 20, "winner" if won else ", ".join(notes), 11, FAINT, anchor="end"),
        text(_SEAT_WIDTH - 10, 22, sum(parts), 18, INK, anchor="end", bold=True),
        text(10, 36, points, 8 if len(points) > 40 else 9, FAINT),
    ]
    for column, (suit, values) in enumerate(state.towers(seat).items()):
        drawn.append(at(6 + _TOWER_PITCH * (column + 0.5), ground, _tower(suit, values)))
    if rubble := state.rubble(seat):
        drawn.append(text(9, ground + 37, "Rubble", 10, FAINT))
    for index, card in enumerate(rubble):
        row, column = divmod(index, _CHIPS_PER_ROW)
        drawn.append(at(8 + 36 * column, ground + 42 + 21 * row, _chip(card)))
    if won or seat == state.to_move:
        drawn.append(box(0, 0, _SEAT_WIDTH, height, "none", radius=9, edge=ACCENT, line=2))
    return "".join(drawn)


def _tower(suit: str, values: list[int]) -> str:
    """Drawn upward from the middle of its base. Lower cards are narrower, as they fit."""
    look = SUIT_LOOKS[suit]
    drawn = [_icon(suit, -8, 5, 16, look.dark)]
    for level, value in enumerate(values, start=1):
        width, top = 25 + value, -level * _STOREY_HEIGHT
        if value == 0:
            drawn.append(f'<path d="M-16 {top}h32l-16-15z" fill="{look.dark}"/>')
        drawn += [
            box(-width / 2, top, width, _STOREY_HEIGHT, look.pale, radius=2, edge=look.colour),
            box(-width / 2, top, width, 4, look.colour, radius=1),
            text(0, top + 16, value, 12, look.dark, anchor="middle", bold=True),
        ]
    return "".join(drawn)


def _face(card: str) -> str:
    suit, value = split_card(card)
    look = SUIT_LOOKS[suit]
    return (
        box(0, 0, 48, 66, look.pale, radius=6, edge=look.colour, line=2)
        + text(24, 25, value, 21, look.dark, anchor="middle", bold=True)
        + _icon(suit, 11, 32, 26, look.colour)
    )


def _chip(card: str) -> str:
    suit, value = split_card(card)
    look = SUIT_LOOKS[suit]
    return (
        box(0, 0, 34, 18, look.pale, radius=4, edge=look.colour)
        + _icon(suit, 3, 3.5, 11, look.dark)
        + text(23.5, 13, value, 11, look.dark, anchor="middle", bold=True)
    )


def _icon(suit: str, x: float, y: float, size: float, fill: str) -> str:
    return (
        f'<path transform="translate({x:g} {y:g}) scale({size / 24:.3f})" '
        f'fill="{fill}" fill-rule="evenodd" d="{SUIT_LOOKS[suit].icon}"/>'
    )
