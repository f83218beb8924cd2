"""Playing matches to their ends: their games are written down and added up as they come in."""

import contextlib
import itertools
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..._progress import progress_bar
from ..._rules.deck import derived_seed
from ..._storage import lines
from ..._storage.files import FilePath, users_path
from ..._workers import Workers
from ..entrants.entrant import playing_here
from ..results.match_result import MatchResult
from ..results.records import GameRecord
from ..results.results_file import ResultsFile, is_begun
from ..results.summary import Scoreboard
from .dispatch import Job, play_all
from .games import Lineup
from .withdrawals import Withdrawals


class Match:
    """A match that is under way."""

    def __init__(
        self,
        lineup: Lineup,
        deals: int,
        out: FilePath | None,
        bounds: tuple[float, float] | None = None,
        withdrawals: Withdrawals | None = None,
    ) -> None:
        self._withdrawals = withdrawals
        self.lineup, self.file = lineup, ResultsFile.begin(out, lineup.settings)
        self.scoreboard = Scoreboard(lineup.settings, deals, bounds)
        self.total = deals * lineup.settings.players
        if out is not None:
            self._count(self.file.records())
            lines.mend_end(self.file.path)

    def add(self, records: list[GameRecord]) -> None:
        self.file.append(records)
        self._count(records)

    def _count(self, records: Iterable[GameRecord]) -> None:
        for record in records:
            self.scoreboard.add(record)
            if self._withdrawals:
                self._withdrawals.note(self.lineup, record)

    def result(self) -> MatchResult:
        return MatchResult(self.file, self.scoreboard)

    def tell_failures(self, most: int = 3) -> None:
        if self.scoreboard.first_failure:
            for failure in itertools.islice(self.result().failures(), most):
                print(failure, file=sys.stderr)


def play_matches(
    matches: Sequence[Match],
    workers: Workers,
    progress: bool,
    withdrawals: Withdrawals | None = None,
) -> None:
    """They share the workers, so that none waits for the end of a match."""
    jobs = {Job(match.lineup, match.scoreboard.missing()): match for match in matches}
    total, done = sum(m.total for m in matches), sum(m.scoreboard.games for m in matches)
    unfinished = {match for match in matches if not match.scoreboard.is_complete}
    entrants = {id(each): each for match in matches for each in match.lineup.entrants}
    with (
        playing_here(entrants.values() if workers.is_here else ()),
        progress_bar(
            total=total, initial=done, unit="game", leave=False, disable=not progress
        ) as bar,
        contextlib.closing(
            play_all(jobs, workers, withdrawals.walkover if withdrawals else None)
        ) as games,
    ):
        for job, records in games:
            (match := jobs[job]).add(records)
            if len(matches) == 1 and match.scoreboard.deals:
                wins = match.scoreboard.tallies[0].wins
                bar.set_postfix_str(f"wins {wins.mean:.1%}", refresh=False)
            bar.update(len(records))
            if match.scoreboard.is_complete:
                unfinished.discard(match)
                if not unfinished:  # the sequential test may have left games unplayed
                    break


def matches_in(
    folder: FilePath | None,
    lineups: Iterable[tuple[str, Lineup]],
    deals: int,
    withdrawals: Withdrawals | None = None,
) -> list[Match]:
    """Each lineup comes with its file's stem. Games of a bot that has changed are set aside."""
    if folder is None:
        return [Match(lineup, deals, None, None, withdrawals) for _, lineup in lineups]
    folder = users_path(folder)
    paths = [(folder / f"{stem}.jsonl", lineup) for stem, lineup in lineups]
    stale = []
    for path, lineup in paths:
        if is_begun(path) and (file := ResultsFile(path)).differences(lineup.settings):
            file.refuse_other(lineup.settings, but_for=("bots", "code", "weights"))
            stale.append(path)
    folder.mkdir(parents=True, exist_ok=True)
    for path in stale:
        set_aside(path)
    return [Match(lineup, deals, path, None, withdrawals) for path, lineup in paths]


def set_aside(path: Path) -> None:
    (folder := path.parent / "replaced").mkdir(exist_ok=True)
    names = (folder / f"{path.stem}-{count}{path.suffix}" for count in itertools.count(1))
    path.rename(next(name for name in names if not name.exists()))


def stem_for(name: str) -> str:
    """Readable, allowed on any system, and its own even where capitals do not count."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w.=]+", "_", letters).strip("._")[:28]
    return name if name == plain.lower() else f"{plain}~{derived_seed(name) % 16**6:06x}"
