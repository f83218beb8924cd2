"""A match: many deals between the same bots."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import Any

from .._checks import real_number, whole_number
from .._names import DEFAULT_POWERS
from .._own_work import exempt
from .._planning.evaluator import EvaluatorLike
from .._rules.state import State
from .._storage.files import FilePath
from .entrants.reading import read_entrants
from .play.conditions import MOVE_LIMIT, Conditions
from .play.matches import Match
from .play.running import running
from .results.match_result import MOST_DEALS, MatchResult

TOO_FEW = "name at least 2 bots, as in ('mcts:seconds=0.01', 'greedy')"


@exempt()
def match(
    *bots: Any,
    deals: int = 100,
    players: int | None = None,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    seed: int | None = None,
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
        seed: Fixes the deals, and the seeds of the bots. The default is 0. With a hand-in it is a
            fresh seed, which is printed, and is kept in `out` for resuming.
        luck: True, or an evaluator in place of the shipped one: also give luck-adjusted results.
        sprt: `(elo0, elo1)`: stop once it is clear which is nearer the first bot's lead.
        move_limit: The seconds that a move may take, beyond a spec's own `seconds`.
        start_limit: The seconds in which a bot must be loaded and made. The default is 120, or
            `move_limit` if that is more.
        out: A file to which each game is added as it ends. The same call resumes from it.
        jobs: How many processes play. The default is one for each core.
        scheduler: A Dask `Client` or a scheduler's address, whose workers play instead.
        progress: Whether to show a progress bar.
    """
    if len(entrants := read_entrants(bots)) < 2:
        raise ValueError(TOO_FEW)
    start = State(min(len(entrants), 5) if players is None else players, powers, house)
    conditions = Conditions.read(
        entrants, start, seed, luck, move_limit, start_limit, out, out_is_folder=False
    )
    for entrant in entrants:
        entrant.check_arguments()
    deals, bounds = whole_number("deals", deals, 1, MOST_DEALS), _read_bounds(sprt)
    under_way = Match(conditions.lineup(entrants), deals, conditions.out, bounds)
    with running(entrants, conditions, jobs, scheduler, progress) as runner:
        runner.complete([under_way])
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
