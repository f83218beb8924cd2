"""Running searches within a budget, on one thread or several."""

import dataclasses
import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context

from .._rules.actions import Action
from .guided import Guided
from .mcts import Search
from .results import RankedMove

# The compiled search comes up for air this often, which is when Python notices Ctrl-C or a click.
SLICE_SECONDS = 0.01


def run_searches(
    searches: Sequence[Search], simulations: int, deadline: float, until_settled: bool = False
) -> bool:
    """Give each search `simulations`, or until `deadline` on `time.perf_counter`.

    Returns whether all have finished, with their simulations or with their best move settled.
    """
    stop = threading.Event()

    def run(search: Search) -> bool:
        while not stop.is_set():
            seconds = min(SLICE_SECONDS, deadline - time.perf_counter())
            if search.run(simulations, seconds, until_settled):
                return True
            if time.perf_counter() >= deadline:
                break
        return False

    if len(searches) == 1:
        return run(searches[0])
    with ThreadPoolExecutor(len(searches), "fivetowers-search") as pool:
        try:
            waiting = jobs = {pool.submit(copy_context().run, run, each) for each in searches}
            while waiting:
                # With no timeout, Windows misses Ctrl-C.
                done, waiting = wait(waiting, SLICE_SECONDS)
                for job in done:
                    job.result()
            return all(job.result() for job in jobs)
        finally:
            stop.set()


def pooled_moves(searches: Sequence[Search]) -> list[RankedMove]:
    """Each thread grows a tree of its own on other deals. Add up what they found."""
    if len(searches) == 1:
        return searches[0].moves()
    findings: dict[Action, list[RankedMove]] = {}
    for search in searches:
        for move in search.moves():
            findings.setdefault(move.action, []).append(move)
    # The moves of a guided tree share its luck, which cancels only if all weigh it alike.
    return [_pooled(moves, isinstance(searches[0], Guided)) for moves in findings.values()]


def _pooled(moves: list[RankedMove], evenly: bool) -> RankedMove:
    visits = sum(move.visits for move in moves)
    if evenly or not visits:
        shares = [(1 / len(moves), move) for move in moves]
    else:
        shares = [(move.visits / visits, move) for move in moves if move.visits]
    return dataclasses.replace(
        max(moves, key=lambda move: move.visits),
        win=sum(share * move.win for share, move in shares),
        margin=sum(share * move.margin for share, move in shares),
        wins=_blend([(share, move.wins) for share, move in shares]),
        margins=_blend([(share, move.margins) for share, move in shares]),
        error=math.hypot(*(share * move.error for share, move in shares)),
        visits=visits,
    )


def _blend(parts: list[tuple[float, tuple[float, ...]]]) -> tuple[float, ...]:
    seats = range(len(parts[0][1]))
    return tuple(sum(share * figures[seat] for share, figures in parts) for seat in seats)
