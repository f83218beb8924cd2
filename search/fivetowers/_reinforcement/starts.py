"""Where a batch of games begins."""

import reprlib
from collections.abc import Iterable

from .._names import DEFAULT_POWERS
from .._rules.state import State


def first_state(
    players: int | None, powers: Iterable[str] | None, house: Iterable[str] | None, start: object
) -> State:
    """`start`, which must agree with whatever else is given, or else a new game."""
    if start is None:
        powers = DEFAULT_POWERS if powers is None else powers
        return State(2 if players is None else players, powers, () if house is None else house)
    if not isinstance(start, State):
        raise TypeError(f"start must be a State, not {reprlib.repr(start)}")
    if start.phase == "over":
        raise ValueError("start is a game that is over")
    asked = State(
        start.players if players is None else players,
        start.powers if powers is None else powers,
        start.house if house is None else house,
    )
    for rule in ("players", "powers", "house"):
        if (wanted := getattr(asked, rule)) != (found := getattr(start, rule)):
            raise ValueError(f"{rule} is {wanted}, but start has {found}: leave {rule} out")
    return start
