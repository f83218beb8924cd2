"""A game's history, with the positions between its actions."""

import reprlib
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .._names import numbered_seats
from .._rules.actions import Action, Bid, Deal
from .._rules.game import Game
from .._rules.state import State


class Transition(NamedTuple):
    """An action, between the positions that it joins."""

    before: State
    action: Action
    after: State


def moves_of(game: Game, known: Sequence[Transition] = ()) -> list[Transition]:
    """The game's history. What `known`, an earlier result, still has right is not replayed."""
    moves: list[Transition] = []
    state = game.start
    for index, action in enumerate(game.history):
        is_known = index < len(known) and known[index][:2] == (state, action)
        moves.append(known[index] if is_known else Transition(state, action, state.apply(action)))
        state = moves[-1].after
    return moves


def round_number(game: Game, actions: int | None = None) -> int:
    """After so many actions, or all."""
    return round_numbers(game)[-1 if actions is None else actions]


def round_numbers(game: Game) -> list[int]:
    """After 0, 1, 2... actions. Counted from the game's start, which may be mid-round."""
    deals = (isinstance(action, Deal) for action in game.history)
    return list(accumulate(deals, initial=1 if game.start.display else 0))


def copy_game(game: Game, actions: int | None = None, deals: str | None = None) -> Game:
    """A copy: of its first `actions` only, or with another way of dealing, if these are given."""
    saved = game.to_dict()
    changes = {"history": saved["history"][:actions], "deals": deals or saved["deals"]}
    return Game.from_dict(saved | changes)


def legal_bids(state: State) -> list[int]:
    """The amounts that the player to move may bid, 0 among them. Empty outside the bidding."""
    actions = state.legal_actions() if state.phase == "bid" else ()
    return [action.amount for action in actions if isinstance(action, Bid)]


def must_pass(state: State) -> bool:
    """Whether the player to move can make no bid, so that nobody need be asked."""
    return legal_bids(state) == [0]


def take_back(game: Game) -> None:
    """Undo the last deal or choice of a game with manual deals, and the forced passes since."""
    game.undo()
    while game.history and must_pass(game.state):
        game.undo()


def read_names(names: Sequence[str] | None, players: int) -> tuple[str, ...]:
    if names is None:
        return numbered_seats(players)
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    if not is_list or len(names) != players or not all(isinstance(name, str) for name in names):
        raise ValueError(f"names is a list of {players} strings, not {reprlib.repr(names)}")
    # Half of a surrogate pair could be neither saved nor sent to a browser.
    return tuple(name.encode(errors="replace").decode() for name in names)
