"""A tournament: many matches, and one Elo scale."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..._checks import whole_number
from ..._names import DEFAULT_POWERS, unknown
from ..._planning.evaluator import EvaluatorLike
from ..._rules.deck import derived_seed
from ..._rules.state import State
from ..._storage.files import FilePath
from ..._workers import Workers, open_workers
from ..entrants.entrant import Entrant, flattened, playing_here, read_entrants, with_distinct_labels
from ..match import TOO_FEW
from ..play.conditions import MOVE_LIMIT, Conditions
from ..play.dispatch import Job, play_all
from ..play.running import Match, matches_in, play_matches, stem_for
from ..play.withdrawals import Withdrawals
from ..results.match_result import MOST_DEALS
from ..results.ratings import Table, fit_ratings
from .result import Remarks, TournamentResult
from .schedules import Fixture, Keys, gauntlet, mixed_tables, round_robin

Played = dict[tuple[int, ...], Match]


def tournament(
    *bots: Any,
    deals: int = 100,
    players: int = 2,
    against: Any = None,
    mixed: bool = False,
    anchor: str | None = None,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    seed: int = 0,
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
        bots: As for `match`. A folder stands for the scripts and notebooks in it.
        players: With more than two, each of a pair plays once alone against a table of the other.
        against: A bot or several: a gauntlet, in which the others play only these.
        mixed: With 3 to 5 players, seat different bots together in place of pairs.
        anchor: The name of the bot at 0 Elo. The default is the first of `against`, or else the
            first that is not a file.
        out: A folder, with a file for each match. The same call resumes from it, and plays only
            the games of bots that are new or have changed.
    """
    own = list(flattened(bots))
    entrants = with_distinct_labels(read_entrants([*own, *([] if against is None else [against])]))
    levels = range(len(own), len(entrants))
    if len(entrants) < 2 or not own:
        raise ValueError(TOO_FEW)
    conditions = Conditions.read(State(players, powers, house), seed, luck, move_limit, start_limit)
    deals, names = whole_number("deals", deals, 1, MOST_DEALS), [each.label for each in entrants]
    if against is not None and not levels:
        raise ValueError("against names no bot")
    if mixed and (levels or players == 2):
        raise ValueError("mixed tables need 3 to 5 players, and do not go with a gauntlet")
    if anchor is not None and anchor not in names:
        raise ValueError(unknown("anchor", anchor, names))
    for entrant in entrants:
        entrant.check(players)

    def schedule(keys: Keys) -> list[Fixture]:
        if levels:
            return gauntlet(keys, levels)
        return mixed_tables(keys, players) if mixed else round_robin(keys, players)

    with open_workers(jobs, scheduler, any(each.is_on_disk for each in entrants)) as workers:
        remarks = _call_the_roll(entrants, conditions, workers)
        # Among names, a spec is known by its text, as a late hand-in would move it down the list.
        has_names = any(entrant.is_named for entrant in entrants)
        keys = {
            index: entrant.label if has_names else str(index)
            for index, entrant in enumerate(entrants)
            if remarks[index].error is None
        }
        event = _Event(entrants, conditions, deals, out, workers, progress)
        played = event.play(schedule, keys)
        rated = event.without_spoilers(schedule, keys, played) if mixed else played

    results = {table: match.result() for table, match in (played | rated).items()}
    remarks = [each._replace(fault=event.fault_of(bot)) for bot, each in enumerate(remarks)]
    zero = names.index(anchor) if anchor else _anchor(entrants, levels, remarks, rated)
    ratings = fit_ratings(names, [Table.of(table, results[table]) for table in rated], zero)
    return TournamentResult(tuple(ratings), results, zero, tuple(remarks), out is not None)


@dataclasses.dataclass
class _Event:
    entrants: Sequence[Entrant]
    conditions: Conditions
    deals: int
    out: FilePath | None
    workers: Workers
    progress: bool
    withdrawals: Withdrawals = dataclasses.field(default_factory=Withdrawals)
    played: Played = dataclasses.field(default_factory=dict)

    def play(self, schedule: Callable[[Keys], list[Fixture]], keys: Keys) -> Played:
        fixtures = schedule(keys)
        new, lineups = [each for each in fixtures if each.bots not in self.played], []
        for bots, deals_of in new:
            seed = derived_seed(self.conditions.seed, *(keys[bot] for bot in deals_of))
            lineup = self.conditions.lineup(tuple(self.entrants[bot] for bot in bots), seed)
            lineups.append(("-against-".join(stem_for(keys[bot]) for bot in bots), lineup))
        matches = matches_in(self.out, lineups, self.deals, self.withdrawals)
        play_matches(matches, self.workers, self.progress, self.withdrawals)
        self.played |= {each.bots: match for each, match in zip(new, matches, strict=True)}
        return {each.bots: self.played[each.bots] for each in fixtures}

    def fault_of(self, bot: int) -> str | None:
        firsts = (
            match.scoreboard.first_failure.get(table.index(bot))
            for table, match in self.played.items()
            if bot in table
        )
        first = next((record.failure for record in firsts if record), None)
        return self.withdrawals.reason(self.entrants[bot].label) or first

    def without_spoilers(
        self, schedule: Callable[[Keys], list[Fixture]], keys: Keys, played: Played
    ) -> Played:
        """A forfeit ends the game for all, so one who never finishes gives up its seat."""
        finishers, forfeiters = set[int](), set[int]()
        for table, match in played.items():
            result = match.result()
            forfeiters |= {bot for bot, r in zip(table, result.bots, strict=True) if r.failures}
            if sum(each.failures for each in result.bots) < result.games:
                finishers.update(table)
        if not (spoilers := forfeiters - finishers):
            return played
        rest = {bot: key for bot, key in keys.items() if bot not in spoilers}
        return self.without_spoilers(schedule, rest, self.play(schedule, rest))


def _call_the_roll(
    entrants: Sequence[Entrant], conditions: Conditions, workers: Workers
) -> list[Remarks]:
    """Make each user's bot once, so that one which cannot start is given no games."""
    remarks, jobs = [Remarks()] * len(entrants), {}
    for index, entrant in enumerate(entrants):
        if not entrant.built_in:
            lineup = conditions.lineup((entrant, Entrant.of("random")), conditions.seed)
            jobs[Job(dataclasses.replace(lineup, is_roll_call=True), iter([0]))] = index
    with playing_here(entrants if workers.is_here else ()):
        for job, [record] in play_all(jobs, workers):
            kind = record.history if entrants[jobs[job]].is_on_disk else None
            remarks[jobs[job]] = Remarks(error=record.failure, plays_as=kind or None)
    return remarks


def _anchor(
    entrants: Sequence[Entrant], levels: Sequence[int], remarks: Sequence[Remarks], rated: Played
) -> int:
    def unfitness(bot: int) -> tuple[bool, ...]:
        is_hand_in = entrants[bot].is_on_disk
        return bot not in levels, is_hand_in, is_hand_in and remarks[bot].fault is not None

    return min(sorted({bot for table in rated for bot in table}), key=unfitness, default=0)
