"""Self-play: `puct` plays many games against itself, and each decision becomes a row of data."""

import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._bots.kinds import read_options
from .._checks import real_number, whole_number
from .._environments.model import Model
from .._names import counted
from .._progress import progress_bar
from .._rules.deck import checked_seed, derived_seed, fresh_seed
from .._rules.state import State
from .._settings import PuctSettings
from .side_by_side import SelfPlayGame, ask_about, training_data
from .starts import first_state

USUAL_NOISE = {"gumbel": 1.0, "puct": 0.25}  # as in each rule's paper


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlayData:
    """A row for each decision, game by game and in the order played.

    `wins`, `values` and `scores` have a column for each player, counted from the row's mover.
    """

    __module__ = "fivetowers.rl"

    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    policies: NDArray[np.float32]  # as the search improved them
    wins: NDArray[np.float32]  # the shares of the win, at the end of the game
    games: NDArray[np.int64]  # the game's number, from 0
    values: NDArray[np.float32]  # the chances to win, as the search saw them
    scores: NDArray[np.float32]  # at the end of the game
    to_move: NDArray[np.int64]  # the mover's seat
    actions: NDArray[np.int64]  # that were taken; -1 in an afterstate's row
    seed: int

    def returns(
        self, td_lambda: float, values: ArrayLike | None = None, results: ArrayLike | None = None
    ) -> NDArray[np.float32]:
        """Targets with less noise than the games' results: the λ-returns of Sutton's TD(λ).

        G(t) = (1 - λ) values(t + 1) + λ G(t + 1), and in a game's last row G is its result.

        Args:
            values, results: In place of `self.values` and `self.wins`, to learn something else:
                a network's forecasts of the scores, say, and `self.scores`.
        """
        td_lambda = real_number("td_lambda", td_lambda, 0, 1)
        players = self.wins.shape[1]
        seats = (self.to_move[:, None] + np.arange(players)) % players
        values = _by_seat("values", self.values if values is None else values, seats)
        returns = _by_seat("results", self.wins if results is None else results, seats)
        rows_left = np.searchsorted(self.games, self.games, "right") - np.arange(len(self)) - 1
        for distance in range(1, rows_left.max(initial=0) + 1):
            rows = np.flatnonzero(rows_left == distance)
            returns[rows] = (1 - td_lambda) * values[rows + 1] + td_lambda * returns[rows + 1]
        return np.take_along_axis(returns, seats, 1)

    def __len__(self) -> int:
        return len(self.games)

    def __repr__(self) -> str:
        games = counted(len(np.unique(self.games)), "game")
        return f"<SelfPlayData: {counted(len(self), 'row')} of {games}, seed {self.seed}>"


def _by_seat(name: str, from_mover: ArrayLike, seats: NDArray[np.int64]) -> NDArray[np.float32]:
    table = np.asarray(from_mover, np.float32)
    if table.shape != seats.shape:
        raise ValueError(f"{name} must have the shape {seats.shape}, not {table.shape}")
    return np.take_along_axis(table, np.argsort(seats, axis=1), 1)


def self_play(
    model: Any,
    games: int = 1000,
    players: int | None = None,
    simulations: int = 32,
    batch: int = 256,
    seed: int | None = None,
    progress: bool = True,
    *,
    powers: Iterable[str] | None = None,
    house: Iterable[str] | None = None,
    start: State | None = None,
    root: str = "gumbel",
    **options: Any,
) -> SelfPlayData:
    """Let `puct` play every seat of `games` games, with noise at its root.

    Args:
        simulations: For each decision, which is a bid or one step of a build.
        batch: The most rows that the model is given at once. It does not change the result.
        seed: Decides the result. With none, a fresh one is drawn and kept in the data.
        players, powers, house, start: As for `VectorGames`.
        root, options: Those of `puct`, such as `observation`, `afterstates` and `noise`.
    """
    games, batch = whole_number("games", games, 1, 10**9), whole_number("batch", batch, 1, 10**9)
    seed = fresh_seed() if seed is None else checked_seed(seed)
    start = first_state(players, powers, house, start)
    settings = _settings({"model": model, "simulations": simulations, "root": root, **options})
    asked = Model(model, settings.observation)
    played: list[SelfPlayGame] = []

    def new_game() -> SelfPlayGame:
        key = derived_seed("self-play", seed, len(played))
        played.append(SelfPlayGame(asked, settings, start, key))
        return played[-1]

    endings = _play(asked, (new_game() for _ in range(games)), games, batch)
    for _ in progress_bar(endings, "self-play", games, unit="game") if progress else endings:
        pass
    return SelfPlayData(**training_data(asked, played), seed=seed)


def _settings(given: dict[str, Any]) -> PuctSettings:
    if "seconds" in given:
        raise ValueError("self-play has no clock, so that its seed decides it: set simulations")
    settings = PuctSettings(**read_options("puct", given))
    if "noise" in given:
        return settings
    return dataclasses.replace(settings, noise=USUAL_NOISE[settings.root])


def _play(model: Model, games: Iterator[SelfPlayGame], count: int, batch: int) -> Iterator[None]:
    """Play the games, and yield as each ends.

    Those too few to fill a last batch join the others early and take turns with them, so that the
    batches stay full until near the end.
    """
    waiting: deque[SelfPlayGame] = deque()
    while count or waiting:
        if count and (len(waiting) < batch or count < batch):
            moved, count = [next(games)], count - 1
        else:
            moved = [waiting.popleft() for _ in range(min(batch, len(waiting)))]
            ask_about(model, moved)
        unfinished = [game for game in moved if not game.is_over]
        waiting.extend(unfinished)
        yield from [None] * (len(moved) - len(unfinished))
