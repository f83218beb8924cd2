"""The companion in a terminal: it is told each deal and move, and advises on the next."""

from collections.abc import Callable
from pathlib import Path

from .._analysis.history import must_pass, take_back
from .._analysis.shorthand import read_move
from .._names import counted
from .._rules.actions import Bid
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import users_path
from .._storage.kinds import SAVED_GAME

_HELP = """\
Type what happens at the table:
  a deal    candy 11 3, tree 0, scrap 15, sand 7
  a bid     2, or pass
  a build   tear candy 10, place candy 11, place scrap 15, recover candy 10
Or: undo, show, save FILE, help, quit."""


def follow(game: Game, advise: Callable[[State], str], save: Path | None) -> None:
    """`save` is written after every move."""
    if save is not None:
        if users_path(save).exists() and Game.load(save).history != game.history:
            raise ValueError(f"{save} holds another game: give it as FILE, or save elsewhere")
        game.save(save)
    print(_HELP)
    advised = None
    while True:
        state = game.state
        if state != advised and state.phase != "deal":
            print(f"\n{state}" + ("" if state.to_move is None else f"\n\n{advise(state)}"))
        advised = state
        try:
            line = input(_question(state)).strip()
        except EOFError:
            return
        if line.lower() in ("quit", "exit"):
            return
        try:
            _obey(game, line)
            if save is not None:
                game.save(save)
        except (ValueError, OSError) as error:
            print(f"Not done: {error}")


def _question(state: State) -> str:
    if state.phase == "deal":
        return f"Deal {counted(state.deal_size, 'card')}> "
    return "Game over> " if state.to_move is None else f"Seat {state.to_move} {state.phase}s> "


def _obey(game: Game, line: str) -> None:
    word, _, rest = line.partition(" ")
    match word.lower():
        case "" | "help":
            print(_HELP)
        case "show":
            print(game.state)
        case "undo":
            take_back(game)
        case "save":
            if not rest.strip():
                raise ValueError("name a file, as in 'save game.json'")
            SAVED_GAME.refuse_others(rest.strip())
            game.save(rest.strip())
        case _:
            game.play(read_move(game.state, line))
            while must_pass(game.state):
                print(f"Seat {game.state.to_move} must pass.")
                game.play(Bid(0))
