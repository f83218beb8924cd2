"""A sweep: one bot at each setting of a grid, measured in the same way."""

import dataclasses
import functools
import itertools
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..._bots.built_in import BuiltInBot
from ..._checks import whole_number
from ..._names import DEFAULT_POWERS
from ..._own_work import exempt
from ..._planning.evaluator import EvaluatorLike
from ..._rules.state import State
from ..._storage.files import FilePath
from ..entrants.entrant import Entrant, as_call
from ..entrants.reading import read_entrants, with_distinct_labels
from ..play.conditions import MOVE_LIMIT, Conditions
from ..play.matches import Match
from ..play.running import running
from ..results.match_result import MOST_DEALS
from ..suite.answers import AnswerSheet, Suite
from .result import SweepResult

MOST_SETTINGS = 10_000
Grid = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]


@exempt()
def sweep(
    bot: Any,
    grid: Grid,
    *,
    against: Any = None,
    deals: int = 100,
    suite: bool | str = False,
    suite_games: int | None = None,
    players: int = 2,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    seed: int | None = None,
    luck: bool | EvaluatorLike = False,
    move_limit: float = MOVE_LIMIT,
    start_limit: float | None = None,
    out: FilePath | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> SweepResult:
    """Measure a bot at each setting. The arguments that are not listed are those of `match`.

    Args:
        bot: A spec, whose options are set; or a class, a factory or a file, whose arguments are.
        grid: The values of each option, which are tried in every combination; or a list of
            settings, each a dict.
        against: The bot in the other seats. Every setting meets it on the same deals. The default
            is "greedy", or no match at all if the suite is asked for.
        suite: True, "report" or "tune": score on that part of the suite, as `suite_loss` does.
        suite_games: Use only the positions of the suite's first so many games.
        out: A folder. The same call resumes from it, and so does one with more settings or deals.
    """
    settings, base = _read_grid(grid), _one("bot", bot)
    entrants = with_distinct_labels([_at(base, setting) for setting in settings])
    rival = None if against is None and suite else _one("against", against or "greedy")
    everyone, start = [*entrants, *filter(None, [rival])], State(players, powers, house)
    conditions = Conditions.read(everyone, start, seed, luck, move_limit, start_limit, out)
    conditions.is_seed_untold &= rival is not None  # the suite deals no cards
    deals = whole_number("deals", deals, 1, MOST_DEALS)
    positions = Suite.read(suite, suite_games, start)
    for entrant in everyone:
        entrant.check_arguments()

    matches = [
        Match(conditions.lineup((each, rival)), deals, conditions.path_for(each.label, rival.label))
        for each in entrants
        if rival
    ]
    sheets = [AnswerSheet(each, positions, conditions) for each in entrants if positions]
    with running(everyone, conditions, jobs, scheduler, progress) as runner:
        runner.complete(matches)
        runner.complete(sheets, in_turns=True)  # so that a busy spell slows all settings alike
    for match in matches:
        match.tell_failures(most=1)
    results, losses = (match.result() for match in matches), (sheet.loss() for sheet in sheets)
    return SweepResult(base.label, tuple(settings), tuple(results), tuple(losses))


def _one(what: str, given: Any) -> Entrant:
    if len(found := read_entrants([given])) != 1:
        raise ValueError(f"{what} must be one bot, not {len(found)}")
    return found[0]


def _read_grid(grid: Any) -> list[dict[str, Any]]:
    if isinstance(grid, Mapping) and grid:
        lists = {option: _values_of(option, values) for option, values in grid.items()}
        combinations = itertools.islice(itertools.product(*lists.values()), MOST_SETTINGS + 1)
        settings = [dict(zip(lists, values, strict=True)) for values in combinations]
    elif isinstance(grid, list | tuple) and grid and all(isinstance(s, Mapping) for s in grid):
        settings = [dict(setting) for setting in grid]
    else:
        raise ValueError(
            "the grid gives each option's values, as in {'simulations': [5, 50]}, or is a list of "
            f"dicts, not {reprlib.repr(grid)}"
        )
    if len(settings) > MOST_SETTINGS:
        raise ValueError(f"the grid has more than {MOST_SETTINGS:,} settings")
    for option in {option for setting in settings for option in setting}:
        if not isinstance(option, str):
            raise ValueError(f"an option's name is text, not {reprlib.repr(option)}")
    return settings


def _values_of(option: object, values: Any) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    values = values.tolist() if is_list and hasattr(values, "tolist") else values  # NumPy's
    if not is_list or not (listed := list(itertools.islice(values, MOST_SETTINGS + 1))):
        raise ValueError(f"{option} needs a list of values, not {reprlib.repr(values)}")
    return listed


def _at(base: Entrant, setting: dict[str, Any]) -> Entrant:
    if base.built_in:
        return Entrant.of(BuiltInBot(base.built_in.name, {**base.built_in.options, **setting}))
    label = as_call(base.label, (), setting)
    if base.is_program:
        return Entrant.of(dataclasses.replace(base.source, arguments=setting), label)
    if not base.is_factory:
        raise ValueError(
            f"{base.label} is already made: give its class, or a function that makes it"
        )
    return Entrant.of(functools.partial(base.source, **setting), label)
