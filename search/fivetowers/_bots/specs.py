"""Reading a bot's spec, `name:key=value,key=value`, and checking its options."""

import operator
import os
import re
import reprlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from .._names import unknown

EVALUATORS = ("network", "heuristic", "rollouts")


@dataclass(frozen=True)
class _Number:
    kind: type[int] | type[float]
    lowest: float
    highest: float

    def __call__(self, key: str, given: Any) -> float:
        try:
            exact = self.kind is int and not isinstance(given, str)
            number = operator.index(given) if exact else self.kind(given)
        except (TypeError, ValueError, OverflowError):
            number = None
        if isinstance(given, bool) or number is None or not self.lowest <= number <= self.highest:
            raise ValueError(
                f"{key} must be a {'whole ' if self.kind is int else ''}number "
                f"from {self.lowest:,} to {self.highest:,}, not {reprlib.repr(given)}"
            )
        return number


def _evaluator(key: str, given: Any) -> Any:
    if callable(given) or (isinstance(given, str) and given in EVALUATORS):
        return given
    raise ValueError(unknown(key, given, EVALUATORS))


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
    "evaluator": _evaluator,
    "weights": _path,
}


def split_spec(spec: object) -> tuple[str, dict[str, str]]:
    """A spec's name, and its options as text."""
    if not isinstance(spec, str):
        raise TypeError(f"a spec is text such as 'mcts:seconds=0.5', not {reprlib.repr(spec)}")
    name, _, rest = spec.partition(":")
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
    return {key: _READERS[key](key, value) for key, value in given.items()}
