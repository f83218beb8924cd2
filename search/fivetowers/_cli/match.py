"""Play a match between bots."""

import argparse
import importlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from .._bots.registry import BOTS
from .._names import DEFAULT_POWERS
from .options import declare_rules, declare_workers


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("specs", nargs="+", metavar="SPEC", help="a spec, or module:Class")
    parser.add_argument("--deals", type=int, required=True, metavar="N")
    declare_rules(parser)
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="of the deals (default: 0)"
    )
    parser.add_argument("--luck", action="store_true", help="also give luck-adjusted results")
    parser.add_argument(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop once it is clear which is nearer the first bot's lead",
    )
    parser.add_argument(
        "--move-limit", type=float, default=60, metavar="SECONDS", help="(default: %(default)s)"
    )
    declare_workers(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="the same command resumes from it")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="a row for each seat of each game")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="ending in .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.epilog = "Each deal is played in every rotation. The last SPEC fills spare seats."
    parser.set_defaults(run=_match)


def _match(arguments: argparse.Namespace) -> None:
    from .._arena.entrants import Entrant  # slow to import
    from .._arena.match import match

    _check_outputs(arguments)
    result = match(
        [Entrant.of(_source(spec), spec) for spec in arguments.specs],
        deals=arguments.deals,
        players=arguments.players,
        powers=DEFAULT_POWERS if arguments.powers is None else arguments.powers,
        house=arguments.house or (),
        seed=arguments.seed,
        luck=arguments.luck,
        sprt=arguments.sprt,
        move_limit=arguments.move_limit,
        out=arguments.out,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        progress=sys.stderr.isatty(),
    )
    print(json.dumps(result.to_dict()) if arguments.json else result)
    if arguments.csv:
        result.to_csv(arguments.csv)
    if arguments.plot:
        result.plot().savefig(arguments.plot)


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Now, and not after hours of games."""
    paths = [path for path in (arguments.out, arguments.csv, arguments.plot) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise ValueError("--out, --csv and --plot each need a file of their own")
    for path in paths:
        if not path.expanduser().absolute().parent.is_dir():
            raise ValueError(f"{path} is in a folder that does not exist")
    if arguments.plot and arguments.plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError("--plot needs a name that ends in .png, .svg or .pdf")


def _source(spec: str) -> Any:
    """Only here is code imported by name: a spec that comes from a file never runs any."""
    parts = re.fullmatch(r"(\w[\w.]*):(\w+)", spec)
    if parts is None or parts[1].lower() in BOTS:
        return spec
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(parts[1]), parts[2])
    except Exception as error:  # whatever the user's module raises
        raise ValueError(f"cannot load {spec}: {type(error).__name__}: {error}") from None
    if not callable(getattr(found, "choose", None)):
        raise ValueError(f"{spec} is neither a class nor an object with choose(state)")
    return found
