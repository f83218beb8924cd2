"""A match: many deals between the same bots."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any

from .._checks import real_number, whole_number
from .._names import DEFAULT_POWERS
from .._planning.evaluator import EvaluatorLike
from .._rules.state import State
from .._storage.files import FilePath
from .._workers import open_workers
from .entrants.entrant import read_entrants
from .play.conditions import MOVE_LIMIT, Conditions
from .play.running import Match, play_matches
from .results.match_result import MOST_DEALS, MatchResult

TOO_FEW = "name at least 2 bots, as in ('mcts:seconds=0.01', 'greedy')"


def match(
    *bots: Any,
    deals: int = 100,
    players: int | None = None,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    seed: int = 0,
    luck: bool | EvaluatorLike = False,
    sprt: tuple[float, float] | None = None,
    move_limit: float = MOVE_LIMIT,
    start_limit: float | None = None,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> MatchResult:
    """Play each of `deals` deals in every rotation of the seats.

    Args:
        bots: Specs, objects with `choose(state)`, their classes or factories, or files; or a dict
            of these by name. The last fills spare seats.
        players: 2 to 5. The default is one for each bot.
        seed: Fixes the deals, and the seeds of the bots.
        luck: True, or an evaluator in place of the shipped one: also give luck-adjusted results.
        sprt: `(elo0, elo1)`: stop once it is clear which is nearer the first bot's lead.
        move_limit: The seconds that a move may take, beyond a spec's own `seconds`.
        start_limit: The seconds in which a bot must be made. The default is `move_limit`, or 10
            if that is more.
        out: A file to which each game is added as it ends. The same call resumes from it.
        jobs: How many processes play. The default is one for each core.
        scheduler: A Dask `Client` or a scheduler's address, whose workers play instead.
        progress: Whether to show a progress bar.
    """
    if len(entrants := read_entrants(bots)) < 2:
        raise ValueError(TOO_FEW)
    start = State(min(len(entrants), 5) if players is None else players, powers, house)
    conditions = Conditions.read(start, seed, luck, move_limit, start_limit)
    for entrant in entrants:
        entrant.check(start.players)
        entrant.check_arguments()
    lineup = conditions.lineup(entrants, conditions.seed)
    deals, bounds = whole_number("deals", deals, 1, MOST_DEALS), _read_bounds(sprt)
    with open_workers(jobs, scheduler, any(each.is_on_disk for each in entrants)) as workers:
        under_way = Match(lineup, deals, out, bounds)
        play_matches([under_way], workers, progress)
    under_way.tell_failures()
    return under_way.result()


def _read_bounds(sprt: object) -> tuple[float, float] | None:
    match sprt:
        case None:
            return None
        case [first, second]:
            elo0, elo1 = (real_number("an Elo of sprt", x, -2000, 2000) for x in (first, second))
            if elo0 < elo1:
                return elo0, elo1
    raise ValueError(f"sprt is two rising Elo figures, such as (0, 30), not {reprlib.repr(sprt)}")
