"""What all built-in bots have in common, and the simplest of them."""

import reprlib
import zlib
from typing import Any, ClassVar, Protocol

import numpy as np

from .._rules.actions import Action
from .._rules.deck import derived_seed
from .._rules.refusals import explain_phase
from .._rules.state import State
from .._search.results import Analysis


class Bot(Protocol):
    """Anything that can play."""

    def choose(self, state: State, /) -> Action: ...


class BuiltInBot:
    """A built-in bot. `fivetowers.bot` makes one from a spec."""

    known_options: ClassVar[tuple[str, ...]] = ("seed",)

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        self._name, self._options = name, options
        self._simulations_done = 0

    def choose(self, state: State) -> Action:
        """The bid or build that this bot makes."""
        raise NotImplementedError

    def analyse(self, state: State) -> Analysis:
        """The moves as this bot ranks them."""
        raise ValueError(f"{self._name} does not rank moves: analyse with a search, such as mcts")

    def _with_seed(self, seed: int) -> "BuiltInBot":
        """A new bot with the same options but this one."""
        return type(self)(self._name, self._options | {"seed": seed})

    def _key(self, state: State, purpose: object) -> int:
        """A seed for one decision, so that a move does not depend on what was asked before."""
        position = zlib.crc32(repr(state.to_dict()).encode())
        return derived_seed("search", self._options.get("seed", 0), position, str(purpose))

    def __repr__(self) -> str:
        options = ",".join(
            f"{key}={getattr(value, '__name__', value)}" for key, value in self._options.items()
        )
        return f"{self._name}:{options}" if options else self._name

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a new bot with the same options."""
        from .registry import bot_from_options

        return bot_from_options, (self._name, self._options)


class RandomBot(BuiltInBot):
    """A random legal move."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        super().__init__(name, options)
        self._rng = np.random.default_rng(options.get("seed", 0))

    def choose(self, state: State) -> Action:
        require_decision(state)
        return state.random_action(self._rng)


def require_decision(state: object) -> None:
    """Refuse anything but a state in which a player is to move."""
    if not isinstance(state, State):
        hint = ": pass game.state" if hasattr(state, "state") else ""
        raise TypeError(f"a bot needs a State, not {reprlib.repr(state)}{hint}")
    if state.to_move is None:
        raise ValueError(f"no player is to move: {explain_phase(state.phase, None)}")
