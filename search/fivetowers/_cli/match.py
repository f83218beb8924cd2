"""Play a match between bots."""

import argparse
from pathlib import Path

from .entrants import declare_games, files_read, game_options, read_bots
from .outputs import check_outputs, declare_outputs, prints_to_stderr, report


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "specs", nargs="+", metavar="SPEC", help="a spec, module:Class, a .py file or a notebook"
    )
    parser.add_argument("--deals", type=int, required=True, metavar="N")
    parser.add_argument(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop once it is clear which is nearer the first bot's lead",
    )
    declare_games(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="the same command resumes from it")
    declare_outputs(parser, "a row for each seat of each game")
    parser.epilog = "Each deal is played in every rotation. The last SPEC fills spare seats."
    parser.set_defaults(run=_match)


def _match(arguments: argparse.Namespace) -> None:
    from .._arena.match import match  # slow to import

    with prints_to_stderr():
        bots = read_bots(arguments.specs, apart=False)
        check_outputs(arguments, files_read(bots))
        result = match(bots, sprt=arguments.sprt, **game_options(arguments))
    report(result, arguments)
