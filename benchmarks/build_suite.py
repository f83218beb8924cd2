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
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from seeds import derived_seed
from tqdm import tqdm

import fivetowers as ft

SUITES = Path(__file__).parents[1] / "search" / "fivetowers" / "_arena" / "suite" / "positions"
PLAYER = "mcts:simulations=1,solver=false"  # the evaluator alone, with softmax rivals
MOST_CHANCE = 0.3  # that a decision is chosen: that of one whose two best moves look equal
LEAST_CHANCE = 0.03
CLOSE = 1.4  # points: a decision with this gap is chosen e times less often
# A race: at each stage, the moves within so many points of the best get so many fresh games.
# They are divided by the number of players, as a game for four is less noisy and takes longer.
STAGES = ((3.0, 200), (1.2, 800), (0.5, 3200))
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


def worths(state: ft.State, seed: int) -> dict[ft.Action, NDArray[np.float64]]:
    """For each of the better moves: [first or second rollout][win or margin]."""
    with contextlib.suppress(ft.Unsolvable):
        return both_halves(ft.solve(state, seconds=SOLVER_SECONDS).moves)
    ranked = ft.analyse(state, f"mcts:solver=false,seed={seed},simulations=300").moves
    figures, endings = both_halves(ranked), {move.action: ending(state, move) for move in ranked}
    has_replies = state.phase == "bid" and len(state.bids) < state.players - 1
    racing = list(figures)[: None if state.phase == "bid" else MOST_MOVES]
    for stage, (reach, effort) in enumerate(STAGES):
        games = effort // state.players
        margins = {action: figures[action][:, 1].mean() for action in racing}
        racing = [action for action in racing if margins[action] > max(margins.values()) - reach]
        if len({endings[action] for action in racing}) == 1 and (stage or not has_replies):
            break
        for half in range(2):
            own_seed = derived_seed(seed, stage, half)
            # The search must foresee the replies, which the rollouts then take as given.
            scout = f"mcts:solver=false,seed={own_seed},simulations={300 + games * has_replies}"
            options = {"rounds": ROUNDS, "spec": scout, "jobs": 1, "progress": False}
            rolled = ft.rollout(state, games, own_seed, moves=racing, **options).moves
            # A move that is out of the race keeps its distance from those that are in it.
            shift = np.mean([(m.win, m.margin) - figures[m.action][half] for m in rolled], axis=0)
            for each in figures.values():
                each[half] += shift
            for move in rolled:
                figures[move.action][half] = move.win, move.margin
                endings[move.action] = ending(state, move)
    return figures


def both_halves(moves: Iterable[ft.RankedMove]) -> dict[ft.Action, NDArray[np.float64]]:
    return {move.action: np.array([(move.win, move.margin)] * 2) for move in moves}


def cases_of(players: int, base: bool, part: str, number: int) -> list[dict[str, Any]]:
    seed = derived_seed("base suite" if base else "suite", players, part, number)
    game = ft.Game(players, seed, powers=[] if base else None)
    rng, player, cases = random.Random(seed), ft.bot(PLAYER), []
    while (state := game.state).phase != "over":
        analysis = player.analyse(state)
        if rng.random() < (chance := chance_of(state, analysis)):
            moves = {
                str(action): [[round(win, 4), round(margin, 2)] for win, margin in halves.tolist()]
                for action, halves in worths(state, rng.getrandbits(32)).items()
            }
            weight = round(1 / chance, 2)
            cases.append({"weight": weight, "position": state.to_dict(), "moves": moves})
        game.play(analysis.moves[0].action)
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int, choices=[2, 3, 4])
    parser.add_argument("part", choices=["tune", "report"])
    parser.add_argument("--base", action="store_true", help="the base game, with no powers")
    parser.add_argument("--games", type=int, default=100, help="from which positions are drawn")
    parser.add_argument("--jobs", type=int, default=-1, help="cores to use (default: all)")
    parser.add_argument("--out", type=Path, default=SUITES, help="the folder")
    given = parser.parse_args()
    path = given.out / f"{given.players}-players{'-base' * given.base}-{given.part}.json.gz"
    suite = {"version": 1, "games": []}
    if path.exists():
        suite = json.loads(gzip.decompress(path.read_bytes()))
    numbers = range(len(suite["games"]), given.games)
    tasks = (joblib.delayed(cases_of)(given.players, given.base, given.part, n) for n in numbers)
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
