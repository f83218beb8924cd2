"""Build the suite behind `ft.suite_loss`: close decisions from self-play, each rolled out twice.

The same command resumes, and a larger --games extends what is there.
"""

import argparse
import contextlib
import functools
import gzip
import json
import math
import random
from pathlib import Path
from typing import Any

import joblib
from seeds import derived_seed
from tqdm import tqdm

import fivetowers as ft

SUITES = Path(__file__).parents[1] / "search" / "fivetowers" / "_arena" / "suites"
PLAYER = "mcts:simulations=1,solver=false"  # the evaluator alone, with softmax rivals
MOST_CHANCE = 0.3  # that a decision is chosen: that of one whose two best moves look equal
LEAST_CHANCE = 0.01
CLOSE = 1.4  # points: a decision with this gap is chosen e times less often
REACH = 3  # points: a move that the search puts further behind is not rolled out
MOST_MOVES = 5
ROUNDS = 6  # later rounds add much noise, and change the differences between moves very little
SOLVER_SECONDS = 0.3


def ending(state: ft.State, move: ft.RankedMove) -> ft.State:
    return functools.reduce(ft.State.apply, move.line, state)


def chance_of(state: ft.State, analysis: ft.Analysis) -> float:
    """About in step with what the evaluator is likely to lose there."""
    best, *others = analysis.moves
    close = CLOSE * (1.5 if len(state.draw_pile) <= 15 else 1)  # it errs more as a pile ends
    gaps = [
        abs(best.margin - move.margin) / close + (ending(state, move) == ending(state, best))
        for move in others
        if abs(best.margin - move.margin) > 0.02 or ending(state, move) != ending(state, best)
    ]
    return max(MOST_CHANCE * math.exp(-min(gaps)), LEAST_CHANCE) if gaps else 0


def worths(state: ft.State, rollouts: int, seed: int) -> dict[str, list[list[float]]]:
    """For each of the better moves, its win and margin in two rollouts."""
    with contextlib.suppress(ft.Unsolvable):
        solved = ft.solve(state, seconds=SOLVER_SECONDS).moves
        return {
            str(move.action): [[round(move.win, 4), round(move.margin, 2)]] * 2 for move in solved
        }
    # The search must foresee the replies, which the rollouts then take as given.
    has_replies = state.phase == "bid" and len(state.bids) < state.players - 1
    scout = f"mcts:solver=false,seed={seed},simulations={1500 if has_replies else 300}"
    ranked = ft.analyse(state, scout).moves
    near = [move for move in ranked if move.margin > ranked[0].margin - REACH]
    moves = near if state.phase == "bid" else near[:MOST_MOVES]
    figures = {move.action: [] for move in ranked}
    for half in range(2):
        if len({ending(state, move) for move in moves}) > 1 or has_replies:
            rolled = ft.rollout(
                state,
                rollouts,
                seed + half,
                moves=[move.action for move in moves],
                rounds=ROUNDS,
                spec=scout,
                jobs=1,
                progress=False,
            ).moves
        else:
            rolled = moves
        win, margin = (
            (sum(getattr(m, name) for m in rolled) - sum(getattr(m, name) for m in moves))
            / len(moves)
            for name in ("win", "margin")
        )
        # A clearly worse move keeps the search's figures, on the rollout's level.
        known = {move.action: (move.win + win, move.margin + margin) for move in ranked}
        known |= {move.action: (move.win, move.margin) for move in rolled}
        for action, (win, margin) in known.items():
            figures[action].append([round(win, 4), round(margin, 2)])
    return {str(action): each for action, each in figures.items()}


def cases_of(players: int, part: str, number: int, rollouts: int) -> list[dict[str, Any]]:
    seed = derived_seed("suite", players, part, number)
    game, rng, player, cases = ft.Game(players, seed), random.Random(seed), ft.bot(PLAYER), []
    while (state := game.state).phase != "over":
        analysis = player.analyse(state)
        if rng.random() < (chance := chance_of(state, analysis)):
            moves = worths(state, rollouts, rng.getrandbits(32))
            weight = round(1 / chance, 2)
            cases.append({"weight": weight, "position": state.to_dict(), "moves": moves})
        game.play(analysis.moves[0].action)
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int, choices=[2, 4])
    parser.add_argument("part", choices=["tune", "report"])
    parser.add_argument("--games", type=int, default=100, help="from which positions are drawn")
    parser.add_argument("--rollouts", type=int, default=160, help="games a move, in each of two")
    parser.add_argument("--jobs", type=int, default=-1, help="cores to use (default: all)")
    parser.add_argument("--out", type=Path, default=SUITES, help="the folder")
    given = parser.parse_args()
    path = given.out / f"{given.players}-players-{given.part}.json.gz"
    suite = {"version": 1, "games": []}
    if path.exists():
        suite = json.loads(gzip.decompress(path.read_bytes()))
    numbers = range(len(suite["games"]), given.games)
    tasks = (
        joblib.delayed(cases_of)(given.players, given.part, n, given.rollouts) for n in numbers
    )
    for cases in tqdm(
        joblib.Parallel(given.jobs, return_as="generator")(tasks), total=len(numbers)
    ):
        suite["games"].append(cases)
        draft = path.with_suffix(".draft")
        draft.write_bytes(gzip.compress(json.dumps(suite, separators=(",", ":")).encode(), mtime=0))
        draft.replace(path)
    print(f"{path} has {sum(map(len, suite['games']))} positions of {len(suite['games'])} games.")


if __name__ == "__main__":
    main()
