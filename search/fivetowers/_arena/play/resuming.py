"""Files of results that a later run goes on with, as long as it would have played the same."""

import itertools
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..._rules.deck import derived_seed
from ..._storage import lines
from ..results.records import Remarks
from ..results.remarks import REMARKS_KEY, as_stored, stored_remarks
from ..results.results_file import is_begun
from .referee import Work
from .roll import Roll


class Sheet(ABC):
    """The games that one `Work` needs, and the file in which they are written as they end."""

    def __init__(self, work: Work, total: int, path: Path | None) -> None:
        self.work, self.total, self.path = work, total, path
        self._stored = [Remarks()] * len(work.entrants)

    @property
    @abstractmethod
    def done(self) -> int: ...

    @property
    def is_complete(self) -> bool:
        return self.done >= self.total

    @abstractmethod
    def missing(self) -> Iterator[int]: ...

    @abstractmethod
    def other_bot(self, path: Path) -> str | None:
        """How the bots in that file's header differ. Raises if the file must be left alone."""

    @abstractmethod
    def stored_records(self, path: Path) -> Iterable[Any]:
        """Those that need not be played again."""

    @abstractmethod
    def count(self, records: Iterable[Any]) -> None: ...

    @abstractmethod
    def file_to_add_to(self) -> Path | None:
        """It is begun when first asked for, so a match that is never played leaves no file."""

    def add(self, records: Sequence[Any], roll: Roll) -> None:
        """A game and what it depended on are written in one line, so a kill cannot part them."""
        if path := self.file_to_add_to():
            entries = [record._asdict() for record in records]
            if self.path and any(news := self._news(roll)):
                entries[0][REMARKS_KEY] = [each and as_stored(each) for each in news]
            lines.append(path, entries)
        self.count(records)

    def change(self, path: Path, roll: Roll) -> str | None:
        """Why the file's games are not those that would be played now, if they are not."""
        if difference := self.other_bot(path):
            return difference
        if not all(entrant.is_built_in for entrant in self.work.entrants):
            self._stored = stored_remarks(path, len(self.work.entrants))
        for entrant, remarks in zip(self.work.entrants, self._stored, strict=True):
            if name := roll.changed_file(entrant, remarks):
                self._stored = [Remarks()] * len(self._stored)
                return f"{name}, on which {entrant.label} depends, has changed"
        return None

    def reopen(self, path: Path, roll: Roll) -> None:
        self.count(self.stored_records(path))
        lines.mend_end(path)
        for entrant, remarks in zip(self.work.entrants, self._stored, strict=True):
            roll[entrant].learn(remarks)

    def _news(self, roll: Roll) -> list[Remarks | None]:
        """A bot may have read a file in another match, and kept what it read. So all count."""
        news: list[Remarks | None] = []
        for index, entrant in enumerate(self.work.entrants):
            entry, stored = roll[entrant], self._stored[index]
            uses = tuple(sorted(entry.uses.difference(stored.uses)))
            is_new = uses or (entry.plays_as, entry.notes) != (stored.plays_as, stored.notes)
            news.append(Remarks(entry.plays_as, entry.notes, uses) if is_new else None)
            self._stored[index] = Remarks(entry.plays_as, entry.notes, stored.uses + uses)
        return news


def resume(sheets: Sequence[Sheet], roll: Roll, may_replace: bool) -> None:
    """Count the stored games. No file is touched until all of them have been checked."""
    begun = [(sheet, sheet.path) for sheet in sheets if sheet.path and is_begun(sheet.path)]
    changes = [sheet.change(path, roll) for sheet, path in begun]
    for (sheet, path), change in zip(begun, changes, strict=True):
        if not change:
            sheet.reopen(path, roll)
        elif may_replace:
            _set_aside(path)
        else:
            raise refusal(path, change)


def refusal(path: Path, difference: str) -> ValueError:
    return ValueError(
        f"{path} is from a match with other settings ({difference}): "
        "keep the new results somewhere else"
    )


def _set_aside(path: Path) -> None:
    (folder := path.parent / "replaced").mkdir(exist_ok=True)
    names = (folder / f"{path.stem}-{count}{path.suffix}" for count in itertools.count(1))
    path.rename(next(name for name in names if not name.exists()))


def stem_for(name: str) -> str:
    """Readable, allowed on any system, and its own even where capitals do not count."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w.=]+", "_", letters).strip("._")[:28]
    return name if name == plain.lower() else f"{plain}~{derived_seed(name) % 16**6:06x}"
