"""A built-in bot: a kind, its settings, and the search that it drives."""

import contextvars
import dataclasses
import itertools
import math
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np

from .._environments.model import model_name
from .._own_work import refuse_if_barred
from .._planning.evaluator import Evaluator, source_of
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.results import Analysis, analysis_of_choice
from .._settings import PuctSettings, SearchSettings
from .._workers import Slices, to_the_end
from .driver import Driver, decision_key
from .kinds import BOTS, read_options
from .ladder import chances_of

Answer = TypeVar("Answer")

# A search's threads inherit this, so that an evaluator cannot wait there for its own bot.
_THINKERS = contextvars.ContextVar[tuple["BuiltInBot", ...]]("thinkers", default=())


class BuiltInBot:
    """What `fivetowers.bot` makes of a spec. Threads that share it take turns."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        if name != "puct":  # all of its judgement is its model's, which the caller must give
            refuse_if_barred(f"the library's bots, such as {name}", "write a search of your own")
        self.options = MappingProxyType(read_options(name, options))
        self.name, self.kind = name, BOTS[name]
        self.settings = dataclasses.replace(self.kind.defaults, **self.options)
        self.simulations = 0  # in all of its decisions
        self.last_analysis: Analysis | None = None  # of its latest search
        self.evaluator: Evaluator | None = None
        self._driver: Driver | None = None
        self._lock = threading.RLock()
        if isinstance(self.settings, PuctSettings):
            self._driver = self.new_driver()
        elif isinstance(self.settings, SearchSettings):
            weights = self.settings.weights
            self.evaluator = Evaluator(Path(weights) if weights else self.settings.evaluator)
            self._driver = self.new_driver()
        else:
            self._rng = np.random.default_rng(self.settings.seed)

    def choose(self, state: State) -> Action:
        """The bid or build that this bot makes."""
        return contextvars.copy_context().run(self._in_turn, self.choose_in_slices, state)

    def analyse(self, state: State) -> Analysis:
        """The moves as this bot ranks them."""
        return contextvars.copy_context().run(self._in_turn, self._analyse, state)

    def new_driver(self) -> Driver:
        """A search with this bot's settings, and trees of its own."""
        assert self.kind.search
        assert isinstance(self.settings, SearchSettings)
        return Driver(repr(self), self.kind.search, self.settings, self.evaluator)

    def _in_turn(self, method: Callable[[State, float], Slices[Answer]], state: State) -> Answer:
        require_decision(state)
        if self in _THINKERS.get():
            raise RuntimeError("a bot's evaluator cannot call the same bot")
        _THINKERS.set((*_THINKERS.get(), self))
        with self._lock:
            return to_the_end(method(state, math.inf))

    def choose_in_slices(self, state: State, slice_seconds: float) -> Slices[Action]:
        """As `choose`, for a caller who has the bot to itself."""
        if self._driver is None:
            return state.random_action(self._rng)
        first, *others = itertools.islice(state.legal_actions(), 2)
        if not others:
            return first
        moves = (yield from self._analyse(state, slice_seconds, best_only=True)).moves
        if not self.kind.temperature:
            return moves[0].action
        rng = np.random.default_rng(decision_key(self.settings.seed, state, "choice"))
        return moves[rng.choice(len(moves), p=chances_of(moves, self.kind.temperature))].action

    def _analyse(
        self, state: State, slice_seconds: float, best_only: bool = False
    ) -> Slices[Analysis]:
        if self._driver is None:
            return analysis_of_choice(state, state.random_action(self._rng))
        analysis = yield from self._driver.decide(state, best_only, slice_seconds)
        self.simulations += analysis.simulations
        self.last_analysis = analysis
        return analysis

    def __repr__(self) -> str:
        shown = dict(self.options)
        if self.evaluator and "evaluator" in shown:
            shown["evaluator"] = source_of(self.evaluator).label
        if "model" in shown:
            shown["model"] = model_name(shown["model"])
        options = ",".join(f"{key}={value}" for key, value in shown.items())
        return f"{self.name}:{options}" if options else self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a new bot with the same options."""
        return BuiltInBot, (self.name, dict(self.options))
