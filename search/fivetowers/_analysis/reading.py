"""Games and names, read from whatever a user has at hand."""

import os
import reprlib
from collections.abc import Sequence

from .._names import numbered_seats, standard_keys
from .._rules.game import DealMode, Game
from .._rules.state import State
from .._storage.files import FilePath, read_json


def read_game(source: Game | State | FilePath, deals: DealMode) -> Game:
    """`deals` is for a game that is made from a position."""
    if isinstance(source, Game):
        return source
    if isinstance(source, State):
        return Game(start=source, seed=0, deals=deals)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a Game, a State or a file's path is needed, not {reprlib.repr(source)}")
    content = read_json(source)
    try:
        if isinstance(content, dict) and standard_keys(content).keys() & {"format", "history"}:
            return Game.from_dict(content)
        return read_game(State.from_dict(content), deals)
    except ValueError as error:
        raise type(error)(f"{os.fspath(source)}: {error}") from None


def read_names(names: Sequence[str] | None, players: int) -> tuple[str, ...]:
    if names is None:
        return numbered_seats(players)
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    if not is_list or len(names) != players or not all(isinstance(name, str) for name in names):
        raise ValueError(f"names is a list of {players} strings, not {reprlib.repr(names)}")
    # Half of a surrogate pair could be neither saved nor sent to a browser.
    return tuple(name.encode(errors="replace").decode() for name in names)
