"""One game at a table: people's moves come in, and the bots' are fetched by jobs."""

from collections.abc import Callable, Sequence

from ..._analysis.history import moves_of, must_pass
from ..._bots.base import Bot
from ..._bots.built_in import BuiltInBot
from ..._bots.registry import make_bot
from ..._names import counted, unknown
from ..._rules.actions import Action, Bid, Build
from ..._rules.deck import derived_seed
from ..._rules.errors import IllegalAction
from ..._rules.game import Game
from ..._rules.state import PartialBuild, State, partial_build_from_steps
from ..._search.running import SLICE_SECONDS
from ..._workers import Slices
from ..common.jobs import Jobs, Paced, Steps, aside
from ..common.presenter import failure
from ..common.seats import ADVISER, DEFAULT_BOT, HUMAN, NAMED_LEVELS, Player, Seat, seat_names


class Referee:
    """Keeps a game going. `on_answer` is called when a bot has answered or failed."""

    def __init__(
        self, game: Game, seats: Sequence[Seat], jobs: Jobs, on_answer: Callable[[], None]
    ) -> None:
        if len(seats) != game.state.players:
            raise ValueError(
                f"the game has {game.state.players} players, but {counted(len(seats), 'seat')} "
                "were given"
            )
        self.game = game
        self.seats = list(seats)
        self.drafts: list[PartialBuild] = []  # a person's build, after each of their clicks
        self.suggesting = False
        self.failure: str | None = None
        self._bots = [self._seat_bot(index) for index in range(len(seats))]
        self._jobs, self._on_answer = jobs, on_answer

    @property
    def person_to_move(self) -> bool:
        """Whether the game waits for a click."""
        return self._waits_for_person(self.game.state)

    @property
    def draft(self) -> PartialBuild | None:
        """The build that a person is making."""
        if not self.person_to_move or self.game.state.phase != "build":
            return None
        return self.drafts[-1] if self.drafts else self.game.state.start_build()

    @property
    def can_undo(self) -> bool:
        choices = (self._waits_for_person(move.before) for move in moves_of(self.game))
        return bool(self.drafts) or self.suggesting or any(choices)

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
        elif self.can_undo:
            self.game.undo()
            while not self.person_to_move:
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
        if self.game.state.phase == "over":
            raise ValueError("the game is over: choose the next one's level under Play again")
        levels = [choice.spec for choice in NAMED_LEVELS]
        if level not in levels:
            raise ValueError(unknown("level", level, levels))
        for index, seat in enumerate(self.seats):
            if seat.bot_name not in (None, level):
                self._reseat(index, level)
                if index == self.game.state.to_move:
                    self._withdraw_question()
        self.wake()

    def wake(self) -> None:
        """Hand out a job, if the game waits for a bot and none is being asked."""
        state, seat = self.game.state, self.game.state.to_move
        is_waiting = self.suggesting or not self.person_to_move
        if seat is None or self.failure or not is_waiting or self._jobs.are_pending("move"):
            return
        bot = self._make_bot(ADVISER, seat) if self.suggesting else self._bots[seat]
        self._jobs.add("move", self._fetch_move(state, seat, bot))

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

    def _waits_for_person(self, state: State) -> bool:
        seat = state.to_move
        return seat is not None and self.seats[seat].is_person and not must_pass(state)

    def _begin_turn(self) -> None:
        self.drafts = []
        self._withdraw_question()
        self.wake()

    def _withdraw_question(self) -> None:
        self._jobs.cancel("move")
        self.suggesting = False
        self.failure = None

    def _fetch_move(self, state: State, seat: int, bot: Bot | None) -> Steps[None]:
        name = "The adviser" if self.suggesting else seat_names(self.seats)[seat]
        answer: Action | str = Bid(0)
        if bot is not None and not must_pass(state):
            is_ours = bot is not self.seats[seat].player
            answer = yield from aside(bot, _ask(bot, name, state, is_ours))
        if not self.suggesting:
            yield Paced()
        if isinstance(answer, str):
            self._withdraw_question()
            self.failure = answer
        elif self.suggesting and isinstance(answer, Build):
            self.revise(partial_build_from_steps(state, answer.steps))
        else:
            self.play(answer)
        self._on_answer()


def _ask(bot: Bot, name: str, state: State, is_ours: bool) -> Slices[Action | str]:
    """A legal move, or else what went wrong. A user's object is asked in one slice."""
    try:
        if is_ours and isinstance(bot, BuiltInBot):
            action = yield from bot.choose_in_slices(state, SLICE_SECONDS)
        else:
            action = bot.choose(state)
    except GeneratorExit:
        raise
    except BaseException as error:  # even SystemExit: on a thread nobody else would see it
        return failure(name, error)
    try:
        state.apply(action)
    except (IllegalAction, TypeError) as error:
        return f"{name} tried an illegal move: {error}"
    return action
