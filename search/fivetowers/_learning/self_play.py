"""Training examples for users' models, from games that a bot plays against itself."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._bots.base import Bot
from .._bots.registry import make_bot
from .._checks import whole_number
from .._evaluation.observation import observe
from .._planning.evaluator import Evaluator
from .._progress import progress_bar
from .._rules.deck import checked_seed, derived_seed
from .._rules.game import Game
from .._rules.state import State


@dataclass(frozen=True, repr=False, eq=False)
class SelfPlayData:
    """A row for each seat at each position between rounds, in the order played."""

    observations: NDArray[np.float32]  # as `fivetowers.observe` gives them for that seat
    wins: NDArray[np.float32]  # how that seat's game ended: 1, 0, or its share of a tie
    margins: NDArray[np.float32]  # its final lead over the best rival, in points
    games: NDArray[np.int64]  # which game the row is of: split by this, as its rows share a result

    def __repr__(self) -> str:
        rows, size = self.observations.shape
        return f"<SelfPlayData: {rows:,} rows of {size} numbers, {self.games[-1] + 1:,} games>"


def self_play(
    spec: str | Bot = "strong",
    games: int = 1000,
    players: int = 2,
    seed: int = 0,
    progress: bool = True,
    *,
    powers: Iterable[str] | None = None,
    house: Iterable[str] | None = None,
) -> SelfPlayData:
    """Let a bot play every seat. A spec with no seed gets a new one for each seat and game."""

    games, seed = whole_number("games", games, 1, 10**9), checked_seed(seed)
    start = Game(players, 0, powers, deals="manual", house=house).state
    make_bot(spec, 0)  # a wrong spec fails before the progress bar is drawn
    observations, results, numbers, judge = [], [], [], Evaluator("heuristic")
    for number in progress_bar(range(games), unit="game", disable=not progress):
        *positions, end = _between_rounds(spec, start, derived_seed("self_play", seed, number))
        views = np.stack([observe(positions, seat) for seat in range(start.players)], axis=1)
        observations.append(views.reshape(-1, views.shape[-1]))
        results.append(np.tile(np.array(judge.evaluate(end), np.float32), len(positions)))
        numbers.append(np.full(len(observations[-1]), number, np.int64))
    wins, margins = np.concatenate(results, axis=1)
    return SelfPlayData(np.concatenate(observations), wins, margins, np.concatenate(numbers))


def _between_rounds(spec: str | Bot, start: State, seed: int) -> list[State]:
    """A game's positions before each deal, and then its end."""
    bots = [make_bot(spec, derived_seed("seat", seed, seat)) for seat in range(start.players)]
    game, positions = Game(start=start, seed=seed), [start]
    while (seat := (state := game.state).to_move) is not None:
        action = bots[seat].choose(state)
        game.play(action)
        if not (after := state.apply(action)).display:
            positions.append(after)
    return positions


SelfPlayData.__module__ = "fivetowers"
