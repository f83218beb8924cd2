"""A future as a still picture, for a page that has no script."""

from ..._drawing.position import SUIT_LOOKS
from ..._drawing.svg import ACCENT, FAINT, GROUND, INK, Picture, at, box, clipped, text
from .futures import Future, FutureTower, Holding

_WIDTH, _PITCH, _STOREY = 330, 56, 16


def future_svg(future: Future) -> str:
    shapes, y = text(12, 22, future.title, 14, bold=True), 26
    chance = f"{'about ' * future.is_estimate}{future.win:.0%} to win"
    lead = "" if future.lead is None else f", final lead {round(future.lead):+}"
    shapes += text(_WIDTH - 12, 22, chance + lead, 11, FAINT, anchor="end")
    if future.outcome:
        shapes, y = shapes + text(12, 38, clipped(future.outcome, 66), 10, FAINT), 42
    for holding in future.holdings:
        levels = max((len(tower.storeys) for tower in holding.towers), default=0)
        shapes += text(12, y + 16, _figures(holding), 12)
        for words in holding.removed:
            y += 13
            shapes += text(12, y + 16, clipped(words, 66), 10, FAINT)
        y += 26 + _STOREY * levels
        for column, tower in enumerate(holding.towers):
            shapes += at(40 + _PITCH * column, y, _tower(tower))
        y += 32 * bool(holding.towers)
    return Picture(_WIDTH, y + 6, shapes).svg(future.text)


def _figures(holding: Holding) -> str:
    score = f"score {holding.score} ({holding.gain:+})"
    return f"{clipped(holding.name, 12)}: {score}, room {holding.room}, rubble {holding.rubble}"


def _tower(tower: FutureTower) -> str:
    """Drawn upward from the middle of its base."""
    look = SUIT_LOOKS[tower.suit]
    drawn = box(-24, 2, 48, 28, GROUND, radius=4, edge=ACCENT if tower.is_focus else "none", line=2)
    drawn += text(0, 14, tower.suit, 10, look.dark, anchor="middle", bold=True)
    drawn += text(0, 26, f"{tower.room} of {tower.coming}", 10, INK, anchor="middle")
    for level, storey in enumerate(tower.storeys, start=1):
        top, is_new = -level * _STOREY, storey.kind == "new"
        fill = look.dark if is_new else look.pale
        label = "···" if storey.kind == "folded" else storey.value
        drawn += box(-16, top, 32, _STOREY - 1, fill, radius=3, edge=look.colour)
        drawn += text(0, top + 12, label, 11, "#fff" if is_new else look.dark, anchor="middle")
    return drawn
