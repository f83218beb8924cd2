"""Play a tournament, as between the bots that a class has handed in."""

import argparse
import sys
from pathlib import Path

from .entrants import declare_games, files_read, game_options, read_bots
from .outputs import check_outputs, declare_outputs, prints_to_stderr, report


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entrants",
        nargs="+",
        metavar="ENTRANT",
        help="a spec, module:Class, a .py file, a notebook, or a folder or a zip of those",
    )
    parser.add_argument("--deals", type=int, required=True, metavar="N", help="in each match")
    parser.add_argument(
        "--against", nargs="+", metavar="SPEC", help="a gauntlet: the entrants play only these"
    )
    parser.add_argument(
        "--mixed", action="store_true", help="with 3 to 5 players: seat different bots together"
    )
    parser.add_argument(
        "--anchor", metavar="NAME", help="the bot at 0 Elo (default: the first spec)"
    )
    parser.add_argument(
        "--own-work",
        action="store_true",
        help="bar the library's bots and its network from the hand-ins",
    )
    declare_games(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="keep the games there; the same command then plays only those that are new",
    )
    parser.add_argument("--html", type=Path, metavar="FILE", help="the standings, as one page")
    declare_outputs(parser, "the standings and the crosstable")
    parser.epilog = (
        "Each hand-in runs in a process of its own, but this is no sandbox: its code can do "
        "whatever you can. Run hand-ins that you do not trust in a container."
    )
    parser.set_defaults(run=_tournament)


def _tournament(arguments: argparse.Namespace) -> None:
    from .._arena.tournament.tournament import tournament  # slow to import

    with prints_to_stderr():
        entrants = read_bots(arguments.entrants, apart=True)
        levels = read_bots(arguments.against or (), apart=True)
        check_outputs(arguments, files_read(entrants + levels))
        result = tournament(
            entrants,
            against=levels or None,
            mixed=arguments.mixed,
            anchor=arguments.anchor,
            own_work=arguments.own_work,
            **game_options(arguments),
        )
    if arguments.json:  # the table has them otherwise
        for line in result.unread:
            print(line, file=sys.stderr)
    report(result, arguments)
