"""A bot as the arena needs it: named, made afresh for each game, and recognised on resuming."""

import copy
import hashlib
import inspect
import pickle
import reprlib
import types
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import joblib

from .._bots.base import Bot
from .._bots.registry import BuiltInBot, bot, evaluator_of
from .._planning.evaluator import weights_digest
from .._rules.deck import derived_seed


@dataclass(frozen=True)
class Entrant:
    """`source` is a spec, an object with `choose(state)`, or a class of such objects."""

    source: Any
    label: str

    @classmethod
    def of(cls, source: Any, label: str | None = None) -> "Entrant":
        if isinstance(source, Entrant):
            return source
        if label is None and isinstance(source, str | type):
            label = source if isinstance(source, str) else source.__qualname__
        elif label is None:
            label = type(source).__qualname__ if " at 0x" in repr(source) else repr(source)
        return cls(source, label[:500].encode(errors="replace").decode())

    def fresh(self, seed: int) -> Bot:
        """No game sees what a bot remembered from another."""
        if isinstance(self.source, type):
            takes_seed = False
            with suppress(ValueError):  # a compiled class may have no signature
                takes_seed = "seed" in inspect.signature(self.source).parameters
            made: Bot = self.source(seed=seed % 2**31) if takes_seed else self.source()
            return bot(made)
        found: Bot = bot(self.source)
        if not isinstance(found, BuiltInBot):
            return copy.deepcopy(found)
        seed = derived_seed(seed, found.options.get("seed", 0))
        return bot(found.name, **{**found.options, "seed": seed})

    def check(self, players: int) -> None:
        """Refuse now what would fail in every game."""
        try:
            weights_digest(evaluator_of(self.fresh(0)), players)
        except TypeError as error:
            if isinstance(self.source, type) or hasattr(self.source, "choose"):
                raise ValueError(f"each game needs its own {self.label}, but: {error}") from error
            raise

    @property
    def budget_seconds(self) -> float:
        made = None if isinstance(self.source, type) else bot(self.source)
        return float(made.options.get("seconds", 0)) if isinstance(made, BuiltInBot) else 0

    def weights_digest(self, players: int) -> str:
        evaluator = "network" if isinstance(self.source, type) else evaluator_of(bot(self.source))
        return str(weights_digest(evaluator, players) or weights_digest("network", players))

    def code_digest(self) -> str:
        """Changes with a user's class, its attributes or its evaluator. Empty for a plain spec."""
        code = self.source
        if isinstance(code, str):
            return ""
        if isinstance(code, BuiltInBot):
            code = evaluator_of(code).source if "evaluator" in code.options else None
            if not hasattr(code, "evaluate_many"):
                return _digest([_code_of(code)])
        kind = code if isinstance(code, type) else type(code)
        parts = [_code_of(member) for each in kind.__mro__ for member in vars(each).values()]
        if not isinstance(code, type):
            parts += [_state_of(*each) for each in getattr(code, "__dict__", {}).items()]
        return _digest(parts)


def _digest(parts: list[str]) -> str:
    return hashlib.blake2b("".join(parts).encode(errors="replace"), digest_size=6).hexdigest()


def _code_of(thing: object) -> str:
    """What a function or a constant is, in words that do not vary from run to run."""
    code = getattr(thing, "__code__", thing)
    if isinstance(code, types.CodeType):
        return f"{code.co_code.hex()}{code.co_names}{[_code_of(each) for each in code.co_consts]}"
    return repr(code) if isinstance(code, int | float | str) else ""


def _state_of(name: str, value: object) -> str:
    if isinstance(value, types.FunctionType):
        return name + _code_of(value)
    try:
        return f"{name}{joblib.hash(value)}"
    except (pickle.PicklingError, TypeError, AttributeError):
        return name + reprlib.repr(type(value))
