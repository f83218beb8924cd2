"""A tournament: many matches, and one Elo scale."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..._checks import whole_number
from ..._names import DEFAULT_POWERS, unknown
from ..._own_work import exempt
from ..._planning.evaluator import EvaluatorLike
from ..._rules.deck import derived_seed
from ..._rules.state import State
from ..._storage.files import FilePath
from ..entrants.entrant import Entrant
from ..entrants.observing import is_file
from ..entrants.reading import Reader, with_distinct_labels
from ..match import TOO_FEW
from ..play.conditions import MOVE_LIMIT, Conditions
from ..play.matches import Match
from ..play.running import Runner, running
from ..results.match_result import MOST_DEALS
from ..results.ratings import Table, fit_ratings
from .helpers import files_without_rows
from .result import Report, TournamentResult
from .schedules import Fixture, Keys, gauntlet, mixed_tables, round_robin
from .steward import TournamentSteward

Played = dict[tuple[int, ...], Match]


@exempt()
def tournament(
    *bots: Any,
    deals: int = 100,
    players: int = 2,
    against: Any = None,
    mixed: bool = False,
    anchor: str | None = None,
    own_work: bool = False,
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
) -> TournamentResult:
    """Play a `match` between each pair of bots, and rate them. This is no sandbox.

    Args:
        bots: As for `match`. A folder or a zip stands for the scripts and notebooks in it.
        players: With more than two, each of a pair plays once alone against a table of the other.
        against: A bot or several: a gauntlet, in which the others play only these.
        mixed: With 3 to 5 players, seat different bots together in place of pairs.
        anchor: The name of the bot at 0 Elo. The default is the first of `against`, or else the
            first that is not a file.
        own_work: Whether it is an error for a hand-in among `bots` to use the library's bots or
            its network.
        out: A folder, with a file for each match. The same call resumes from it, and plays only
            the games of bots that are new or have changed.
    """
    reader = Reader()
    own = list(reader.read(bots))
    if own_work:
        own = _held_to_own_work(own)
    entrants = with_distinct_labels([*own, *reader.read([] if against is None else [against])])
    levels = range(len(own), len(entrants))
    if len(entrants) < 2 or not own:
        raise ValueError(TOO_FEW)
    start = State(players, powers, house)
    conditions = Conditions.read(entrants, start, seed, luck, move_limit, start_limit, out)
    deals, names = whole_number("deals", deals, 1, MOST_DEALS), [each.label for each in entrants]
    if against is not None and not levels:
        raise ValueError("against names no bot")
    if mixed and (levels or players == 2):
        raise ValueError("mixed tables need 3 to 5 players, and do not go with a gauntlet")
    if anchor is not None and anchor not in names:
        raise ValueError(unknown("anchor", anchor, names))

    def schedule(keys: Keys) -> list[Fixture]:
        if levels:
            return gauntlet(keys, levels)
        return mixed_tables(keys, players) if mixed else round_robin(keys, players)

    with running(entrants, conditions, jobs, scheduler, progress) as runner:
        event = _Event(entrants, runner, deals)
        rated = event.play_out(schedule, unseats_spoilers=mixed)

    # Only running a file shows that it is a helper. The others close ranks.
    rowless, lines = files_without_rows(entrants, runner.roll)
    kept = [bot for bot in range(len(entrants)) if bot not in rowless]
    row_of = {bot: row for row, bot in enumerate(kept)}
    matches = event.counted()
    results = {tuple(row_of[bot] for bot in table): m.result() for table, m in matches.items()}
    rated_rows = [tuple(row_of[bot] for bot in table) for table in rated]
    reports = event.reports()
    zero = names.index(anchor) if anchor else _anchor(entrants, levels, reports, rated)
    tables = [Table.of(table, results[table]) for table in rated_rows]
    return TournamentResult(
        tuple(fit_ratings([names[bot] for bot in kept], tables, row_of.get(zero, 0))),
        results,
        conditions.seed,
        (*reader.unread, *lines),
        _anchor=row_of.get(zero, 0),
        _reports=tuple(reports[bot] for bot in kept),
        _is_kept=out is not None,
        _adjusted=sum(table.is_adjusted for table in tables) / max(len(tables), 1),
    )


def _held_to_own_work(entrants: Sequence[Entrant]) -> list[Entrant]:
    if not any(each.is_hand_in for each in entrants):
        raise ValueError("only a script or a notebook can be held to its own work, and none plays")
    return [
        replace(each, source=replace(each.source, own_work=True)) if each.is_hand_in else each
        for each in entrants
    ]


class _Event:
    def __init__(self, entrants: Sequence[Entrant], runner: Runner, deals: int) -> None:
        self._entrants, self._runner, self._deals = entrants, runner, deals
        self._steward = TournamentSteward(runner.roll)
        self._matches: Played = {}

    def play_out(self, schedule: Callable[[Keys], list[Fixture]], unseats_spoilers: bool) -> Played:
        """The matches to rate. The draw is made again without any who turn out to have no seat."""
        # Among names, a spec is known by its text, as a late hand-in would move it down the list.
        has_names = any(entrant.is_named for entrant in self._entrants)
        keys = {i: e.label if has_names else str(i) for i, e in enumerate(self._entrants)}
        while True:
            played = self._play(schedule(keys), keys)
            absent = set(filter(self._error, keys))
            if not (absent := absent or (_spoilers(played) if unseats_spoilers else set())):
                return played
            keys = {bot: key for bot, key in keys.items() if bot not in absent}

    def counted(self) -> Played:
        return {t: match for t, match in self._matches.items() if not any(map(self._error, t))}

    def reports(self) -> list[Report]:
        faults: dict[int, str | None] = {}
        for table, match in self.counted().items():
            for place, record in match.scoreboard.first_failure.items():
                if place is not None:
                    faults.setdefault(table[place], record.failure)
        reports = []
        for bot, entrant in enumerate(self._entrants):
            entry = self._runner.roll[entrant]
            fault = self._steward.withdrawal(entrant.label) or faults.get(bot)
            files = tuple(sorted({name for name, digest in entry.uses if is_file(name, digest)}))
            reports.append(Report(entry.error, fault, entry.plays_as, entry.notes, files))
        return reports

    def _error(self, bot: int) -> str | None:
        return self._runner.roll[self._entrants[bot]].error

    def _play(self, fixtures: list[Fixture], keys: Keys) -> Played:
        conditions, new = self._runner.conditions, {}
        for bots, deals_of in fixtures:
            if bots not in self._matches:
                seed = derived_seed(conditions.seed, *(keys[bot] for bot in deals_of))
                lineup = conditions.lineup(tuple(self._entrants[bot] for bot in bots), seed)
                path = conditions.path_for(*(keys[bot] for bot in bots))
                new[bots] = Match(lineup, self._deals, path)
        self._runner.complete(list(new.values()), self._steward)
        self._matches |= new
        return {each.bots: self._matches[each.bots] for each in fixtures}


def _spoilers(played: Played) -> set[int]:
    """A forfeit ends the game for all, so one who never finishes gives up its seat."""
    finishers, forfeiters = set[int](), set[int]()
    for table, match in played.items():
        result = match.result()
        forfeiters |= {bot for bot, r in zip(table, result.bots, strict=True) if r.failures}
        if sum(each.failures for each in result.bots) < result.games:
            finishers.update(table)
    return forfeiters - finishers


def _anchor(
    entrants: Sequence[Entrant], levels: Sequence[int], reports: Sequence[Report], rated: Played
) -> int:
    def unfitness(bot: int) -> tuple[bool, ...]:
        is_program = entrants[bot].is_program
        return bot not in levels, is_program, is_program and reports[bot].fault is not None

    return min(sorted({bot for table in rated for bot in table}), key=unfitness, default=0)
