"""Playing one game of a match."""

import json
import time
import traceback
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from .._analysis.history import moves_of
from .._bots.base import Bot
from .._bots.registry import BuiltInBot
from .._planning.evaluator import Evaluator
from .._planning.luck import luck_of_deals
from .._rules.actions import Deal
from .._rules.deck import derived_seed
from .._rules.errors import IllegalAction
from .._storage.files import write_bytes
from .entrants import Entrant
from .records import GameRecord, Settings

LUCK_SAMPLES = 24  # other deals that each real one is set against


@dataclass(frozen=True)
class Lineup:
    """What a worker is sent."""

    settings: Settings
    entrants: tuple[Entrant, ...]
    limits: tuple[float, ...]  # seconds for a move, by bot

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
    """One game. Another thread may watch it, and give it up."""

    def __init__(self, lineup: Lineup, number: int) -> None:
        self._lineup, self._settings, self.number = lineup, lineup.settings, number
        self._game = self._settings.new_game(number)
        self._seating = self._settings.seating(number)
        self._bots: dict[int, Bot] = {}
        self._moves = [0] * self._settings.players
        self._seconds = [0.0] * self._settings.players
        self._deadline = float("inf")

    def play(self, trace: Path | None = None) -> GameRecord:
        """`trace` is kept up to date with the record that is due if the process dies."""
        while (seat := self._game.state.to_move) is not None:
            if trace is not None:
                record = self.failed("ended its process, or froze it")
                write_bytes(trace, json.dumps(record._asdict()).encode())
            if fault := self._move(seat):
                return self.failed(fault)
        record = self._record()
        if not self._settings.luck:
            return record
        deals = [(m.before, m.after) for m in moves_of(self._game) if isinstance(m.action, Deal)]
        network = Evaluator()
        key = derived_seed("luck", self._game.seed)
        wins, margins = luck_of_deals(network, deals, LUCK_SAMPLES, key)
        return record._replace(win_luck=_rounded(wins), margin_luck=_rounded(margins))

    @property
    def overdue(self) -> str | None:
        """What to say of a bot that has thought past its limit."""
        seat = self._game.state.to_move
        if seat is None or time.perf_counter() <= self._deadline:
            return None
        return f"took more than {self._lineup.limits[self._seating[seat]]:g} s for a move"

    def failed(self, fault: str) -> GameRecord:
        return self._record()._replace(failure=fault, failed_seat=self._game.state.to_move)

    def _move(self, seat: int) -> str | None:
        """Returns what went wrong."""
        index, state = self._seating[seat], self._game.state
        self._deadline = time.perf_counter() + self._lineup.limits[index]
        try:
            if seat not in self._bots:
                seed = self._settings.bot_seed(self.number, seat)
                self._bots[seat] = self._lineup.entrants[index].fresh(seed)
            started = time.perf_counter()
            action = self._bots[seat].choose(state)
            self._seconds[seat] += time.perf_counter() - started
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            what = "".join(traceback.format_exception_only(error)).strip()[:1000]
            return f"raised {what} (in {frame.name}, line {frame.lineno})"
        if fault := self.overdue:
            return fault
        self._deadline = float("inf")
        try:
            self._game.play(action)
        except IllegalAction as error:
            return f"played an illegal move: {error}"
        self._moves[seat] += 1
        return None

    def _record(self) -> GameRecord:
        bots = [self._bots.get(seat) for seat in range(self._settings.players)]
        return GameRecord(
            self.number,
            self._game.state.scores(),
            list(self._moves),
            _rounded(self._seconds),
            [bot.simulations if isinstance(bot, BuiltInBot) else 0 for bot in bots],
            ";".join(str(action) for action in self._game.history if not isinstance(action, Deal)),
        )


def _rounded(figures: list[float]) -> list[float]:
    return [round(figure, 6) for figure in figures]
