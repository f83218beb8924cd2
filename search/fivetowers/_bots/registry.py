"""Bots by name, and asking any bot for its view."""

import contextvars
import reprlib
import threading
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar, overload

from .._names import unknown
from .._planning.evaluator import Evaluator, source_of
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.results import Analysis, analysis_of_choice, checked_analysis
from .base import Bot, Policy, RandomPolicy
from .ladder import LADDER, LadderSearcher
from .levels import HABITS, HabitSearcher, MasterSearcher
from .searchers import ExpectimaxSearcher, MctsSearcher, UctSearcher
from .specs import read_options, split_spec

AnyBot = TypeVar("AnyBot", bound=Bot)
Answer = TypeVar("Answer")

BOTS: dict[str, type[Policy]] = {
    "random": RandomPolicy,
    "uct": UctSearcher,
    "expectimax": ExpectimaxSearcher,
    "mcts": MctsSearcher,
    **dict.fromkeys(HABITS, HabitSearcher),
    "master": MasterSearcher,
    **dict.fromkeys(LADDER[:-1], LadderSearcher),
    LADDER[-1]: MasterSearcher,
}
# A search's threads inherit this, so that an evaluator cannot wait there for its own bot.
_THINKERS = contextvars.ContextVar[tuple[Policy, ...]]("thinkers", default=())


class BuiltInBot:
    """What `fivetowers.bot` makes of a spec. Threads that share it take turns."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        if name not in BOTS:
            raise ValueError(unknown("bot", name, BOTS))
        self.name = name
        self.options = MappingProxyType(read_options(name, options, BOTS[name].defaults))
        self._policy = BOTS[name](name, self.options, None)
        self._lock = threading.RLock()

    @property
    def evaluator(self) -> Evaluator | None:
        return self._policy.evaluator

    @property
    def simulations(self) -> int:
        """How many it has run, in all of its decisions."""
        return self._policy.simulations

    def choose(self, state: State) -> Action:
        """The bid or build that this bot makes."""
        return contextvars.copy_context().run(self._think, self._policy.choose, state)

    def analyse(self, state: State) -> Analysis:
        """The moves as this bot ranks them."""
        return contextvars.copy_context().run(self._think, self._policy.analyse, state)

    def _think(self, method: Callable[[State], Answer], state: State) -> Answer:
        require_decision(state)
        if self._policy in _THINKERS.get():
            raise RuntimeError("a bot's evaluator cannot call the same bot")
        _THINKERS.set((*_THINKERS.get(), self._policy))
        with self._lock:
            return method(state)

    def __repr__(self) -> str:
        shown = dict(self.options)
        if self.evaluator and "evaluator" in shown:
            shown["evaluator"] = source_of(self.evaluator).label
        options = ",".join(f"{key}={value}" for key, value in shown.items())
        return f"{self.name}:{options}" if options else self.name

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a new bot with the same options."""
        return bot_from_options, (self.name, dict(self.options))


@overload
def bot(spec: str = "mcts", **options: Any) -> BuiltInBot: ...
@overload
def bot(spec: AnyBot) -> AnyBot: ...
def bot(spec: str | Bot = "mcts", **options: Any) -> Bot:
    """The bot that a spec such as "mcts:seconds=0.5,seed=1" names.

    Options may also be keywords, which is how a model is given: `bot("mcts", evaluator=mine)`.
    An object with `choose(state)` stands for itself.
    """
    if not isinstance(spec, str):
        if isinstance(spec, type) or not callable(getattr(spec, "choose", None)):
            hint = f": write {spec.__name__}()" if isinstance(spec, type) else ""
            raise TypeError(
                "a bot is a spec such as 'mcts:seconds=0.5', or an object with choose(state), "
                f"not {reprlib.repr(spec)}{hint}"
            )
        if options:
            raise ValueError("options go with a spec, not with a bot that is already made")
        return spec
    name, written = split_spec(spec)
    if twice := written.keys() & options.keys():
        raise ValueError(f"the option {min(twice)!r} is given twice")
    return bot_from_options(name, written | options)


def bot_from_options(name: str, options: dict[str, Any]) -> BuiltInBot:
    """Pickles call this by name, so it stays in this module."""
    return BuiltInBot(name, options)


def make_bot(player: str | Bot, seed: int) -> Bot:
    """A bot for one game. A spec that names no seed gets this one."""
    if isinstance(player, str) and "seed" not in split_spec(player)[1]:
        return bot(player, seed=seed)
    return bot(player)


def analyse(state: State, spec: str | Bot = "mcts") -> Analysis:
    """Rank the moves as the bot `spec` sees them. One with no `analyse` shows only its move."""
    analyst = bot(spec)
    require_decision(state)
    if rank := getattr(analyst, "analyse", None):
        return checked_analysis(state, rank(state), label_of(analyst))
    return checked_analysis(
        state, analysis_of_choice(state, analyst.choose(state)), label_of(analyst)
    )


def label_of(spec: str | Bot) -> str:
    """What to call a bot on a screen."""
    text = str(spec)
    return type(spec).__name__ if text == object.__repr__(spec) else text


def evaluator_of(player: Bot) -> Evaluator:
    """The bot's own evaluator, or else the shipped network."""
    own = getattr(player, "evaluator", None)
    return own if isinstance(own, Evaluator) else Evaluator()
