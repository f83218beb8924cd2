"""What a match's games add up to."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .effort import NO_EFFORT
from .records import GameRecord, Settings
from .statistics import Samples, Sprt, elo_of, sprt_of


class Adjusted(NamedTuple):
    """A result with the luck of the deals as a control variate: the same mean, less variance."""

    win_share: float
    low: float
    high: float
    margin: float
    margin_low: float
    margin_high: float


@dataclass(frozen=True)
class BotResult:
    """One bot's results, as means for each seat that it held. Confidence intervals are 95%."""

    spec: str
    win_share: float  # ties shared; equal bots get 1 / players
    low: float
    high: float
    elo: float  # over the other bots
    elo_low: float
    elo_high: float
    mean_score: float  # this and the margins are of finished games, and NaN without any
    mean_margin: float  # points ahead of the best other seat
    margin_low: float
    margin_high: float
    seconds_per_move: float  # forced moves count too
    simulations_per_move: float
    failures: int
    adjusted: Adjusted | None
    mean_rounds: float = math.nan  # the depth of its searches; NaN if it does not tell
    evaluations_per_move: float = math.nan


class Tally:
    """One bot's running totals. A deal's games share their luck, so they are one sample."""

    def __init__(self, settings: Settings, bot: int) -> None:
        self._settings, self._bot = settings, bot
        self.seats = settings.seating(0).count(bot)
        self.wins = Samples()  # of all its seats together
        self.adjusted_wins = Samples()
        self._scores, self.margins, self.adjusted_margins = Samples(), Samples(), Samples()
        self._moves = self._failures = 0
        self._seconds, self._effort = 0.0, NO_EFFORT

    def add(self, deal: list[GameRecord]) -> None:
        wins = score = margin = win_luck = margin_luck = 0.0
        finished = 0
        for record in deal:
            shares = record.wins()
            for seat, bot in enumerate(self._settings.seating(record.game)):
                if bot != self._bot:
                    continue
                wins += shares[seat]
                win_luck += record.win_luck[seat] if record.win_luck else 0
                self._moves += record.moves[seat]
                self._seconds += record.seconds[seat]
                if record.simulations[seat] or record.evaluations or record.mean_rounds:
                    self._effort = self._effort.plus(record.effort(seat))
                self._failures += record.failed_seat == seat
                if record.failure is None:
                    finished += 1
                    score += record.scores[seat]
                    margin += record.margin(seat)
                    margin_luck += record.margin_luck[seat] if record.margin_luck else 0
        self.wins.add(wins / len(deal))
        self.adjusted_wins.add((wins - win_luck) / len(deal))
        if finished:
            self._scores.add(score / finished)
            self.margins.add(margin / finished)
            self.adjusted_margins.add((margin - margin_luck) / finished)

    @property
    def moves(self) -> int:
        return self._moves

    def result(self) -> BotResult:
        players, wins, moves = self._settings.players, self.wins, max(self._moves, 1)
        shares = (wins.mean, *wins.share_interval())
        half_a_game = 0.5 / (wins.count * players)  # so that a clean sweep has a finite Elo
        tempered = min(max(wins.mean, half_a_game), 1 - half_a_game)
        elo, elo_low, elo_high = (elo_of(s, self.seats, players) for s in (tempered, *shares[1:]))
        win_share, low, high = (share / self.seats for share in shares)
        return BotResult(
            self._settings.bots[self._bot],
            *(win_share, low, high),
            *(elo, elo_low, elo_high),
            self._scores.mean,
            *(self.margins.mean, *self.margins.mean_interval()),
            seconds_per_move=self._seconds / moves,
            simulations_per_move=self._effort.simulations / moves,
            failures=self._failures,
            adjusted=self._adjusted() if self._settings.luck else None,
            **self._effort.figures(moves),
        )

    @property
    def is_adjusted_within_bounds(self) -> bool:
        low, high = self.adjusted_wins.mean_interval()
        return self._settings.luck and 0 < low < high < 1

    def _adjusted(self) -> Adjusted:
        wins, margins = self.adjusted_wins, self.adjusted_margins
        share, low, high = (
            min(max(each, 0), 1) / self.seats for each in (wins.mean, *wins.mean_interval())
        )
        return Adjusted(share, low, high, margins.mean, *margins.mean_interval())


class Scoreboard:
    """Takes games in any order, and counts whole deals in theirs.

    So the sums, and where the sequential test stops, do not depend on which worker was quicker.
    `wanted` are the numbers of the deals, rising, or how many there are.
    """

    def __init__(
        self,
        settings: Settings,
        wanted: int | Sequence[int],
        bounds: tuple[float, float] | None = None,
    ) -> None:
        self._players, self._bounds = settings.players, bounds
        self._wanted = range(wanted) if isinstance(wanted, int) else wanted
        self.tallies = [Tally(settings, bot) for bot in range(len(settings.bots))]
        self.deals, self.is_complete = 0, not self._wanted
        self.first_failure: dict[int | None, GameRecord] = {}  # by bot
        self._seating = settings.seating
        self._early: dict[int, GameRecord] = {}

    @property
    def sprt(self) -> Sprt | None:
        return self._bounds and sprt_of(self.tallies[0].wins, *self._bounds, self._players)

    @property
    def counted(self) -> Sequence[int]:
        """The numbers of the deals."""
        return self._wanted[: self.deals]

    @property
    def games(self) -> int:
        """Counted, or waiting for the rest of their deal."""
        return self.deals * self._players + len(self._early)

    def missing(self) -> Iterator[int]:
        """The games that are still to be played."""
        known, deals = set(self._early), () if self.is_complete else self._wanted[self.deals :]
        return (game for deal in deals for game in self._games_of(deal) if game not in known)

    def add(self, record: GameRecord) -> list[GameRecord]:
        """Returns the games that are counted as a result."""
        deal, counted = record.game // self._players, list[GameRecord]()
        place = bisect.bisect_left(self._wanted, deal, self.deals)
        if self.is_complete or place == len(self._wanted) or self._wanted[place] != deal:
            return counted
        self._early.setdefault(record.game, record)
        while not self.is_complete:
            numbers = self._games_of(self._wanted[self.deals])
            if not all(map(self._early.__contains__, numbers)):
                break
            self._count(games := [self._early.pop(number) for number in numbers])
            counted += games
        return counted

    def _count(self, deal: list[GameRecord]) -> None:
        for tally in self.tallies:
            tally.add(deal)
        for record in deal:
            if record.failure is not None:
                seat = record.failed_seat
                bot = None if seat is None else self._seating(record.game)[seat]
                self.first_failure.setdefault(bot, record)
        self.deals += 1
        sprt = self.sprt
        self.is_complete = self.deals == len(self._wanted) or bool(sprt and sprt.verdict)

    def _games_of(self, deal: int) -> range:
        return range(deal * self._players, (deal + 1) * self._players)
