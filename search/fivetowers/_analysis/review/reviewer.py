"""Reviewing a game: a search for each round, the solver for the end, and then the accounts."""

import dataclasses
import itertools
import reprlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._bots.base import Bot
from ..._bots.built_in import BuiltInBot
from ..._bots.driver import LONGEST_PROOF_SECONDS
from ..._bots.registry import evaluator_of, mcts_bot, watch
from ..._planning.evaluator import source_of, steady_value
from ..._planning.luck import luck_of_deals
from ..._progress import progress_bar
from ..._rules.actions import Deal
from ..._rules.deck import derived_seed
from ..._rules.game import Game
from ..._search.endgame import solve_in_slices
from ..._search.results import Analysis, RankedMove, Unsolvable
from ..._search.running import SLICE_SECONDS
from ..._workers import Slices, Threads, count_jobs, to_the_end
from ..grades import verdict_on
from ..history import Transition, copy_game, moves_of, played_parts, round_number
from ..reading import read_names
from .figures import PlayerReview, ReviewedMove, Split
from .joining import joined_review
from .review import Review

REVIEWER = "mcts:simulations=600"
PROOF_SECONDS = 5.0  # for the whole game
LUCK_SAMPLES = 128  # other deals that each is set against, at most

Decisions = dict[int, Transition]  # by their index in the history


def review(
    game: Game,
    spec: str | Bot = REVIEWER,
    *,
    names: Sequence[str] | None = None,
    progress: bool = True,
) -> Review:
    """Grade every move, and split each result into luck and skill.

    It uses all cores, but calls a model of your own from this thread alone, unless `spec` has
    `threads`.

    Args:
        game: Finished or not.
        spec: `mcts`, with the most that it may spend on a decision.
        names: What to call the players.
        progress: Whether to show a progress bar.
    """

    form = "Reviewing {percentage:3.0f}%|{bar}|"
    with progress_bar(total=1, bar_format=form, leave=False, disable=not progress) as bar:
        return to_the_end(review_game(game, spec, names, lambda share: bar.update(share - bar.n)))


