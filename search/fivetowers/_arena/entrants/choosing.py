"""Which of the things that a hand-in defined is its bot."""

import inspect
import sys
import types
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..._classwork.own_code import is_own_file
from .code_digest import code_digest

# The classes or the files of the bots in this process's latest match, tournament or sweep.
LAST_TRIED = deque[list[type | Path]]([[]], maxlen=1)


class Choice(NamedTuple):
    bot: Any
    name: str
    others: list[str]  # the bots of the student's own that were passed over


def choose_bot(names: Mapping[str, Any], must_be_class: bool) -> Choice | None:
    """`BOT`; or else the student's own bot that was last tried in a match, or that comes last."""
    if "BOT" in names:
        bot = names["BOT"]
        return Choice(_factory_of(bot) if _chooses(bot) and not must_be_class else bot, "BOT", [])
    bots = {name: each for name, each in names.items() if name[0] != "_" and _is_bot(each)}
    if must_be_class:
        bots = {name: each for name, each in bots.items() if isinstance(each, type)}
    tried = last_tried()

    def is_defined_here(kind: type) -> bool:
        """Not if a later cell has replaced the class."""
        return kind.__module__ == names["__name__"] and names.get(kind.__name__, kind) is kind

    def claim(name: str) -> tuple[bool, ...]:
        kind = kind_of(bots[name])
        return kind is tried, is_defined_here(kind), _is_students(kind)

    name = max(reversed(bots), key=claim, default=None)
    function = names.get("choose")
    is_function = isinstance(function, types.FunctionType) and _is_students(function)
    if is_function and not (name and any(claim(name)[:2])):
        return Choice(_factory_of(names["choose"]), "choose", [])
    if name is None:
        return None
    chosen, kind = bots[name], kind_of(bots[name])
    others = [
        other
        for other, each in bots.items()
        if is_defined_here(kind_of(each)) and all(each is not x for x in (chosen, *kind.__mro__))
    ]
    if chosen is not kind and _is_as_new(chosen):
        return Choice(kind, kind.__name__, others)
    return Choice(chosen, name if chosen is kind else f"{name}, a {kind.__name__}", others)


def last_tried() -> type | Path | None:
    """The first of the student's own bots in their latest match."""
    own = (each for each in LAST_TRIED[0] if isinstance(each, Path) or _is_students(each))
    return next(own, None)


def kind_of(bot: object) -> type:
    return bot if isinstance(bot, type) else type(bot)


def _is_bot(value: object) -> bool:
    if isinstance(value, types.ModuleType) or kind_of(value).__module__.startswith("numpy"):
        return False  # NumPy has a `choose` of its own
    if isinstance(value, type):
        if getattr(value, "_is_protocol", False) or inspect.isabstract(value):
            return False
        constructor = getattr(value.__init__, "__code__", None)  # type: ignore[misc]
        if constructor and "choose" in constructor.co_names:  # as in `self.choose = ...`
            return True
    # Statically, as a table that makes up any attribute is no bot.
    return inspect.getattr_static(value, "choose", None) is not None


def _chooses(thing: object) -> bool:
    """Whether it is a function of a state, and not one that makes a bot."""
    if not isinstance(thing, types.FunctionType | types.MethodType):
        return False
    return any(
        each.default is each.empty and each.kind is each.POSITIONAL_OR_KEYWORD
        for name, each in inspect.signature(thing).parameters.items()
        if name not in ("seed", "move_limit")
    )


def _is_students(thing: type | Callable[..., Any]) -> bool:
    """A notebook's module has no file."""
    module = sys.modules.get(thing.__module__)
    return is_own_file(getattr(module, "__file__", None) or "notebook")


def _is_as_new(bot: object) -> bool:
    """Then its class can play instead, and be told each game's seed and time limit."""
    try:
        is_told = inspect.signature(type(bot)).parameters.keys() & {"seed", "move_limit"}
        return bool(is_told) and code_digest(vars(bot)) == code_digest(vars(type(bot)()))
    except Exception:  # whatever its constructor raises when it gets no arguments
        return False


def _factory_of(choose: Callable[..., Any]) -> Callable[[], object]:
    return lambda: types.SimpleNamespace(choose=choose)
