"""A game's history, with the positions between its actions."""

from itertools import accumulate
from typing import NamedTuple

from .._rules.actions import Action, Bid, Deal
from .._rules.game import Game
from .._rules.state import State


class Transition(NamedTuple):
    """An action, between the positions that it joins."""

    before: State
    action: Action
    after: State


def moves_of(game: Game) -> list[Transition]:
    states = list(accumulate(game.history, State.apply, initial=game.start))
    return list(map(Transition, states, game.history, states[1:]))


def round_number(game: Game, actions: int | None = None) -> int:
    """After so many actions, or all."""
    return round_numbers(game)[-1 if actions is None else actions]


def round_numbers(game: Game) -> list[int]:
    """After 0, 1, 2... actions. Counted from the game's start, which may be mid-round."""
    deals = (isinstance(action, Deal) for action in game.history)
    return list(accumulate(deals, initial=1 if game.start.display else 0))


def has_begun(game: Game) -> bool:
    """Whether a player has moved."""
    return not all(isinstance(action, Deal) for action in game.history)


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


def has_choice(state: State) -> bool:
    return state.to_move is not None and not must_pass(state)


def take_back(game: Game) -> None:
    """Undo the last deal or choice of a game with manual deals, and the forced passes since."""
    game.undo()
    while game.history and must_pass(game.state):
        game.undo()
