"""Playing one game of a match."""

import math
import pickle
import time
import traceback
from dataclasses import dataclass
from importlib import metadata
from mmap import mmap

from .._bots.base import Bot
from .._bots.registry import BuiltInBot
from .._planning.evaluator import Evaluator
from .._rules.errors import IllegalAction
from .entrants import Entrant
from .luck import with_luck
from .records import GameRecord, Settings

_TOO_SLOW = "took more than {:g} s for a move"


@dataclass(frozen=True)
class Lineup:
    """What a worker is sent."""

    settings: Settings
    entrants: tuple[Entrant, ...]
    limits: tuple[float, ...]  # seconds for a move, by bot
    luck: Evaluator | None  # measures the luck of the deals

    def forfeit_if_late(self, record: GameRecord, seconds: float) -> GameRecord | None:
        """The game's result, if the move that `record` waits for may not take so long."""
        if record.failed_seat is None:
            return None
        limit = self.limits[self.settings.seating(record.game)[record.failed_seat]]
        return record._replace(failure=_TOO_SLOW.format(limit)) if seconds > limit else None

    def check_installation(self) -> None:
        """Another machine may have another version, or other weights under the same path."""
        weights = tuple(each.weights_digest(self.settings.players) for each in self.entrants)
        if (library_version(), weights) != (self.settings.library, self.settings.weights):
            raise ValueError("a worker has another version of fivetowers, or other weights")


def library_version() -> str:
    try:
        return metadata.version("fivetowers")
    except metadata.PackageNotFoundError:
        return "not installed"


class Playing:
    """One game. Another thread may watch it."""

    def __init__(self, lineup: Lineup, number: int) -> None:
        self._lineup, self._settings, self._number = lineup, lineup.settings, number
        self._game = self._settings.new_game(number)
        self._seating = self._settings.seating(number)
        self._asked_at = math.inf  # when the bot that is thinking began
        self._bots: dict[int, Bot] = {}
        self._history: list[str] = []
        self._moves = [0] * self._settings.players
        self._seconds = [0.0] * self._settings.players

    def play(self, trace: mmap | None = None) -> GameRecord:
        """`trace` is kept up to date with the record, in case the process hangs or dies."""
        while True:
            if trace:
                trace.seek(0)
                trace.write(pickle.dumps(tuple(self.record())))
            if (seat := self._game.state.to_move) is None:
                return with_luck(self.record(), self._game, self._lineup.luck)
            fault, self._asked_at = self._move(seat), math.inf
            if fault:
                return self.record()._replace(failure=fault)

    def record(self) -> GameRecord:
        """The game so far. Were it to stop here, the seat to move would be the one that failed."""
        bots = [self._bots.get(seat) for seat in range(self._settings.players)]
        return GameRecord(
            self._number,
            self._game.state.scores(),
            list(self._moves),
            list(self._seconds),
            [bot.simulations if isinstance(bot, BuiltInBot) else 0 for bot in bots],
            ";".join(self._history),
            failed_seat=self._game.state.to_move,
        )

    def forfeit_if_late(self) -> GameRecord | None:
        return self._lineup.forfeit_if_late(self.record(), time.perf_counter() - self._asked_at)

    def _move(self, seat: int) -> str | None:
        """Returns what went wrong."""
        index, self._asked_at = self._seating[seat], time.perf_counter()
        try:
            if seat not in self._bots:
                seed = self._settings.bot_seed(self._number, seat)
                self._bots[seat] = self._lineup.entrants[index].fresh(seed)
            started = time.perf_counter()
            action = self._bots[seat].choose(self._game.state)
            self._seconds[seat] = round(self._seconds[seat] + time.perf_counter() - started, 6)
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            what = "".join(traceback.format_exception_only(error)).strip()[:1000]
            return f"raised {what} (in {frame.name}, line {frame.lineno})"
        if time.perf_counter() - self._asked_at > self._lineup.limits[index]:
            return _TOO_SLOW.format(self._lineup.limits[index])
        try:
            self._game.play(action)
        except IllegalAction as error:
            return f"played an illegal move: {error}"
        self._history.append(str(action))
        self._moves[seat] += 1
        return None
