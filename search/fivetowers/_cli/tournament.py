"""Play a tournament, as between the bots that a class has handed in."""

import argparse
import os
import sys
from pathlib import Path

from .._drawing.svg import printable
from .entrants import declare_games, files_read, game_options, read_bots
from .outputs import check_outputs, declare_outputs, prints_to_stderr, report


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "entrants",
        nargs="+",
        metavar="ENTRANT",
        help="a spec, module:Class, a .py file, a notebook, or a folder of those",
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
        "Entrants run in other processes, but this is no sandbox: their code can do whatever you "
        "can. Run hand-ins that you do not trust in a container or a virtual machine."
    )
    parser.set_defaults(run=_tournament)


def _tournament(arguments: argparse.Namespace) -> None:
    from .._arena.tournament.tournament import tournament  # slow to import

    with prints_to_stderr():
        entrants = read_bots(arguments.entrants, apart=True)
        levels = read_bots(arguments.against or (), apart=True)
        used = set(files_read(entrants + levels))
        check_outputs(arguments, used)
        result = tournament(
            entrants,
            against=levels or None,
            mixed=arguments.mixed,
            anchor=arguments.anchor,
            **game_options(arguments),
        )
    _tell_of_strays(arguments.entrants, used)
    report(result, arguments)


def _tell_of_strays(words: list[str], used: set[Path]) -> None:
    """A student who hands in an archive would otherwise vanish without a word."""
    endings = (".zip", ".rar", ".7z", ".tar", ".gz", ".txt", ".pdf", ".docx", ".pyx", ".ipynb.json")
    files = [file for word in words if os.path.isdir(word) for file in Path(word).iterdir()]
    strays = [f for f in files if f.name.lower().endswith(endings) and f.absolute() not in used]
    if strays:
        names = ", ".join(printable(file.name) for file in sorted(strays))
        print(f"Not entered, being neither .py files nor notebooks: {names}", file=sys.stderr)
