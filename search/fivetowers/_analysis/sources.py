"""A game from whatever a user has at hand: a game, a position, or a file of either."""

import os

from .._names import standard_keys
from .._rules.game import DealMode, Game
from .._rules.state import State
from .._storage.files import FilePath, read_json


def read_game(source: Game | State | FilePath, deals: DealMode) -> Game:
    """`deals` is for a game that is made from a position."""
    if isinstance(source, Game):
        return source
    if isinstance(source, State):
        return Game(start=source, seed=0, deals=deals)
    content = read_json(source)
    try:
        if isinstance(content, dict) and standard_keys(content).keys() & {"format", "history"}:
            return Game.from_dict(content)
        return read_game(State.from_dict(content), deals)
    except ValueError as error:
        raise type(error)(f"{os.fspath(source)}: {error}") from None
