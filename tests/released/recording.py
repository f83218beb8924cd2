"""Records the moves and figures of seeded bots. It uses only names that the release had.

Run it as a script with the release installed, never with today's code. It writes `moves.json` and
`figures.json` into `RELEASE`.
"""

import json
import math
from pathlib import Path
from typing import NamedTuple

import fivetowers as ft

RELEASE = Path(__file__).with_name("0adc7c7")


def by_score(state):
    odds = [math.exp(score / 10) for score in state.scores()]
    return [each / sum(odds) for each in odds]


class Case(NamedTuple):
    """A bot and a game. No budget is a time, so the moves are the same at every run."""

    spec: str
    players: int
    powers: tuple[str, ...] | None = None
    house: tuple[str, ...] = ()

    def __str__(self):
        powers = [] if self.powers is None else ["+".join(self.powers) or "no powers"]
        return ", ".join([self.spec, f"{self.players} players", *powers, *self.house])

    def bot(self):
        spec = self.spec.replace("weights=", f"weights={RELEASE}/")
        if spec.endswith(",evaluator=by_score"):
            return ft.bot(spec.removesuffix(",evaluator=by_score"), evaluator=by_score, seed=5)
        return ft.bot(spec, seed=5)

    def game(self):
        return ft.Game(self.players, sum(str(self).encode()), self.powers, house=self.house)


GAMES = [
    Case("random", 2),
    Case("random", 5, ()),
    Case("greedy", 2),
    Case("greedy", 4, ("tree", "pairs")),
    Case("beginner", 2),
    Case("beginner", 3),
    Case("casual", 2, ()),
    Case("casual", 5),
    Case("strong", 2),
    Case("strong", 4, house=("starter_rotates", "full_last_display")),
    Case("uct:simulations=100", 2),
    Case("uct:simulations=60,exploration=0.3", 4, ()),
    Case("uct:simulations=60,threads=2", 3),
    Case("uct:simulations=60,evaluator=network", 5),
    Case("uct:simulations=60,evaluator=heuristic", 2),
    Case("uct:simulations=30,evaluator=by_score", 3),
    Case("expectimax:rounds=1", 3),
    Case("expectimax:rounds=1,weights=trained.weights", 3),
    Case("expectimax:rounds=1,evaluator=rollouts", 2),
    Case("expectimax:rounds=1,evaluator=by_score", 4),
    Case("expectimax:rounds=2,samples=4", 2),
    Case("expectimax:rounds=2,samples=4,threads=2", 4, ("scrap", "sand")),
    Case("expectimax:rounds=2,simulations=30,evaluator=heuristic", 5),
    Case("expectimax:rounds=3,samples=2", 2, ()),
    Case("expectimax:rounds=3,samples=2", 3),
]
ANALYSES = [
    Case("greedy", 2),
    Case("uct:simulations=2000", 2),
    Case("uct:simulations=500,threads=2,evaluator=network", 4),
    Case("expectimax:rounds=1", 5),
    Case("expectimax", 2),
    Case("expectimax:rounds=3,samples=4", 3),
]


def moves(case):
    """A whole game with this bot in every seat."""
    game, bot = case.game(), case.bot()
    while game.state.phase != "over":
        game.play(bot.choose(game.state))
    return [str(action) for action in game.history if not isinstance(action, ft.Deal)]


def figures(case):
    """The analyses of a game's first bid, of a build in its middle, and of its last bid."""
    game, greedy, states = case.game(), ft.bot("greedy"), []
    while game.state.phase != "over":
        states.append(game.state)
        game.play(greedy.choose(game.state))
    builds = [state for state in states if state.phase == "build"]
    openings = [state for state in states if state.phase == "bid" and not state.bids]
    chosen = openings[0], builds[len(builds) // 2], openings[-1]
    return [_figures_of(ft.analyse(state, case.bot())) for state in chosen]


def _figures_of(analysis):
    return {
        "effort": [analysis.simulations, analysis.rounds, analysis.proven],
        "moves": [[str(move.action), move.visits] for move in analysis.moves],
        "wins": [round(move.win, 6) for move in analysis.moves],
        "margins": [round(move.margin, 4) for move in analysis.moves],
    }


def write_entries(name, entries):
    """An entry on each line."""
    lines = [f"{json.dumps(str(key))}: {json.dumps(value)}" for key, value in entries.items()]
    (RELEASE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    write_entries("moves.json", {case: ";".join(moves(case)) for case in GAMES})
    write_entries("figures.json", {case: figures(case) for case in ANALYSES})
