"""A match that is under way."""

import dataclasses
import functools
import itertools
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..results.match_result import MatchResult
from ..results.records import GameRecord, Settings
from ..results.results_file import ResultsFile
from ..results.summary import Scoreboard
from .games import Lineup
from .resuming import Sheet, refusal

_OF_THE_BOTS = ("bots", "code", "weights")


class Match(Sheet):
    def __init__(
        self,
        lineup: Lineup,
        deals: int,
        path: Path | None,
        bounds: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(lineup, deals * lineup.settings.players, path)
        self.settings = lineup.settings
        self.scoreboard = Scoreboard(lineup.settings, deals, bounds)

    @property
    def done(self) -> int:
        return self.scoreboard.games

    @property
    def is_complete(self) -> bool:
        """The sequential test may leave games unplayed."""
        return self.scoreboard.is_complete

    def missing(self) -> Iterator[int]:
        return self.scoreboard.missing()

    def other_bot(self, path: Path) -> str | None:
        stored, differences = ResultsFile(path).settings, []
        for name in (field.name for field in dataclasses.fields(Settings)):
            found, wanted = getattr(stored, name), getattr(self.settings, name)
            if found not in (wanted, None):  # None is what an older format did not record
                if name == "seed" and stored.run_seed is not None:  # the seed that the user knows
                    found, wanted = stored.run_seed, self.settings.run_seed
                edited = "; a bot has been edited" * (name == "code")
                differences.append(f"{name} {found!r}, not {wanted!r}{edited}")
                if name not in _OF_THE_BOTS:
                    raise refusal(path, differences[-1])
        return differences[0] if differences else None

    def stored_records(self, path: Path) -> Iterator[GameRecord]:
        """A forfeit may have been the machine's fault, and so is played again."""
        return (record for record in self._file.records() if record.failure is None)

    def count(self, records: Iterable[GameRecord]) -> None:
        for record in records:
            self.scoreboard.add(record)

    def file_to_add_to(self) -> Path:
        return self._file.path

    def result(self) -> MatchResult:
        return MatchResult(self._file, self.scoreboard)

    def tell_failures(self, most: int = 3) -> None:
        if self.scoreboard.first_failure:
            for failure in itertools.islice(self.result().failures(), most):
                print(failure, file=sys.stderr)

    @functools.cached_property
    def _file(self) -> ResultsFile:
        return ResultsFile.begin(self.path, self.settings)
