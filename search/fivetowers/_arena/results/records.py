"""What a match is, and what is kept of each game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from ..._rules.deck import derived_seed
from ..._rules.game import Game
from .effort import Effort


@dataclass(frozen=True)
class Settings:
    """All that decides a game's result. The number of deals does not, so a match can grow."""

    library: str
    bots: tuple[str, ...]
    code: tuple[str, ...]
    players: int
    weights: tuple[str, ...]
    powers: tuple[str, ...]
    house: tuple[str, ...]
    seed: int
    luck: bool
    luck_evaluator: str = ""  # its fingerprint, unless it is the shipped network
    move_limit: float | None = None  # version 1 of the results file has neither limit
    start_limit: float | None = None
    run_seed: int | None = None  # of the tournament, from which `seed` was derived

    @property
    def names(self) -> list[str]:
        return told_apart(self.bots)

    def seating(self, game: int) -> list[int]:
        """The index of the bot in each seat. The last bot fills spare seats."""
        last = len(self.bots) - 1
        return [min((seat - game) % self.players, last) for seat in range(self.players)]

    def new_game(self, game: int) -> Game:
        """Games are numbered from 0. Each deal has as many in a row as there are seats."""
        seed = derived_seed("deck", self.seed, game // self.players)
        return Game(self.players, seed, self.powers, house=self.house)

    def bot_seed(self, game: int, seat: int) -> int:
        return derived_seed("bot", self.seed, game // self.players, seat)


class Remarks(NamedTuple):
    """What was learned of a user's bot by running it."""

    plays_as: str | None = None  # which bot of a hand-in was taken
    notes: tuple[str, ...] = ()  # what of a hand-in failed, or was not run
    uses: tuple[tuple[str, str], ...] = ()  # the name and digest of each file that it depends on


class GameRecord(NamedTuple):
    """One game. The lists have an entry for each seat."""

    game: int
    scores: list[int]
    moves: list[int]
    seconds: list[float]
    simulations: list[int]
    history: str  # the bids and builds, with semicolons
    win_luck: list[float] | None = None
    margin_luck: list[float] | None = None
    failure: str | None = None  # why the game stopped short
    failed_seat: int | None = None
    evaluations: list[int | None] | None = None  # None for a bot that does not tell
    mean_rounds: list[float | None] | None = None

    @classmethod
    def unplayed(cls, game: int, seats: int) -> Self:
        return cls(game, [0] * seats, [0] * seats, [0.0] * seats, [0] * seats, "")

    def effort(self, seat: int) -> Effort:
        return Effort(
            self.simulations[seat],
            self.evaluations[seat] if self.evaluations else None,
            self.mean_rounds[seat] if self.mean_rounds else None,
            self.moves[seat],
        )

    def wins(self) -> list[float]:
        """A bot that fails forfeits, and the scores as they stand decide among the others."""
        seats = [seat for seat in range(len(self.scores)) if seat != self.failed_seat]
        best = max(self.scores[seat] for seat in seats)
        winners = [seat for seat in seats if self.scores[seat] == best]
        return [(seat in winners) / len(winners) for seat in range(len(self.scores))]

    def margin(self, seat: int) -> int:
        return self.scores[seat] - max(self.scores[:seat] + self.scores[seat + 1 :])

    def replay(self, settings: Settings) -> Game:
        game = settings.new_game(self.game)
        for text in filter(None, self.history.split(";")):
            game.play(game.state.parse(text))
        return game


def told_apart(names: Sequence[str]) -> list[str]:
    """The second "Bot" becomes "Bot (2)"."""
    taken, distinct, counts = set(names), list[str](), Counter[str]()
    for name in names:
        counts[name] += 1
        while counts[name] > 1 and f"{name} ({counts[name]})" in taken:
            counts[name] += 1
        distinct.append(f"{name} ({counts[name]})" if counts[name] > 1 else name)
    return distinct
