"""Keeping a bot that always hangs from holding up a tournament."""

from ..results.records import GameRecord
from .games import Lineup, is_costly

MOST_COSTLY_FAILURES = 8
_WITHDRAWN = ", and was withdrawn"


class Withdrawals:
    """A bot that stalls or dies in each of its first games forfeits the rest without playing."""

    def __init__(self) -> None:
        self._has_finished: set[str] = set()
        self._faults: dict[str, list[str]] = {}

    def note(self, lineup: Lineup, record: GameRecord) -> None:
        settings = lineup.settings
        if record.failure is None:
            self._has_finished.update(settings.bots)
        elif is_costly(record) and record.failed_seat is not None:
            bot = settings.bots[settings.seating(record.game)[record.failed_seat]]
            self._faults.setdefault(bot, []).append(record.failure.partition(_WITHDRAWN)[0])

    def reason(self, bot: str) -> str | None:
        faults = self._faults.get(bot, [])
        if len(faults) < MOST_COSTLY_FAILURES or bot in self._has_finished:
            return None
        return f"{faults[0]}{_WITHDRAWN} after {MOST_COSTLY_FAILURES} such games"

    def walkover(self, lineup: Lineup, game: int) -> GameRecord | None:
        settings = lineup.settings
        for seat, index in enumerate(settings.seating(game)):
            if reason := self.reason(settings.bots[index]):
                unplayed = GameRecord.unplayed(game, settings.players)
                return unplayed._replace(failure=reason, failed_seat=seat)
        return None
