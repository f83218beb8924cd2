"""Playing one game of a match."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata

from ..._bots.base import Bot
from ..._bots.built_in import BuiltInBot
from ..._planning.evaluator import Evaluator
from ..._rules.errors import IllegalAction
from ..entrants.entrant import Entrant
from ..entrants.hand_ins.running import NotLoaded
from ..entrants.hand_ins.sources import kind_of
from ..entrants.own_code import described, place_of_answer, place_of_error
from ..results.records import GameRecord, Settings
from .luck import with_luck
from .stopwatch import SHORTEST_PAUSE, Stopwatch

TOO_SLOW, ENDED = "took more than", "ended its"
BOT_MADE = b"+"


@dataclass(frozen=True)
class Lineup:
    """What a worker is sent."""

    settings: Settings
    entrants: tuple[Entrant, ...]
    move_limits: tuple[float, ...]  # by bot
    start_limit: float
    luck: Evaluator | None  # measures the luck of the deals
    is_roll_call: bool = False  # the first bot is only made, and `history` names its class

    def lateness(self, game: int, seat: int, is_starting: bool, seconds: float) -> str | None:
        """The fault, if the bot in that seat may not take so long."""
        if is_starting:
            limit, what = self.start_limit, "to start"
        else:
            limit, what = self.move_limits[self.settings.seating(game)[seat]], "for a move"
        return f"{TOO_SLOW} {limit:g} s {what}" if seconds > limit else None

    def check_installation(self) -> None:
        """Another machine may have another version, or other weights under the same path."""
        weights = tuple(each.weights_digest(self.settings.players) for each in self.entrants)
        if (library_version(), weights) != (self.settings.library, self.settings.weights):
            raise ValueError("a worker has another version of fivetowers, or other weights")


@functools.cache
def library_version() -> str:
    try:
        return metadata.version("fivetowers")
    except metadata.PackageNotFoundError:
        return "not installed"


def is_costly(record: GameRecord) -> bool:
    """Whether a bot stalled or died, which wastes far more time than another forfeit."""
    return (record.failure or "").startswith((TOO_SLOW, ENDED))


class Interrupted(BaseException):
    """Stops a bot that is late. It is not an Exception, so that the bot is unlikely to catch it."""


class Playing:
    """One game. A signal handler or another thread may watch it.

    `tell` is given each step, in case the process hangs or dies. Only a worker has one.
    """

    def __init__(
        self,
        lineup: Lineup,
        number: int,
        stopwatch: Stopwatch,
        tell: Callable[[bytes], object] | None = None,
    ) -> None:
        self._lineup, self._number, self._stopwatch, self._tell = lineup, number, stopwatch, tell
        self._game = lineup.settings.new_game(number)
        self._seating = lineup.settings.seating(number)
        self._asked: tuple[int, float] | None = None  # the seat that is thinking, and since when
        self._bots: list[Bot] = []
        self._history: list[str] = []
        self._moves = [0] * len(self._seating)
        self._seconds = [0.0] * len(self._seating)

    def play(self) -> GameRecord:
        try:
            fault = self._make_bots() or self._make_moves()
        except Interrupted as late:
            fault = f"{late}{place_of_error(late)}"
        except NotLoaded as reason:
            fault = str(reason)
        except BaseException as error:
            # Workers ignore Ctrl-C, so there it is the bot's own doing.
            if self._asked is None or (isinstance(error, KeyboardInterrupt) and not self._tell):
                raise
            is_told = self._is_starting and not self._lineup.is_roll_call
            fault = f"{'could not start, and ' * is_told}raised {described(error)}"
        record, self._asked = self.record(fault), None
        if fault or self._lineup.is_roll_call:
            return record
        return with_luck(record, self._game, self._lineup.luck)

    def record(self, fault: str | None) -> GameRecord:
        """The game so far. A fault is that of the seat which was last asked."""
        simulations = [bot.simulations if isinstance(bot, BuiltInBot) else 0 for bot in self._bots]
        return GameRecord(
            self._number,
            self._game.state.scores(),
            list(self._moves),
            [round(seconds, 6) for seconds in self._seconds],
            simulations + [0] * (len(self._seating) - len(simulations)),
            ";".join(self._history),
            failure=fault,
            failed_seat=self._asked[0] if fault and self._asked else None,
        )

    def lateness(self) -> str | None:
        if (asked := self._asked) is None:
            return None
        seconds = self._stopwatch.since(asked[1])
        return self._lineup.lateness(self._number, asked[0], self._is_starting, seconds)

    @property
    def _is_starting(self) -> bool:
        return len(self._bots) < len(self._seating)

    def _make_bots(self) -> str | None:
        lineup = self._lineup
        for seat, index in enumerate(self._seating):
            seed = lineup.settings.bot_seed(self._number, seat)
            self._asked = seat, (started := time.perf_counter())
            made = lineup.entrants[index].fresh(seed, lineup.move_limits[index])
            if time.perf_counter() - started > lineup.start_limit and (fault := self.lateness()):
                return fault
            self._asked = None
            self._bots.append(made)
            if self._tell:
                self._tell(BOT_MADE)
        return None

    def _make_moves(self) -> str | None:
        """Returns what went wrong. With quick bots, this loop is most of the arena's own cost."""
        if self._lineup.is_roll_call:
            self._history.append(kind_of(self._bots[0]))
            return None
        game, bots, tell, now = self._game, self._bots, self._tell, time.perf_counter
        moves, seconds, note = self._moves, self._seconds, self._history.append
        surely_in_time = min(SHORTEST_PAUSE, *self._lineup.move_limits)
        while (seat := (state := game.state).to_move) is not None:
            self._asked = seat, (started := now())
            action = bots[seat].choose(state)
            if (taken := now() - started) > surely_in_time:
                if fault := self.lateness():
                    return fault
                taken = self._stopwatch.since(started)
            try:
                game.play(action)
            except IllegalAction as error:
                self._asked = seat, now()
                where = place_of_answer(functools.partial(bots[seat].choose, state), action)
                return f"played an illegal move: {error}{where}"
            note(text := str(action))
            moves[seat] += 1
            seconds[seat] += taken
            if tell:
                tell(f"{text};".encode())
        return None
