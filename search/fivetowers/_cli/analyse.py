"""Rank the moves of a position, review a finished game, or follow a real one."""

import argparse
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .._analysis.explain import Explainer
from .._analysis.reading import read_game
from .._analysis.reasons.reasoner import Promises
from .._analysis.review.review import move_rows, split_rows
from .._analysis.review.reviewer import review
from .._bots.registry import analyse, evaluator_of, search_bot
from .._names import numbered_seats, with_names
from .._play.saves.autosave import saved_names
from .._rules.game import Game
from .._rules.state import State
from .entrants import files_of_spec
from .following import follow
from .options import declare_rules
from .outputs import check_outputs


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a saved game or a position")
    parser.add_argument("--game", type=int, metavar="N", help="if FILE holds a match's results")
    parser.add_argument("--bot", metavar="SPEC", help="the search to ask (default: mcts)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--html", type=Path, metavar="OUT", help="write the game's review there")
    parser.add_argument(
        "--follow",
        action="store_true",
        help="ask for each deal and move as it happens, and advise; with no FILE, in a new game",
    )
    parser.add_argument("--save", type=Path, metavar="OUT", help="with --follow: after every move")
    declare_rules(parser)
    parser.epilog = "A finished game gets a review. The last three flags set up a new game."
    parser.set_defaults(run=_analyse)


def _analyse(arguments: argparse.Namespace) -> None:
    _check_flags(arguments)
    spec = arguments.bot or "mcts"
    search_bot(spec)
    # --save may name FILE: a game that is followed goes on in its own file.
    own_file = [Path(arguments.file)] if arguments.file and not arguments.follow else []
    check_outputs(arguments, [*own_file, *files_of_spec(spec)])
    if arguments.game is not None:
        from .._arena.results.match_result import MatchResult  # slow to import

        game = MatchResult.load(arguments.file).game(arguments.game)
    elif arguments.file is None:
        game = Game(arguments.players, 0, arguments.powers, None, "manual", arguments.house)
    else:
        game = read_game(arguments.file, deals="manual")
    origin = arguments.file if arguments.game is None else None
    names = saved_names(origin) or numbered_seats(game.state.players)
    if arguments.follow:
        follow(game, origin, partial(_text, spec=spec, promises={}), arguments.save)
    elif arguments.html or (game.state.phase == "over" and (game.history or game.earlier)):
        _review(game, names, arguments)
    elif game.state.to_move is None:
        due = game.state.phase == "deal"
        why = "a deal is due: add --follow to enter it" if due else "the game is over"
        raise ValueError(f"{arguments.file}: {why}")
    elif arguments.json:
        print(json.dumps(_ranking(game.state, names, spec), indent=1))
    else:
        print(f"{with_names(str(game.state), names)}\n\n{_text(game.state, names, spec, {})}")


def _check_flags(arguments: argparse.Namespace) -> None:
    sets_up = (arguments.players, arguments.powers, arguments.house) != (None, None, None)
    if arguments.file is None and not arguments.follow:
        raise ValueError("name a FILE to analyse, or add --follow to enter a game as it is played")
    if arguments.file is not None and sets_up:
        raise ValueError("FILE has its own players, powers and house rules: leave those flags out")
    if arguments.follow and (arguments.json or arguments.html):
        raise ValueError("--follow talks with you, so it takes neither --json nor --html")
    if arguments.game is not None and arguments.file is None:
        raise ValueError("--game goes with a FILE of a match's results")
    if arguments.save and not arguments.follow:
        raise ValueError("--save goes with --follow")


def _explainer(state: State, names: Sequence[str], spec: str, promises: Promises) -> Explainer:
    return Explainer(state, names, evaluator_of(search_bot(spec)), promises=promises)


def _text(state: State, names: Sequence[str], spec: str, promises: Promises) -> str:
    analysis = analyse(state, spec)
    why = _explainer(state, names, spec, promises).reasoner.reason(analysis.moves[0], analysis)
    futures = "".join(f"\n  {future.text}" for future in why.futures)
    return f"{analysis}\n\nBest: {why.advice}. {why.text}{futures}"


def _ranking(state: State, names: Sequence[str], spec: str) -> dict[str, Any]:
    analysis, explainer = analyse(state, spec), _explainer(state, names, spec, {})
    moves = [
        {
            "action": str(move.action),
            "win": move.win,
            "margin": move.margin,
            "visits": move.visits,
            "error": move.error if move.error >= 0 else None,
            "line": [str(action) for action in move.line],
            "why": explainer.reasoner.reason(move, analysis).text,
        }
        for move in analysis.moves
    ]
    return {
        "phase": state.phase,
        "to_move": state.to_move,
        "bot": spec,
        "simulations": analysis.simulations,
        "rounds": analysis.rounds,
        "proven": analysis.proven,
        "cut_short": analysis.cut_short,
        "moves": moves,
    }


def _review(game: Game, names: Sequence[str], arguments: argparse.Namespace) -> None:
    found = review(game, *filter(None, [arguments.bot]), names=names, progress=sys.stderr.isatty())
    if arguments.html:
        found.save_html(arguments.html)
    if arguments.json:
        rows = {"moves": move_rows(found), "players": split_rows(found)}
        print(json.dumps({"phase": game.state.phase, **rows}, indent=1))
    else:
        print(f"{with_names(str(game.state), names)}\n\n{found!r}")
