"""Keeping a bot that cannot be loaded, or always hangs, from holding up a tournament."""

from collections import defaultdict
from collections.abc import Iterator

from ..play.clock import is_costly
from ..play.matches import Match
from ..play.referee import Outcome
from ..play.resuming import Sheet
from ..play.roll import Roll
from ..results.records import GameRecord, Settings

MOST_COSTLY_FAILURES = 8


class TournamentSteward:
    """A bot that stalls or dies in each of its first games forfeits the rest without playing."""

    def __init__(self, roll: Roll) -> None:
        self._roll = roll
        self._has_finished: set[str] = set()
        self._faults = defaultdict[str, list[str]](list)

    def walkover(self, sheet: Sheet, numbers: Iterator[int]) -> Outcome | None:
        assert isinstance(sheet, Match)
        settings, entries = sheet.settings, [self._roll[each] for each in sheet.work.entrants]
        if any(entry.error for entry in entries):
            # One that nobody has tried to load still needs its turn, or its row would say nothing.
            is_known = all(entry.error or entry.has_loaded for entry in entries)
            return Outcome() if is_known else None
        for index, name in enumerate(settings.bots):
            if reason := self.withdrawal(name):
                return Outcome([_forfeit(settings, number, index, reason) for number in numbers])
        return None

    def admits(self, sheet: Sheet, outcome: Outcome) -> bool:
        assert isinstance(sheet, Match)
        if any(self._roll[entrant].error for entrant in sheet.work.entrants):
            return False
        settings = sheet.settings
        for record in outcome.records:
            if record.failure is None:
                self._has_finished.update(settings.bots)
            elif is_costly(record.failure):
                name = settings.bots[settings.seating(record.game)[record.failed_seat]]
                self._faults[name].append(record.failure)
        return True

    def note_stored(self, sheet: Sheet) -> None:
        """Only finished games are taken from a file."""
        if sheet.done:
            self._has_finished.update(entrant.label for entrant in sheet.work.entrants)

    def withdrawal(self, name: str) -> str | None:
        if len(self._faults[name]) < MOST_COSTLY_FAILURES or name in self._has_finished:
            return None
        return f"{self._faults[name][0]}, and was withdrawn after {MOST_COSTLY_FAILURES} such games"


def _forfeit(settings: Settings, number: int, bot: int, reason: str) -> GameRecord:
    seat = settings.seating(number).index(bot)
    return GameRecord.unplayed(number, settings.players)._replace(failure=reason, failed_seat=seat)
