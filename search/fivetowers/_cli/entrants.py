"""Bots as they are named on the command line."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._bots.kinds import BOTS
from .._bots.registry import bot
from .._names import DEFAULT_POWERS
from .options import declare_rules, declare_workers


def declare_games(parser: argparse.ArgumentParser) -> None:
    """The flags of every command that plays matches."""
    declare_rules(parser)
    parser.add_argument(
        "--seed",
        type=int,
        metavar="S",
        help="of the deals (default: 0, or a fresh one with hand-ins)",
    )
    parser.add_argument("--luck", action="store_true", help="also adjust the results for luck")
    parser.add_argument(
        "--move-limit", type=float, default=60, metavar="SECONDS", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--start-limit",
        type=float,
        metavar="SECONDS",
        help="for loading and making a bot (default: 120, or the move limit if that is more)",
    )
    declare_workers(parser)


def game_options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = ("deals", "players", "seed", "luck", "move_limit", "start_limit", "out", "jobs")
    given = {name: getattr(arguments, name) for name in (*names, "scheduler")}
    return {name: value for name, value in given.items() if value is not None} | {
        "powers": DEFAULT_POWERS if arguments.powers is None else arguments.powers,
        "house": arguments.house or (),
        "progress": sys.stderr.isatty(),
    }


def read_bots(words: Iterable[str], apart: bool) -> list[Any]:
    """Only here is code imported by name: a spec that comes from a file never runs any.

    If it is to run `apart`, a `module:Class` is left for the workers to import.
    """
    from .._arena.entrants.entrant import Entrant  # slow to import
    from .._arena.entrants.programs import Importable

    def read(word: str) -> Any:
        if word.partition(":")[0].strip().lower() in BOTS:
            return Entrant.of(word)
        if parts := re.fullmatch(r"(\w[\w.]*):(\w+)", word):
            found = Importable.find(*parts.groups()) if apart else _imported(*parts.groups())
            return Entrant.of(found, word)
        return Path(word) if word and os.path.exists(word) else word

    return list(map(read, words))


def files_read(bots: Iterable[Any]) -> Iterator[Path]:
    """Those that the command line names."""
    for each in bots:
        if isinstance(each, str | Path):
            yield Path(each)
        elif each.is_program:
            yield each.source.path
        elif each.built_in:
            yield from files_of_spec(each.source)
        elif file := getattr(sys.modules.get(each.label.partition(":")[0]), "__file__", None):
            yield Path(file)


def files_of_spec(spec: str) -> list[Path]:
    named = map(bot(spec).options.get, ("weights", "evaluator"))
    return [Path(name) for name in named if isinstance(name, str) and os.path.exists(name)]


def _imported(module: str, name: str) -> Any:
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module), name)
    except Exception as error:  # whatever the user's module raises
        raise ValueError(f"cannot load {module}:{name}: {type(error).__name__}: {error}") from None
    if not (callable(found) or callable(getattr(found, "choose", None))):
        raise ValueError(f"{module}:{name} is neither a class nor an object with choose(state)")
    return found
