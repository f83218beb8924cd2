"""What a run has learned of each entrant."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..entrants.entrant import Entrant
from ..entrants.observing import present_digest
from ..results.records import Remarks
from .referee import Outcome


@dataclass
class Entry:
    plays_as: str | None = None
    notes: tuple[str, ...] = ()
    uses: set[tuple[str, str]] = field(default_factory=set)  # a file's name, and its digest
    has_loaded: bool = False
    error: str | None = None  # why it could not be loaded

    def learn(self, remarks: Remarks) -> None:
        if remarks.plays_as:
            self.plays_as, self.notes = remarks.plays_as, remarks.notes
        self.uses.update(remarks.uses)


class Roll:
    def __init__(self) -> None:
        self._entries = defaultdict[str, Entry](Entry)
        self._present: dict[tuple[object, str], str] = {}

    def __getitem__(self, entrant: Entrant) -> Entry:
        return self._entries[entrant.key]

    def learn(self, outcome: Outcome) -> None:
        for key, remarks in outcome.remarks:
            self._entries[key].learn(remarks)
        for key in outcome.loaded:
            self._entries[key].has_loaded = True
        for key, error in outcome.errors.items():
            if not (entry := self._entries[key]).has_loaded:
                entry.error = entry.error or error

    def changed_file(self, entrant: Entrant, remarks: Remarks) -> str | None:
        """One that the entrant would not find as it did when these were stored."""
        for name, digest in remarks.uses:
            if (place := (entrant.folder, name)) not in self._present:
                self._present[place] = present_digest(name, entrant.folder)
            if self._present[place] != digest:
                return name
        return None
