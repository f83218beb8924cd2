"""Bots from their specs, and asking any bot for its view."""

import reprlib
from typing import Any, TypeVar, overload

from .._planning.evaluator import Evaluator
from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.results import Analysis, analysis_of_choice, checked_analysis
from .._settings import MctsSettings
from .base import Bot
from .built_in import BuiltInBot
from .driver import Driver
from .specs import split_spec

AnyBot = TypeVar("AnyBot", bound=Bot)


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
    return BuiltInBot(name, written | options)


def can_search(player: Bot) -> bool:
    """Whether it ranks moves by a built-in search, which can be watched."""
    return isinstance(player, BuiltInBot) and player.kind.search is not None


def search_bot(spec: str | Bot) -> BuiltInBot:
    """The bot of this spec, which must be a built-in search."""
    found = bot(spec)
    if not isinstance(found, BuiltInBot) or not can_search(found):
        raise ValueError(
            f"{reprlib.repr(spec)} does not rank moves by a built-in search, as mcts does"
        )
    return found


def mcts_bot(spec: str | Bot, purpose: str) -> BuiltInBot:
    """The bot of this spec, which must be `mcts` or `master`."""
    found = bot(spec)
    if not isinstance(found, BuiltInBot) or not isinstance(found.settings, MctsSettings):
        raise ValueError(f"{purpose} needs mcts, which can value any move, not {label_of(found)}")
    return found


def watch(state: State, spec: str | Bot, played: Action | None = None) -> Driver:
    """A new search of `state` by this bot, for the caller to run and to read."""
    require_decision(state)
    driver = search_bot(spec).new_driver()
    driver.begin(state, played)
    return driver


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
