"""Bots by name."""

import reprlib
from typing import Any, TypeVar, overload

from .._names import unknown
from .._rules.state import State
from .._search.results import Analysis
from .base import Bot, BuiltInBot, RandomBot
from .levels import HABITS, HabitBot, MasterBot
from .searchers import ExpectimaxBot, MctsBot, UctBot
from .specs import read_options, split_spec

AnyBot = TypeVar("AnyBot", bound=Bot)

BOTS: dict[str, type[BuiltInBot]] = {
    "random": RandomBot,
    "uct": UctBot,
    "expectimax": ExpectimaxBot,
    "mcts": MctsBot,
    **dict.fromkeys(HABITS, HabitBot),
    "master": MasterBot,
}


@overload
def bot(spec: str = "mcts", **options: Any) -> BuiltInBot: ...
@overload
def bot(spec: AnyBot) -> AnyBot: ...
def bot(spec: str | Bot = "mcts", **options: Any) -> Bot:
    """The bot that a spec such as "mcts:seconds=0.5,seed=1" names.

    Options may also be keywords, which is how a function is given: `bot("uct", evaluator=f)`.
    An object with `choose(state)` stands for itself.
    """
    if not isinstance(spec, str):
        if isinstance(spec, type) or not callable(getattr(spec, "choose", None)):
            raise TypeError(
                "a bot is a spec such as 'mcts:seconds=0.5', or an object with choose(state), "
                f"not {reprlib.repr(spec)}"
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
    if name not in BOTS:
        raise ValueError(unknown("bot", name, BOTS))
    return BOTS[name](name, read_options(name, options, BOTS[name].known_options))


def make_bot(player: str | Bot, seed: int) -> Bot:
    """A bot for one game. A spec that names no seed gets this one."""
    if isinstance(player, str) and "seed" not in split_spec(player)[1]:
        return bot(player, seed=seed)
    return bot(player)


def analyse(state: State, spec: str | Bot = "mcts") -> Analysis:
    """Rank the moves of the player to move, as the bot `spec` sees them."""
    analyst = bot(spec)
    if not isinstance(analyst, BuiltInBot):
        raise ValueError(f"{reprlib.repr(spec)} can choose a move, but not rank them: use a spec")
    return analyst.analyse(state)
