"""Pickles a release's bots and results, and records what must be read back from each.

Run it as a script with the release installed, never with today's code. It writes `pickles/` and
`pickles.json` into `RELEASE`.
"""

import contextlib
import json
import pickle
import tempfile
from pathlib import Path

from recording import RELEASE, by_score, write_entries

import fivetowers as ft

STATE = ft.Game(3, seed=1).state


def _frame(frame):
    return json.loads(frame.to_json(orient="columns", double_precision=5, default_handler=str))


def _attributes(*names):
    return lambda result: {name: str(getattr(result, name)) for name in names}


def _bot(bot):
    return {"spec": repr(bot), "move": str(bot.choose(STATE))}


def _analyst(bot):
    return _bot(bot) | {"visits": [move.visits for move in bot.analyse(STATE).moves]}


def _analysis(analysis):
    effort = _attributes("simulations", "rounds", "proven", "seconds")(analysis)
    return effort | _frame(analysis.to_frame()) | {"wins": [m.wins for m in analysis.moves]}


def _review(review):
    return {
        "names": review.names,
        "game": review.game.to_dict(),
        "moves": _frame(review.to_frame()),
        "splits": _frame(review.split_frame()),
        "costliest": [move.index for move in review.costliest()],
        "page names the players": all(name in review.to_html() for name in review.names),
    }


def _match(result):
    return {
        "totals": result.to_dict(),
        "games": _frame(result.games_frame()),
        "last game": result.game(result.games - 1).state.scores(),
    }


def _tournament(result):
    games = {str(pair): match.games for pair, match in result.matches.items()}
    return _frame(result.to_frame()) | {"games of": games}


# How to read each kind of pickle, by the first word of its name.
READERS = {
    "bot": _bot,
    "analyst": _analyst,
    "analysis": _analysis,
    "move": _attributes("action", "win", "margin", "visits", "error", "line", "wins", "margins"),
    "comparison": lambda result: _frame(result.to_frame()) | {"agree": result.agree},
    "explanation": _attributes(
        *("action", "text", "display_worth", "denies", "points_now"),
        *("room_before", "room_after", "power_gains"),
    ),
    "review": _review,
    "node": _attributes("path", "action", "kind", "seat", "visits", "prior", "value"),
    "simulation": _attributes("before", "selected", "added", "wins", "after"),
    "partial": _attributes("steps", "owed", "display", "may_recover"),
    "parts": _attributes("cards", "caps", "tallest", "pairs", "rubble"),
    "error": lambda error: {"kind": type(error).__name__, "message": str(error)},
    "match": _match,
    "failure": _attributes("game", "spec", "fault", "game_seed", "bot_seed"),
    "sprt": _attributes("verdict"),
    "tournament": _tournament,
    "training": lambda result: _frame(result.to_frame()) | {"played": result.played},
}


def contents_of(name, result):
    return json.loads(json.dumps(READERS[name.partition("-")[0]](result)))


class _Resigner:
    def choose(self, state):
        raise RuntimeError("I resign")


def _last_rounds():
    game, greedy = ft.Game(2, seed=5), ft.bot("greedy")
    while game.state.cycle == 1 or len(game.state.draw_pile) > 10 or game.state.bids:
        game.play(greedy.choose(game.state))
    game, bots = ft.Game(start=game.state, seed=5), [ft.bot("random"), greedy]
    while game.state.phase != "over":
        last_decision = game.state
        game.play(bots[game.state.to_move].choose(game.state))
    return game, last_decision


def _results(folder):
    game, last_decision = _last_rounds()
    won = STATE.apply(ft.Bid(3)).apply(ft.Bid(0)).apply(ft.Bid(0))
    analysis, tree = ft.analyse(STATE, "mcts:simulations=50"), ft.SearchTree(STATE, "uct")
    tree.run(50)
    quietly = {"jobs": 1, "progress": False}
    return {
        "bot-random": ft.bot("random:seed=3"),
        "bot-beginner": ft.bot("beginner:seed=3"),
        "analyst-master": ft.bot("master:simulations=30"),
        "analyst-uct": ft.bot("uct:simulations=200,exploration=0.3,threads=2,seed=3"),
        "analyst-expectimax": ft.bot("expectimax:rounds=2,samples=3,evaluator=heuristic"),
        "analyst-weights": ft.bot("mcts:simulations=50,weights=trained.weights"),
        "analyst-function": ft.bot("mcts", simulations=20, evaluator=by_score),
        "analysis": analysis,
        "analysis-proven": ft.solve(last_decision),
        "move": analysis.moves[0],
        "comparison": ft.compare(STATE, "greedy", "uct:simulations=50"),
        "explanation": ft.explain(won, spec="mcts:simulations=20"),
        "review": ft.review(game, "mcts:simulations=20", names=["Ann", "Bo"], progress=False),
        "node": tree.children()[0],
        "simulation": tree.step(),
        "partial": won.start_build().apply(won.start_build().legal_steps()[0]),
        "parts": game.state.score_parts(1),
        "error-action": ft.IllegalAction("a reason"),
        "error-position": ft.InvalidPosition("a reason"),
        "error-solver": ft.Unsolvable("a reason"),
        "match": ft.MatchResult.load("match.jsonl"),
        "failure": next(ft.match(_Resigner, "random", deals=1, **quietly).failures()),
        "sprt": ft.match("greedy", "random", deals=40, sprt=(0, 200), **quietly).sprt,
        "tournament": ft.tournament("random", "greedy", "casual", deals=2, **quietly),
        "training": ft.train(folder / "mine.weights", games=64, **quietly),
    }


class _Pickler(pickle.Pickler):
    def reducer_override(self, value):
        """Keep only a path's name, so that it is looked for in the working folder."""
        return (Path, (value.name,)) if isinstance(value, Path) else NotImplemented


if __name__ == "__main__":
    with contextlib.chdir(RELEASE), tempfile.TemporaryDirectory() as scratch:
        results = _results(Path(scratch))
        Path("pickles").mkdir(exist_ok=True)
        for name, result in results.items():
            with Path("pickles", f"{name}.pickle").open("wb") as file:
                _Pickler(file).dump(result)
        write_entries("pickles.json", {name: contents_of(name, results[name]) for name in results})
