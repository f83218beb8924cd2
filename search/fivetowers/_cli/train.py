"""Train the evaluator by self-play."""

import argparse
import math
from dataclasses import fields
from pathlib import Path

from .._learning.training import Recipe, train
from .options import declare_rules, declare_workers


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("trained.weights"),
        metavar="FILE",
        help="the weights, which are also the checkpoint; FILE.svg gets the learning curve "
        "(default: %(default)s)",
    )
    usual = Recipe()
    declare_rules(parser)
    parser.set_defaults(players=usual.players)
    for flag, field, kind, meaning in [
        ("--games", "games", int, "of self-play"),
        ("--seed", "seed", int, "of the first weights and of every deal"),
        ("--rate", "rate", float, "of learning at the start; it falls steadily"),
        ("--lambda", "decay", float, "0 learns from the next round, 1 from the final scores"),
    ]:
        parser.add_argument(
            flag,
            dest=field,
            type=kind,
            default=getattr(usual, field),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
    parser.add_argument(
        "--start", metavar="FILE", help="weights to begin with, or 'shipped' (default: random)"
    )
    declare_workers(parser)
    parser.add_argument(
        "--minutes",
        type=float,
        default=math.inf,
        metavar="N",
        help="pause at the first checkpoint after this long",
    )
    parser.epilog = "The same command resumes a run that was paused, interrupted or killed."
    parser.set_defaults(run=_train)


def _train(arguments: argparse.Namespace) -> None:
    names = [field.name for field in fields(Recipe)] + ["minutes", "jobs", "scheduler"]
    run = train(arguments.out, **{name: getattr(arguments, name) for name in names})
    out = run.path
    if run.played < run.games:
        print(f"Paused after {run.played:,} of {run.games:,} games. The same command resumes.")
    print(f"Play it as mcts:weights={out}. The learning curve is in {out}.svg.")
