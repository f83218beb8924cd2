"""A match: many deals, shared among workers, written down and added up as they end."""

from __future__ import annotations

import itertools
import reprlib
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from tqdm.auto import tqdm

from .._checks import real_number, whole_number
from .._names import DEFAULT_POWERS
from .._planning.evaluator import Evaluator, EvaluatorLike
from .._rules.deck import checked_seed
from .._rules.state import State
from .._storage.files import FilePath
from .._workers import Workers, open_workers
from .dispatch import play_all
from .entrants import Entrant
from .games import Lineup, library_version
from .luck import fingerprint
from .match_result import MOST_DEALS, MatchResult
from .records import Settings
from .results_file import ResultsFile
from .summary import Scoreboard, Tally

MOVE_LIMIT = 60.0
FAILURES_TOLD = 3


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
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> MatchResult:
    """Play each of `deals` deals in every rotation of the seats.

    Args:
        bots: Specs, objects with `choose(state)`, or their classes. The last fills spare seats.
        players: 2 to 5. The default is one for each bot.
        seed: Fixes the deals, and the seeds of the bots.
        luck: True, or an evaluator in place of the shipped one: also give luck-adjusted results.
        sprt: `(elo0, elo1)`: stop once it is clear which is nearer the first bot's lead.
        move_limit: The seconds that a move may take, beyond a spec's own `seconds`.
        out: A file to which each game is added as it ends. The same call resumes from it.
        jobs: How many processes play. The default is one for each core.
        scheduler: A Dask `Client` or a scheduler's address, whose workers play instead.
        progress: Whether to show a progress bar.
    """
    entrants = read_entrants(bots)
    seats = min(len(entrants), 5) if players is None else players
    lineup = make_lineup(entrants, State(seats, powers, house), seed, luck, move_limit)
    deals, bounds = whole_number("deals", deals, 1, MOST_DEALS), _read_bounds(sprt)
    with open_workers(jobs, scheduler) as workers:
        return play_match(lineup, deals, bounds, out, workers, progress)[0]


def read_entrants(bots: Sequence[Any]) -> tuple[Entrant, ...]:
    listed = bots[0] if len(bots) == 1 and isinstance(bots[0], list | tuple) else bots
    if len(listed) < 2:
        raise ValueError("name at least 2 bots, as in ('mcts:seconds=0.01', 'greedy')")
    return tuple(map(Entrant.of, listed))


def make_lineup(
    entrants: tuple[Entrant, ...], start: State, seed: int, luck: Any, move_limit: float
) -> Lineup:
    """A mistake fails here, before any file or worker is made."""
    if len(entrants) > start.players:
        raise ValueError(f"there are {len(entrants)} bots for {start.players} players")
    try:
        evaluator = None if luck is False else Evaluator("network" if luck is True else luck)
    except ValueError as error:
        raise ValueError(f"luck must be True, False or an evaluator: {error}") from None
    move_limit = real_number("the move limit", move_limit, 1e-6, 1_000_000)
    for entrant in entrants:
        entrant.check(start.players)
    settings = Settings(
        library=library_version(),
        bots=tuple(entrant.label for entrant in entrants),
        code=tuple(entrant.code_digest() for entrant in entrants),
        players=start.players,
        weights=tuple(entrant.weights_digest(start.players) for entrant in entrants),
        powers=start.powers,
        house=start.house,
        seed=checked_seed(seed),
        luck=evaluator is not None,
        luck_evaluator=fingerprint(evaluator, start) if evaluator else "",
    )
    limits = tuple(move_limit + entrant.budget_seconds for entrant in entrants)
    return Lineup(settings, entrants, limits, evaluator)


def play_match(
    lineup: Lineup,
    deals: int,
    bounds: tuple[float, float] | None,
    out: FilePath | None,
    workers: Workers,
    progress: bool,
) -> tuple[MatchResult, Tally]:
    """The result, and the totals of the first bot."""
    file = ResultsFile.begin(out, lineup.settings)
    scoreboard = Scoreboard(lineup.settings, deals, bounds)
    for record in file.records():
        scoreboard.add(record)
    file.drop_torn_line()

    total, done = deals * lineup.settings.players, scoreboard.games
    numbers = iter(()) if scoreboard.is_complete else scoreboard.missing()
    with tqdm(total=total, initial=done, unit="game", leave=False, disable=not progress) as bar:
        for record in play_all(lineup, numbers, workers):
            file.append(record)
            if scoreboard.add(record):
                bar.set_postfix_str(f"wins {scoreboard.tallies[0].wins.mean:.1%}", refresh=False)
            bar.update()
            if scoreboard.is_complete:
                break
    result = MatchResult(file, scoreboard)
    told = FAILURES_TOLD if scoreboard.has_failures else 0
    for failure in itertools.islice(result.failures(), told):
        print(failure, file=sys.stderr)
    return result, scoreboard.tallies[0]


def _read_bounds(sprt: object) -> tuple[float, float] | None:
    match sprt:
        case None:
            return None
        case [first, second]:
            elo0, elo1 = (real_number("an Elo of sprt", x, -2000, 2000) for x in (first, second))
            if elo0 < elo1:
                return elo0, elo1
    raise ValueError(f"sprt is two rising Elo figures, such as (0, 30), not {reprlib.repr(sprt)}")
