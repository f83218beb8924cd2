"""Reviewing a game: a search for each round, the solver for the end, and then the accounts."""

import dataclasses
import itertools
import os
import reprlib
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

import numpy as np
from numpy.typing import NDArray

from .._bots.base import Bot
from .._bots.pondering import LONGEST_PROOF_SECONDS, Pondering, mcts_bot
from .._bots.registry import BuiltInBot, evaluator_of
from .._planning.evaluator import steady_value
from .._rules.actions import Deal
from .._rules.game import Game
from .._search.endgame import solve_with
from .._search.results import Analysis, RankedMove, Unsolvable
from .._search.running import SLICE_SECONDS
from .grades import verdict_on
from .history import Transition, copy_game, moves_of, round_number
from .reading import read_names
from .review import PlayerReview, ReviewedMove, Split
from .reviewing import Review

REVIEWER = "mcts:simulations=600"
PROOF_SECONDS = 5.0  # for the whole game

Decisions = dict[int, Transition]  # by their index in the history


def review(
    game: Game,
    spec: str | Bot = REVIEWER,
    *,
    names: Sequence[str] | None = None,
    progress: bool = True,
) -> Review:
    """Grade every move, and split each result into luck and skill. It uses all cores.

    Args:
        game: Finished or not.
        spec: `mcts`, with its budget for each decision.
        names: What to call the players.
        progress: Whether to show a progress bar.
    """
    from tqdm.auto import tqdm  # slow to import

    form = "Reviewing {percentage:3.0f}%|{bar}|"
    with tqdm(total=1, bar_format=form, leave=False, disable=not progress) as bar:
        return review_game(game, spec, names, lambda share: bar.update(share - bar.n))


def review_game(
    game: Game,
    spec: str | Bot = REVIEWER,
    names: Sequence[str] | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
    stop: threading.Event | None = None,
) -> Review:
    """Raises CancelledError soon after `stop` is set."""
    if not isinstance(game, Game):
        raise TypeError(f"a review needs a Game, not {reprlib.repr(game)}: Game.load reads a file")
    judge = mcts_bot(spec, "a review")
    evaluator = evaluator_of(judge)
    game, names = copy_game(game), read_names(names, game.state.players)
    decisions = {i: m for i, m in enumerate(moves_of(game)) if not isinstance(m.action, Deal)}
    if not decisions:
        raise ValueError("there is nothing to review: nobody has moved yet")

    analyses = _analyse_all(game, decisions, judge, on_progress, stop or threading.Event())
    moves = []
    for index, (state, action, _) in decisions.items():
        played = verdict_on(state, action, analyses[index], evaluator).played
        moves.append(ReviewedMove(state, analyses[index], played, index, round_number(game, index)))
    if game.start.phase == "deal":
        start = np.array(steady_value(evaluator, game.start))
    else:
        start = _figures(moves[0].best)
    return Review(game, tuple(moves), _accounts(names, start, moves), evaluator)


def _analyse_all(
    game: Game,
    decisions: Decisions,
    judge: BuiltInBot,
    on_progress: Callable[[float], object],
    stop: threading.Event,
) -> dict[int, Analysis]:
    rounds = itertools.groupby(decisions.items(), lambda item: round_number(game, item[0]))
    halt = threading.Event()
    with ThreadPoolExecutor(os.cpu_count(), "fivetowers-review") as pool:
        try:
            proofs = pool.submit(_prove_the_end, decisions, halt)
            jobs = [pool.submit(_search_round, dict(moves), judge, halt) for _, moves in rounds]
            jobs.append(proofs)  # last, so that a proof replaces an estimate
            while waiting := wait(jobs, 5 * SLICE_SECONDS).not_done:
                on_progress(1 - len(waiting) / len(jobs))
                if stop.is_set():
                    raise CancelledError
        finally:
            halt.set()
    on_progress(1)
    return {index: analysis for job in jobs for index, analysis in job.result().items()}


def _search_round(
    decisions: Decisions, judge: BuiltInBot, halt: threading.Event
) -> dict[int, Analysis]:
    """One tree serves the round, and is read at the end, so that its decisions agree."""
    pondering = Pondering(next(iter(decisions.values())).before, judge)
    for state, action, _ in decisions.values():
        pondering.turn_to(state, action)
        while not pondering.finished:
            if halt.is_set():
                return {}
            pondering.think(SLICE_SECONDS)
    analyses = {}
    for index, (state, action, _) in decisions.items():
        pondering.turn_to(state, action)
        analysis = pondering.analysis()
        visits = sum(move.visits for move in analysis.moves)
        analyses[index] = dataclasses.replace(analysis, simulations=visits)
    return analyses


def _prove_the_end(decisions: Decisions, halt: threading.Event) -> dict[int, Analysis]:
    """From the last move backwards. Each is harder than the one after it."""
    deadline, proofs = time.perf_counter() + PROOF_SECONDS, {}
    for index, (state, action, _) in reversed(decisions.items()):
        seconds = min(LONGEST_PROOF_SECONDS, deadline - time.perf_counter())
        try:
            proofs[index] = solve_with(state, action, seconds, halt)
        except Unsolvable:
            break
    return proofs


def _figures(move: RankedMove) -> NDArray[np.float64]:
    """[wins or margins][seat]"""
    return np.array([move.wins, move.margins])


def _accounts(
    names: Sequence[str], start: NDArray[np.float64], moves: Sequence[ReviewedMove]
) -> tuple[PlayerReview, ...]:
    """Between one move and the next, the value moves by luck. At a move, by what it lost.

    A bid's value allows for later bidders' slips. What it gains or loses when they make none is the
    doing of rivals, and no luck.
    """
    luck, own, rivals = np.zeros((3, *start.shape))
    value, allows_for_slips = start, False
    for move in moves:
        account = rivals if allows_for_slips else luck
        account += _figures(move.best) - value
        value, allows_for_slips = _figures(move.played), move.analysis.softmax_rivals
        effect, is_mover = value - _figures(move.best), np.arange(len(names)) == move.seat
        own += effect * is_mover
        rivals += effect * ~is_mover
    parts = np.stack([start, luck, own, rivals], axis=-1).tolist()
    return tuple(
        PlayerReview(name, Split(*win), Split(*margin))
        for name, win, margin in zip(names, *parts, strict=True)
    )
