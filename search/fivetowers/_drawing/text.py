"""A position as plain text."""

from .._names import counted
from .drawable import Drawable


def state_text(state: Drawable, status: str) -> str:
    lines = [
        status.capitalize() + ".",
        f"Powers: {', '.join(state.powers) or 'none'}",
        f"Cycle {state.cycle}: {counted(len(state.draw_pile), 'card')} to draw, "
        f"{len(state.discard)} discarded",
    ]
    if state.house:
        lines.insert(2, f"House rules: {', '.join(state.house)}")
    if state.display:
        lines.append(f"Display: {' '.join(state.display)}")
    for seat in range(state.players):
        lines += _seat_lines(state, seat)
    return "\n".join(lines)


def _seat_lines(state: Drawable, seat: int) -> list[str]:
    notes = [counted(sum(state.score_parts(seat)), "point")]
    if seat == state.starter and state.phase != "over":
        notes.append("starter")
    if (turn := (seat - state.starter) % state.players) < len(state.bids):
        notes.append(f"bid {state.bids[turn]}" if state.bids[turn] else "passed")
    rows: dict[str, list[int] | list[str]] = {**state.towers(seat), "rubble": state.rubble(seat)}
    return [
        f"Seat {seat}: {', '.join(notes)}",
        *(f"  {name:<7}{' '.join(map(str, cards))}" for name, cards in rows.items() if cards),
    ]
