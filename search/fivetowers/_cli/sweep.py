"""Measure a bot at each setting of a grid."""

import argparse
import ast
from pathlib import Path
from typing import Any

from .._names import unknown
from .entrants import declare_games, files_read, game_options, read_bots
from .outputs import check_outputs, declare_outputs, prints_to_stderr, report


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help="a spec, module:Class, a .py file or a notebook")
    parser.add_argument(
        "grid", nargs="+", metavar="OPTION=VALUES", help="as in simulations=5,50,500"
    )
    parser.add_argument("--against", metavar="SPEC", help="(default: greedy, or none with --suite)")
    parser.add_argument("--deals", type=int, metavar="N", help="for each setting (default: 100)")
    parser.add_argument(
        "--suite",
        nargs="?",
        const="report",
        choices=("report", "tune"),
        help="score on that part of the suite of rolled-out positions",
    )
    parser.add_argument("--suite-games", type=int, metavar="N", help="only its first N games")
    declare_games(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the same command resumes from it")
    declare_outputs(parser, "a row for each setting")
    parser.add_argument("--x", metavar="OPTION", help="what --plot draws along: an option, or time")
    parser.epilog = "Several options are tried in every combination, all on the same deals."
    parser.set_defaults(run=_sweep)


def _sweep(arguments: argparse.Namespace) -> None:
    from .._arena.sweep.sweep import sweep  # slow to import

    grid = _read_grid(arguments.grid)
    if arguments.x not in (None, *grid, "time"):
        raise ValueError(unknown("thing to plot against", arguments.x, (*grid, "time")))
    with prints_to_stderr():
        bots = read_bots([arguments.bot], apart=False)
        rivals = read_bots([arguments.against] if arguments.against else [], apart=False)
        values = [Path(value) for each in grid.values() for value in each if isinstance(value, str)]
        check_outputs(arguments, [*files_read(bots + rivals), *values])
        result = sweep(
            bots,
            grid,
            against=rivals or None,
            suite=arguments.suite or False,
            suite_games=arguments.suite_games,
            **game_options(arguments),
        )
    report(result, arguments, x=arguments.x)


def _read_grid(words: list[str]) -> dict[str, list[Any]]:
    grid = {}
    for word in words:
        option, _, values = (part.strip() for part in word.partition("="))
        if not option or not values:
            raise ValueError(f"write {word!r} as OPTION=VALUES, as in simulations=5,50,500")
        if option in grid:
            raise ValueError(f"the option {option!r} is given twice")
        grid[option] = [_value(text.strip()) for text in values.split(",") if text.strip()]
    return grid


def _value(text: str) -> Any:
    """A number, a switch or None, and otherwise the text itself."""
    words = {"true": True, "false": False, "inf": float("inf")}
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
