"""`VectorGames`: the environment for learners that want a batch at every step."""

import reprlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._checks import whole_number
from .._rules.deck import checked_seed, fresh_seed
from .._rules.state import State
from .starts import first_state
from .tables import Tables


class VectorGames:
    """Many games, each waiting for a choice. Deals and forced actions are played for you.

    Args:
        players, powers, house: The rules, as for `Game`: by default two players, with every power.
        seed: Decides every deal. With none, a fresh one is drawn and kept as `seed`.
        start: The position in which every game begins. It brings its own rules.
        observation: "full" or "compact".
    """

    __module__ = "fivetowers.rl"

    def __init__(
        self,
        games: int,
        players: int | None = None,
        seed: int | None = None,
        powers: Iterable[str] | None = None,
        house: Iterable[str] | None = None,
        *,
        start: State | None = None,
        observation: str = "full",
    ) -> None:
        self._count = whole_number("games", games, 1, 1_000_000)
        self.start = first_state(players, powers, house, start)
        self.seed = fresh_seed() if seed is None else checked_seed(seed)
        self._tables = Tables(self._count, self.start, self.seed, observation)

    @property
    def observations(self) -> NDArray[np.float32]:
        """A row for each game, as its mover sees it. Each step makes new arrays."""
        return self._tables.observations()

    @property
    def masks(self) -> NDArray[np.bool_]:
        """A row for each game, which is True for its legal actions."""
        return self._tables.masks

    @property
    def to_move(self) -> NDArray[np.int64]:
        """The seat that acts next in each game."""
        return self._tables.to_move

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Take an action in each game. A game that ends begins again.

        Returns each game's shares of the win by seat, which are 0 until it ends, and whether it
        has ended. An illegal action raises `IllegalAction`, and then no game moves.
        """
        numbers = np.asarray(actions)
        if numbers.shape != (self._count,):
            raise ValueError(
                f"actions must have the shape {(self._count,)}, one for each game, "
                f"not {numbers.shape}"
            )
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {reprlib.repr(numbers.tolist())}")
        return self._tables.step(numbers.astype(np.int64, copy=False))

    def state(self, game: int) -> State:
        """One game's position, as it was before any build that is under way."""
        return self._tables.state(whole_number("game", game, 0, self._count - 1))

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"VectorGames({self._count}, players={self.start.players}, seed={self.seed})"
