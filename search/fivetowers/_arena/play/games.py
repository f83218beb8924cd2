"""Playing one game of a match."""

import functools
from dataclasses import dataclass
from importlib import metadata

from ..._planning.evaluator import Evaluator
from ..._rules.errors import IllegalAction
from ..entrants.entrant import Entrant
from ..entrants.programs import Fault
from ..results.effort import NO_EFFORT
from ..results.records import GameRecord, Settings
from .clock import ENDED, Limit, is_costly
from .luck import with_luck
from .players import Player
from .referee import Referee


@dataclass(frozen=True)
class Lineup:
    """All that a referee needs to play any game of one match."""

    settings: Settings
    entrants: tuple[Entrant, ...]
    move_limits: tuple[float, ...]  # by bot
    start_limit: float
    luck: Evaluator | None  # measures the luck of the deals

    def do(self, number: int, referee: Referee) -> GameRecord:
        """A process may die by chance, as when memory is short, so it gets a second go."""
        record = _Playing(self, number, referee).play()
        if (record.failure or "").startswith(ENDED):
            record = _Playing(self, number, referee).play()
        return record


@functools.cache
def library_version() -> str:
    try:
        return metadata.version("fivetowers")
    except metadata.PackageNotFoundError:
        return "not installed"


class _Playing:
    def __init__(self, lineup: Lineup, number: int, referee: Referee) -> None:
        self._lineup, self._number, self._referee = lineup, number, referee
        self._game = lineup.settings.new_game(number)
        self._seating = lineup.settings.seating(number)
        self._players: list[Player] = []  # by seat
        self._played: list[str] = []
        self._moves = [0] * len(self._seating)
        self._seconds = [0.0] * len(self._seating)

    def play(self) -> GameRecord:
        try:
            self._seat_bots()
        except Fault as fault:
            words = str(fault) if is_costly(str(fault)) else f"could not start, and {fault}"
            return self._record(words, len(self._players))
        try:
            self._make_moves()
        except Fault as fault:
            return self._record(str(fault), self._game.state.to_move)
        except IllegalAction as error:
            return self._record(f"played an illegal move: {error}", self._game.state.to_move)
        return with_luck(self._record(), self._game, self._lineup.luck)

    def _seat_bots(self) -> None:
        lineup, timed = self._lineup, self._referee.clock.timed
        limit = Limit(lineup.start_limit, "to start")
        has_company = sum(entrant.is_object for entrant in lineup.entrants) > 1
        for seat, index in enumerate(self._seating):
            player, seed = self._referee.player(index), lineup.settings.bot_seed(self._number, seat)
            timed(
                limit, player.stop, player.sit, seat, seed, lineup.move_limits[index], has_company
            )
            self._players.append(player)

    def _make_moves(self) -> None:
        """With quick bots, this loop is most of the arena's own cost."""
        game, clock, players, played = self._game, self._referee.clock, self._players, self._played
        limits = [Limit(self._lineup.move_limits[index], "for a move") for index in self._seating]
        while (seat := (state := game.state).to_move) is not None:
            player = players[seat]
            action = clock.timed(limits[seat], player.stop, player.choose, seat, state)
            game.play(action)
            played.append(str(action))
            self._moves[seat] += 1
            self._seconds[seat] += clock.seconds

    def _record(self, fault: str | None = None, failed_seat: int | None = None) -> GameRecord:
        efforts = [player.effort(seat) for seat, player in enumerate(self._players)]
        efforts += [NO_EFFORT] * (len(self._seating) - len(efforts))
        evaluations = [each.evaluations for each in efforts]
        rounds = [each.mean_rounds and round(each.mean_rounds, 3) for each in efforts]
        is_told = any(each is not None for each in evaluations + rounds)
        return GameRecord(
            self._number,
            self._game.state.scores(),
            self._moves,
            [round(seconds, 6) for seconds in self._seconds],
            [each.simulations for each in efforts],
            ";".join(self._played),
            failure=fault,
            failed_seat=failed_seat,
            evaluations=evaluations if is_told else None,
            mean_rounds=rounds if is_told else None,
        )