def review_game(
    game: Game,
    spec: str | Bot = REVIEWER,
    names: Sequence[str] | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Slices[Review]:
    if not isinstance(game, Game):
        raise TypeError(f"a review needs a Game, not {reprlib.repr(game)}: Game.load reads a file")
    judge = mcts_bot(spec, "a review")
    game, names = copy_game(game), read_names(names, game.state.players)
    if not (parts := played_parts(game)):
        raise ValueError("there is nothing to review: nobody has moved yet")
    reviews: list[Review] = []

    def report(share: float) -> None:
        on_progress((len(reviews) + share) / len(parts))

    for part in parts:
        reviews.append((yield from _review_part(part, judge, names, report)))
    return joined_review(game, reviews)


def _review_part(
    game: Game, judge: BuiltInBot, names: Sequence[str], on_progress: Callable[[float], object]
) -> Slices[Review]:
    """Of the moves in its own history, which no edit interrupts."""
    evaluator = evaluator_of(judge)
    decisions = {i: m for i, m in enumerate(moves_of(game)) if not isinstance(m.action, Deal)}
    analyses, luck = yield from _analyse_all(game, decisions, judge, on_progress)
    moves = []
    for index, (state, action, _) in decisions.items():
        verdict = verdict_on(state, action, analyses[index], evaluator)
        moves.append(ReviewedMove(**vars(verdict), index=index, round=round_number(game, index)))
    if game.start.phase == "deal":
        start = np.array(steady_value(evaluator, game.start))
    else:
        start = _figures(moves[0].best)
    if not source_of(evaluator).gives_margins:
        start[1] = luck[1] = np.nan
    return Review(game, tuple(moves), _accounts(names, start, luck, moves), evaluator)


def _analyse_all(
    game: Game, decisions: Decisions, judge: BuiltInBot, on_progress: Callable[[float], object]
) -> Slices[tuple[dict[int, Analysis], NDArray[np.float64]]]:
    """Each decision's analysis, and the luck of the deals that a move has followed."""
    rounds = itertools.groupby(decisions.items(), lambda item: round_number(game, item[0]))
    deals = [m for m in moves_of(game)[: max(decisions)] if isinstance(m.action, Deal)]
    one_thread_only = source_of(evaluator_of(judge)).model and judge.options.get("threads", 1) == 1
    run = _in_turn if one_thread_only or count_jobs(None) == 1 else _on_all_cores
    tasks: list[Slices[Any]] = [
        _prove_the_end(decisions),
        *(_search_round(dict(moves), judge) for _, moves in rounds),
        *(_luck_of(deal, judge) for deal in deals),
    ]
    proofs, *results = yield from run(tasks, lambda done: on_progress(done / len(tasks)))
    searches, lucks = results[: len(results) - len(deals)], results[len(results) - len(deals) :]
    estimates = {index: analysis for search in searches for index, analysis in search.items()}
    return estimates | proofs, sum(lucks, np.zeros((2, game.state.players)))


def _in_turn(tasks: Sequence[Slices[Any]], report: Callable[[int], object]) -> Slices[list[Any]]:
    results = []
    for task in tasks:
        results.append((yield from task))
        report(len(results))
    return results


def _on_all_cores(
    tasks: Sequence[Slices[Any]], report: Callable[[int], object]
) -> Slices[list[Any]]:
    abandoned = threading.Event()

    def check() -> None:
        if abandoned.is_set():
            raise CancelledError

    with closing(Threads(count_jobs(None))) as pool:
        try:
            jobs = [pool.submit(to_the_end, task, check) for task in tasks]
            while waiting := wait(jobs, 5 * SLICE_SECONDS).not_done:
                report(len(jobs) - len(waiting))
                yield
        finally:
            abandoned.set()
    report(len(jobs))
    return [job.result() for job in jobs]


def _luck_of(deal: Transition, judge: BuiltInBot) -> Slices[NDArray[np.float64]]:
    yield
    samples = min(LUCK_SAMPLES, judge.options.get("simulations", LUCK_SAMPLES))
    key = derived_seed("luck", str(deal.before.to_dict()))
    return np.array(luck_of_deals(evaluator_of(judge), [(deal.before, deal.after)], samples, key))


def _search_round(decisions: Decisions, judge: BuiltInBot) -> Slices[dict[int, Analysis]]:
    """One tree serves the round, and is read at the end, so that its decisions agree."""
    driver = watch(next(iter(decisions.values())).before, judge)
    for state, action, _ in decisions.values():
        driver.turn_to(state, action)
        yield
        # A move that is plainly the best has its grade, whatever more search would find.
        while not driver.think(SLICE_SECONDS, until_settled=True):
            yield
    analyses = {}
    for index, (state, action, _) in decisions.items():
        driver.turn_to(state, action)
        analysis = driver.analysis()
        visits = sum(move.visits for move in analysis.moves)
        analyses[index] = dataclasses.replace(analysis, simulations=visits)
    return analyses


def _prove_the_end(decisions: Decisions) -> Slices[dict[int, Analysis]]:
    """From the last move backwards. Each is harder than the one after it."""
    left, proofs = PROOF_SECONDS, {}
    for index, (state, action, _) in reversed(decisions.items()):
        seconds = min(LONGEST_PROOF_SECONDS, left)
        try:
            proofs[index] = yield from solve_in_slices(state, seconds, SLICE_SECONDS, played=action)
        except Unsolvable:
            break
        left -= proofs[index].seconds
        yield
    return proofs


def _figures(move: RankedMove) -> NDArray[np.float64]:
    """[wins or margins][seat]"""
    return np.array([move.wins, move.margins])


def _accounts(
    names: Sequence[str],
    start: NDArray[np.float64],
    luck: NDArray[np.float64],
    moves: Sequence[ReviewedMove],
) -> tuple[PlayerReview, ...]:
    """Each move changes every seat's figures, from those of the best move to its own.

    The figures also jump between moves, and by more than the luck of a deal. No player did that:
    the review has changed its mind, so it is the review's error.
    """
    own, rivals = 0 * start, 0 * start  # so that a measure which is unknown stays NaN
    for move in moves:
        change = _figures(move.played) - _figures(move.best)
        is_mover = np.arange(len(names)) == move.seat
        own += change * is_mover
        rivals += change * ~is_mover
    error = _figures(moves[-1].played) - start - luck - own - rivals
    parts = np.stack([start, luck, own, rivals, error], axis=-1).tolist()
    return tuple(
        PlayerReview(name, Split(*win), Split(*margin))
        for name, win, margin in zip(names, *parts, strict=True)
    )
