"""One game at a table: people's moves come in, and the bots' are fetched on a thread."""

import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from .._analysis.history import Transition, moves_of, must_pass
from .._bots.base import Bot
from .._bots.registry import make_bot
from .._names import counted, unknown
from .._rules.actions import Action, Bid, Build, Deal
from .._rules.deck import derived_seed
from .._rules.errors import IllegalAction
from .._rules.game import Game
from .._rules.state import PartialBuild, State
from .draft import replay
from .seats import ADVISER, DEFAULT_BOT, HUMAN, LEVELS, Player, Seat, seat_names

# The least time that a move nobody clicked takes, so that a person can follow the game.
PAUSE_SECONDS = 0.7


def _describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    what = "".join(traceback.format_exception_only(error)).strip()[:1000]
    return f"in {frame.name}, line {frame.lineno}, with {what}".encode(errors="replace").decode()


class Referee:
    """Keeps a game going.

    Hold `lock` to use it. Its thread takes the same lock to make a move and then call
    `on_change`, but not while a bot thinks.
    """

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        lock: AbstractContextManager[object],
        on_change: Callable[[], None],
    ) -> None:
        if len(seats) != game.state.players:
            raise ValueError(
                f"the game has {game.state.players} players, but {counted(len(seats), 'seat')} "
                "were given"
            )
        self.game = game
        self.seats = list(seats)
        self.moves: list[Transition] = moves_of(game)
        self.drafts: list[PartialBuild] = []  # a person's build, after each of their clicks
        self.suggesting = False
        self.failure: str | None = None
        self._bots = [self._seat_bot(index) for index in range(len(seats))]
        self._adviser: Bot | None = None
        self._lock = lock
        self._on_change = on_change
        self._question = 0  # a bot's answer counts only if this has not changed since it was asked
        self._working = False
        self._stopped = threading.Event()

    @property
    def person_to_move(self) -> bool:
        """Whether the game waits for a click."""
        state = self.game.state
        seat = state.to_move
        return seat is not None and self.seats[seat].is_person and not must_pass(state)

    @property
    def draft(self) -> PartialBuild | None:
        """The build that a person is making."""
        if not self.person_to_move or self.game.state.phase != "build":
            return None
        return self.drafts[-1] if self.drafts else self.game.state.start_build()

    @property
    def can_undo(self) -> bool:
        return bool(self.drafts) or self.suggesting or self._last_choice() is not None

    def play(self, action: Action) -> None:
        """Make the move of the player whose turn it is."""
        self.game.play(action)
        self._begin_turn()

    def revise(self, draft: PartialBuild) -> None:
        """Replace the build that a person is making."""
        self.drafts.append(draft)
        self._withdraw_question()

    def suggest(self) -> None:
        """Have the adviser lay out a build for the person to move."""
        self._withdraw_question()
        self.suggesting = True
        self.wake()

    def undo(self) -> None:
        """Take back the last click of a build, or else everything since a person last chose."""
        if self.suggesting:
            self._withdraw_question()
        elif self.drafts:
            self.drafts.pop()
        elif (index := self._last_choice()) is not None:
            for move in self.moves[index:]:
                if not isinstance(move.action, Deal):
                    self.game.undo()
            self._begin_turn()

    def retry(self, replace_bot: bool) -> None:
        """Go on after a bot's failure, with that bot or with the default one in its seat."""
        seat = self.game.state.to_move
        if replace_bot and seat is not None:
            self._reseat(seat, DEFAULT_BOT)
        self._withdraw_question()
        self.wake()

    def set_level(self, level: str) -> None:
        """Put this level in the seat of each bot that has a spec, even one that is thinking."""
        levels = [choice.spec for choice in LEVELS]
        if level not in levels:
            raise ValueError(unknown("level", level, levels))
        for index, seat in enumerate(self.seats):
            if seat.bot_name not in (None, level):
                self._reseat(index, level)
                if index == self.game.state.to_move:
                    self._withdraw_question()
        self.wake()

    def wake(self) -> None:
        """Start the thread, if it has work. It ends when it has none."""
        if not self._working and self._has_work():
            self._working = True
            threading.Thread(target=self._work, name="fivetowers-table", daemon=True).start()

    def stop(self) -> None:
        """Make no more moves. A bot that is thinking finishes, unheard."""
        self._stopped.set()
        self._withdraw_question()

    def _make_bot(self, player: Player, seat: int) -> Bot:
        return make_bot(player, derived_seed("table", self.game.seed, seat))

    def _reseat(self, index: int, spec: str) -> None:
        self._bots[index] = self._make_bot(spec, index)
        self.seats[index] = Seat(spec, self.seats[index].name)

    def _seat_bot(self, index: int) -> Bot | None:
        seat = self.seats[index]
        try:
            return None if seat.is_person else self._make_bot(seat.player, index)
        except ValueError as error:
            raise ValueError(f"seat {index} ({HUMAN!r} or a bot): {error}") from None

    def _last_choice(self) -> int | None:
        for index in reversed(range(len(self.moves))):
            before = self.moves[index].before
            seat = before.to_move
            if seat is not None and self.seats[seat].is_person and not must_pass(before):
                return index
        return None

    def _begin_turn(self) -> None:
        self.moves = moves_of(self.game, known=self.moves)
        self.drafts = []
        self._withdraw_question()
        self.wake()

    def _withdraw_question(self) -> None:
        self._question += 1
        self.suggesting = False
        self.failure = None

    def _has_work(self) -> bool:
        if self._stopped.is_set() or self.failure or self.game.state.to_move is None:
            return False
        return self.suggesting or not self.person_to_move

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._has_work():
                    self._working = False
                    return
                question, state, suggesting = self._question, self.game.state, self.suggesting
            started = time.monotonic()
            answer = self._ask(state, suggesting)
            if not suggesting:
                self._stopped.wait(PAUSE_SECONDS - (time.monotonic() - started))
            with self._lock:
                if question == self._question:
                    self._accept(answer)
                    self._on_change()

    def _ask(self, state: State, suggesting: bool) -> Action | str:
        """A legal move, or else what went wrong."""
        seat = state.to_move
        assert seat is not None
        if must_pass(state):
            return Bid(0)
        name = "The adviser" if suggesting else seat_names(self.seats)[seat]
        bot = self._bots[seat]
        try:
            with self.seats[seat].busy:
                action = (self._advising_bot(seat) if bot is None else bot).choose(state)
        except BaseException as error:  # even SystemExit: on this thread nobody else would see it
            return f"{name} failed {_describe(error)}"
        try:
            state.apply(action)
        except (IllegalAction, TypeError) as error:
            return f"{name} tried an illegal move: {error}"
        return action

    def _advising_bot(self, seat: int) -> Bot:
        if self._adviser is None:
            self._adviser = self._make_bot(ADVISER, seat)
        return self._adviser

    def _accept(self, answer: Action | str) -> None:
        if isinstance(answer, str):
            self.suggesting = False
            self.failure = answer
        elif self.suggesting and isinstance(answer, Build):
            self.revise(replay(self.game.state, answer.steps))
        else:
            self.play(answer)
