"""Reading a bot's spec, `name:key=value,key=value`, and checking its options."""

import math
import os
import re
import reprlib
from collections.abc import Callable, Collection, Mapping
from configparser import ConfigParser
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .._checks import real_number, whole_number
from .._names import POWERS, unknown


@dataclass(frozen=True)
class _Number:
    kind: type[int] | type[float]
    lowest: Any
    highest: float

    def __call__(self, key: str, given: Any) -> float:
        if isinstance(given, str):
            with suppress(ValueError):
                given = self.kind(given)
        check = whole_number if self.kind is int else real_number
        return check(key, given, self.lowest, self.highest)


def _switch(key: str, given: Any) -> bool:
    if (word := str(given).lower()) not in ConfigParser.BOOLEAN_STATES:
        raise ValueError(f"{key} must be true or false, not {reprlib.repr(given)}")
    return ConfigParser.BOOLEAN_STATES[word]


def _oversights(key: str, given: Any) -> str:
    if not isinstance(given, str):
        raise ValueError(f"{key} must be text such as 'tree+tear', not {reprlib.repr(given)}")
    words = given.lower().replace("+", " ").split()
    for word in words:
        if word not in (*POWERS, "tear"):
            raise ValueError(unknown("thing to overlook", word, (*POWERS, "tear")))
    return "+".join(words)


def _evaluator(_key: str, given: Any) -> Any:
    """It is checked when it is made."""
    return os.fsdecode(given) if isinstance(given, os.PathLike) else given


def _path(key: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise ValueError(f"{key} must be the path of a file, not {reprlib.repr(given)}")
    return os.fsdecode(given)


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "seed": _Number(int, 0, 2**64 - 1),
    "seconds": _Number(float, 0.000001, 1_000_000),
    "simulations": _Number(int, 1, 10**12),
    "threads": _Number(int, 1, 256),
    "memory_mb": _Number(float, 1, 1_000_000),
    "exploration": _Number(float, 0, 1000),
    "rounds": _Number(int, 1, 44),
    "samples": _Number(int, 1, 10**9),
    "prior_samples": _Number(float, 0, 10**9),
    "deepening": _Number(float, 1, math.inf),
    "widening": _Number(float, 0, math.inf),
    "build_widening": _Number(float, 0, math.inf),
    "width": _Number(int, 1, 16),
    "temperature": _Number(float, 0, 1000),
    "margin_weight": _Number(float, 0, 1000),
    "shared_deals": _switch,
    "solver": _switch,
    "overlook": _oversights,
    "evaluator": _evaluator,
    "weights": _path,
}


def split_spec(spec: object) -> tuple[str, dict[str, str]]:
    """A spec's name, and its options as text."""
    if not isinstance(spec, str):
        raise TypeError(f"a spec is text such as 'mcts:seconds=0.5', not {reprlib.repr(spec)}")
    name, _, rest = spec.partition(":")
    if "=" in name:
        raise ValueError(
            f"a colon goes before the options, as in mcts:seed=1, not {reprlib.repr(spec)}"
        )
    options: dict[str, str] = {}
    # A path may hold commas, so only a comma before "key=" begins the next option.
    for option in re.split(r",(?=\s*\w+\s*=)", rest) if rest.strip() else []:
        key, equals, value = (part.strip() for part in option.partition("="))
        key = key.lower()
        if not equals:
            raise ValueError(f"write the option {reprlib.repr(key)} as key=value, as in seed=1")
        if key in options:
            raise ValueError(f"the option {key!r} is given twice")
        options[key] = value
    return name.strip().lower(), options


def read_options(name: str, given: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The options, each of the right type and in range."""
    for key in given:
        if key not in known:
            other_bots = f"{name} has no option {key!r}: it takes {', '.join(known)}"
            raise ValueError(other_bots if key in _READERS else unknown("option", key, known))
    return {key: read_option(key, value) for key, value in given.items()}


def read_option(key: str, given: Any) -> Any:
    return _READERS[key](key, given)
