"""A game's history, with the positions between its actions."""

from itertools import accumulate, islice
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
    rounds, was_dealt = [0], False
    for part in (*game.earlier, game):
        first = rounds[-1] + (bool(part.start.display) and not was_dealt)
        rounds = list(accumulate((isinstance(a, Deal) for a in part.history), initial=first))
        was_dealt = bool(part.state.display)
    return rounds


def played_parts(game: Game) -> list[Game]:
    """The stretches between edits of the position in which its present players have moved."""
    return [
        part
        for part in (*game.earlier, game)
        if part.state.players == game.state.players
        and not all(isinstance(action, Deal) for action in part.history)
    ]


def has_begun(game: Game) -> bool:
    """Whether a player has moved."""
    return bool(played_parts(game))


def actions_before(game: Game) -> int:
    """How many were made before the last edit of its position."""
    return sum(len(part.history) for part in game.earlier)


def edited_game(game: Game, state: State) -> Game:
    """A game with manual deals that goes on from `state`, and has `game` as its past."""
    parts = (*game.earlier, game) if game.history else game.earlier
    if parts and parts[-1].state == state:
        return copy_game(parts[-1], deals="manual")
    earlier = [{key: v for key, v in part.to_dict().items() if key != "table"} for part in parts]
    fresh = Game(start=state, seed=0, deals="manual")
    return Game.from_dict(fresh.to_dict() | {"table": {"earlier": earlier}})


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


def has_several_moves(state: State) -> bool:
    """Unlike `has_choice`, it is false where only one build is legal."""
    return len(list(islice(state.legal_actions(), 2))) > 1
