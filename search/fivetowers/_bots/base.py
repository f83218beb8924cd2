"""What a bot is, what stands behind a built-in one, and the simplest of those."""

import zlib
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np

from .._planning.evaluator import Evaluator
from .._rules.actions import Action
from .._rules.deck import derived_seed
from .._rules.state import State
from .._search.results import Analysis, analysis_of_choice


@runtime_checkable
class Bot(Protocol):
    """Anything that can play."""

    def choose(self, state: State, /) -> Action: ...


@runtime_checkable
class Analyst(Bot, Protocol):
    """A bot that can also rank the moves."""

    def analyse(self, state: State, /) -> Analysis: ...


class Policy:
    """How a built-in bot decides. It is given decisions only, and one at a time."""

    defaults: ClassVar[dict[str, Any]] = {"seed": 0}  # of every option that it takes

    def __init__(self, name: str, options: Mapping[str, Any], evaluator: Evaluator | None) -> None:
        self.name, self.settings, self.evaluator = name, {**self.defaults, **options}, evaluator
        self.simulations = 0  # in all of its decisions

    def choose(self, state: State) -> Action:
        raise NotImplementedError

    def analyse(self, state: State) -> Analysis:
        return analysis_of_choice(state, self.choose(state))

    def key(self, state: State, purpose: object) -> int:
        """A seed for one decision, so that a move does not depend on what was asked before."""
        position = zlib.crc32(repr(state.to_dict()).encode())
        return derived_seed("search", self.settings["seed"], position, str(purpose))


class RandomPolicy(Policy):
    def __init__(self, name: str, options: Mapping[str, Any], evaluator: Evaluator | None) -> None:
        super().__init__(name, options, evaluator)
        self._rng = np.random.default_rng(self.settings["seed"])

    def choose(self, state: State) -> Action:
        return state.random_action(self._rng)


Bot.__module__ = Analyst.__module__ = "fivetowers"
