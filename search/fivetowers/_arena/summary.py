"""What a match's games add up to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .records import GameRecord, Settings
from .statistics import Z_95, Samples, Sprt, elo_of, sprt_of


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
    mean_score: float
    mean_margin: float  # points ahead of the best other seat
    margin_low: float
    margin_high: float
    seconds_per_move: float  # forced moves count too
    simulations_per_move: float
    failures: int
    adjusted: Adjusted | None


class Tally:
    """One bot's running totals. A deal's games share their luck, so they are one sample."""

    def __init__(self, settings: Settings, bot: int) -> None:
        self._settings, self._bot = settings, bot
        self.seats = settings.seating(0).count(bot)
        self.wins = Samples()  # of all its seats together
        self.adjusted_wins = Samples()
        self._scores, self._margins, self._adjusted_margins = Samples(), Samples(), Samples()
        self._moves = self._simulations = self._failures = 0
        self._seconds = 0.0

    def add(self, deal: list[GameRecord]) -> None:
        wins = score = margin = win_luck = margin_luck = 0.0
        for record in deal:
            for seat, bot in enumerate(self._settings.seating(record.game)):
                if bot == self._bot:
                    wins += record.wins()[seat]
                    score += record.scores[seat]
                    margin += record.margin(seat)
                    win_luck += record.win_luck[seat] if record.win_luck else 0
                    margin_luck += record.margin_luck[seat] if record.margin_luck else 0
                    self._moves += record.moves[seat]
                    self._seconds += record.seconds[seat]
                    self._simulations += record.simulations[seat]
                    self._failures += record.failed_seat == seat
        games, places = len(deal), len(deal) * self.seats
        self.wins.add(wins / games)
        self.adjusted_wins.add((wins - win_luck) / games)
        self._scores.add(score / places)
        self._margins.add(margin / places)
        self._adjusted_margins.add((margin - margin_luck) / places)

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
            *(self._margins.mean, *self._margins.mean_interval()),
            seconds_per_move=self._seconds / moves,
            simulations_per_move=self._simulations / moves,
            failures=self._failures,
            adjusted=self._adjusted() if self._settings.luck else None,
        )

    def best_share(self) -> tuple[float, float]:
        """The win share and its standard error, adjusted for luck if that keeps it in 0 to 1."""
        low, high = self.adjusted_wins.mean_interval()
        if self._settings.luck and 0 < low < high < 1:
            return (low + high) / 2, (high - low) / 2 / Z_95
        return self.wins.mean, self.wins.agresti_coull()[1]

    def _adjusted(self) -> Adjusted:
        wins, margins = self.adjusted_wins, self._adjusted_margins
        share, low, high = (
            min(max(each, 0), 1) / self.seats for each in (wins.mean, *wins.mean_interval())
        )
        return Adjusted(share, low, high, margins.mean, *margins.mean_interval())


class Scoreboard:
    """Takes games in any order, and counts whole deals in theirs.

    So the sums, and where the sequential test stops, do not depend on which worker was quicker.
    """

    def __init__(
        self, settings: Settings, most_deals: int, bounds: tuple[float, float] | None = None
    ) -> None:
        self._players, self._most_deals, self._bounds = settings.players, most_deals, bounds
        self.tallies = [Tally(settings, bot) for bot in range(len(settings.bots))]
        self.deals, self.has_failures = 0, False
        self._early: dict[int, GameRecord] = {}

    @property
    def sprt(self) -> Sprt | None:
        return self._bounds and sprt_of(self.tallies[0].wins, *self._bounds, self._players)

    @property
    def is_complete(self) -> bool:
        return self.deals >= self._most_deals or bool(self.sprt and self.sprt.verdict)

    @property
    def games(self) -> int:
        """Counted, or waiting for the rest of their deal."""
        return self.deals * self._players + len(self._early)

    def missing(self) -> Iterator[int]:
        """The games that are still to be played."""
        known = set(self._early)
        numbers = range(self.deals * self._players, self._most_deals * self._players)
        return (number for number in numbers if number not in known)

    def add(self, record: GameRecord) -> list[GameRecord]:
        """Returns the games that are counted as a result."""
        counted: list[GameRecord] = []
        self.has_failures |= record.failure is not None
        if self.deals <= record.game // self._players < self._most_deals and not self.is_complete:
            self._early.setdefault(record.game, record)
        while not self.is_complete:
            numbers = range(self.deals * self._players, (self.deals + 1) * self._players)
            if any(number not in self._early for number in numbers):
                break
            deal = [self._early.pop(number) for number in numbers]
            for tally in self.tallies:
                tally.add(deal)
            self.deals += 1
            counted += deal
        return counted
