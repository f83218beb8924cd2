"""The `fivetowers` command.

A subcommand is a module whose `declare` adds its arguments and names the function that runs it. To
report a mistake that raises ValueError or OSError, which `main` turns into one line and status 2.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

from . import analyse, grade, handout, match, play, sweep, tournament, train

_COMMANDS = {
    "play": (play, "Open the game in JupyterLab."),
    "analyse": (analyse, "Rank the moves of a position, review a game, or follow a real one."),
    "match": (match, "Play a match between bots."),
    "tournament": (tournament, "Rate many bots, such as a folder of hand-ins."),
    "sweep": (sweep, "Measure a bot at each setting of its options."),
    "handout": (handout, "Make students' copies of the notebooks, without the solutions."),
    "grade": (grade, "Mark the exercises in a folder of students' notebooks."),
    "train": (train, "Train the evaluator by self-play."),
}
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see '{self.prog} --help')")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # whose encoding may lack a sign of the result
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _Parser(
        prog="fivetowers", description="Play the card game 5 Towers.", allow_abbrev=False
    )
    parser.set_defaults(passes_flags_on=False)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, summary) in _COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.declare(subparser)

    arguments = argparse.Namespace()
    try:
        arguments, other_flags = parser.parse_known_args(argv)
        if other_flags and not arguments.passes_flags_on:
            parser.error(f"unrecognized arguments: {' '.join(other_flags)}")
        arguments.other_flags = other_flags
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        print("fivetowers:", *str(error).splitlines(), file=sys.stderr)
        return play.MISTAKE
    except KeyboardInterrupt:
        if getattr(arguments, "out", None):
            print("fivetowers: stopped. The same command resumes.", file=sys.stderr)
        return _INTERRUPTED
    return 0
