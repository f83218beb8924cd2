"""Every setting of the built-in bots, with its default, its range and its meaning."""

import dataclasses
import math
import os
import reprlib
from collections.abc import Callable
from configparser import ConfigParser
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ._checks import real_number, whole_number
from ._names import POWERS, unknown

MARGIN_WEIGHT = 0.002
TEMPERATURE = 0.75
OBSERVATIONS = ("full", "compact")
MOST_ROUNDS = 44  # in any game


@dataclass(frozen=True)
class Range:
    """The numbers that a setting takes. A spec gives them as text."""

    kind: type[int] | type[float]
    lowest: Any
    highest: float

    def __call__(self, key: str, given: Any) -> Any:
        if isinstance(given, str):
            with suppress(ValueError):
                given = self.kind(given)
        check = whole_number if self.kind is int else real_number
        return check(key, given, self.lowest, self.highest)


@dataclass(frozen=True)
class OneOf:
    """The words that a setting takes."""

    words: tuple[str, ...]

    def __call__(self, key: str, given: Any) -> str:
        if not isinstance(given, str) or given.lower() not in self.words:
            raise ValueError(unknown(key, given, self.words))
        return given.lower()


SEEDS = Range(int, 0, 2**64 - 1)
SECONDS = Range(float, 0.000001, 1_000_000)
SIMULATIONS = Range(int, 1, 10**12)
ROUNDS = Range(int, 1, MOST_ROUNDS)


def switch(key: str, given: Any) -> bool:
    if (word := str(given).lower()) not in ConfigParser.BOOLEAN_STATES:
        raise ValueError(f"{key} must be true or false, not {reprlib.repr(given)}")
    return ConfigParser.BOOLEAN_STATES[word]


def oversights(key: str, given: Any) -> str:
    if not isinstance(given, str):
        raise ValueError(f"{key} must be text such as 'tree+tear', not {reprlib.repr(given)}")
    words = given.lower().replace("+", " ").split()
    for word in words:
        if word not in (*POWERS, "tear"):
            raise ValueError(unknown("thing to overlook", word, (*POWERS, "tear")))
    return "+".join(words)


def any_evaluator(_key: str, given: Any) -> Any:
    """It is checked when it is made."""
    return os.fsdecode(given) if isinstance(given, os.PathLike) else given


def policy_model(_key: str, given: Any) -> Any:
    if isinstance(given, type) or not callable(given):
        raise ValueError(
            "a model is a function from (observations, masks) to (logits, wins), given as in "
            f"ft.bot('puct', model=mine), not {reprlib.repr(given)}"
        )
    return given


def file_path(key: str, given: Any) -> str:
    if not isinstance(given, str | os.PathLike) or not os.fspath(given):
        raise ValueError(f"{key} must be the path of a file, not {reprlib.repr(given)}")
    return os.fsdecode(given)


def option(default: Any, read: Callable[[str, Any], Any]) -> Any:
    """A setting that a spec may give. `read` checks its value."""
    return dataclasses.field(default=default, metadata={"read": read})


@dataclass(frozen=True, kw_only=True)
class Settings:
    # With no clock, the same seed and options make the same moves.
    seed: int = option(0, SEEDS)

    def options(self) -> dict[str, Callable[[str, Any], Any]]:
        """The reader of each setting that a spec may give."""
        return {f.name: f.metadata["read"] for f in dataclasses.fields(self) if f.metadata}


@dataclass(frozen=True, kw_only=True)
class SearchSettings(Settings):
    # The budget for a move is whichever of these two ends first.
    seconds: float | None = option(None, SECONDS)
    simulations: int | None = option(None, SIMULATIONS)
    # The budget when neither is given.
    usual_seconds: float = 0.5
    # The depth: no simulation looks at more rounds than these, this one included.
    rounds: int = option(MOST_ROUNDS, ROUNDS)
    # Each grows a tree of its own, with an equal share of the simulations and the memory.
    threads: int = option(1, Range(int, 1, 256))
    # At this size the trees stop growing, and the search goes on.
    memory_mb: float = option(256, Range(float, 1, 1_000_000))
    # What values the positions at the leaves: a name, a weights file or a user's model.
    evaluator: Any = option("network", any_evaluator)
    # A file from `fivetowers train`, in place of the shipped network.
    weights: str | None = option(None, file_path)

    @property
    def time_allowed(self) -> float:
        return self.seconds or (math.inf if self.simulations else self.usual_seconds)


@dataclass(frozen=True, kw_only=True)
class UctSettings(SearchSettings):
    evaluator: Any = option("rollouts", any_evaluator)
    # The constant of UCB1, in chances to win.
    exploration: float = option(math.sqrt(0.5), Range(float, 0, 1000))
    # A node keeps this many deals, times the square root of its visits.
    widening: float = option(2, Range(float, 0, math.inf))
    # The same for builds.
    build_widening: float = option(2, Range(float, 0, math.inf))


@dataclass(frozen=True, kw_only=True)
class RoundSettings(SearchSettings):
    """Of the searches whose tree is the present round."""

    # The builds that are evaluated for each bid of this round.
    width: int = option(8, Range(int, 1, 16))
    # What a point of margin counts for, against a win of 1. It decides once the result is settled.
    margin_weight: float = option(MARGIN_WEIGHT, Range(float, 0, 1000))
    # In points: a rival makes a bid that is so much worse e times less often. At 0, never.
    temperature: float = option(0, Range(float, 0, 1000))


@dataclass(frozen=True, kw_only=True)
class ExpectimaxSettings(RoundSettings):
    usual_seconds: float = math.inf
    rounds: int = option(2, ROUNDS)
    # The sequences of deals that all moves share. Without it, as many as the budget allows.
    samples: int | None = option(None, Range(int, 1, 10**9))
    # The samples when there is no budget either.
    usual_samples: int = 32
    # Powers, or "tear", that no player is expected to use: "tree+tear".
    overlook: str = option("", oversights)


@dataclass(frozen=True, kw_only=True)
class MctsSettings(RoundSettings):
    width: int = option(6, Range(int, 1, 16))
    temperature: float = option(TEMPERATURE, Range(float, 0, 1000))
    # In points: twice the noise of one sample of the difference between two moves.
    exploration: float = option(6.5, Range(float, 0, 1000))
    # How many samples the evaluator's own value counts for.
    prior_samples: float = option(10, Range(float, 0, 10**9))
    # The samples of a move before they look two rounds on. Three rounds need three times as many.
    deepening: float = option(32, Range(float, 1, math.inf))
    # Common random numbers: sibling moves meet the same deals.
    shared_deals: bool = option(True, switch)
    # Whether the exact solver plays the end.
    solver: bool = option(True, switch)
    # What the solver may spend before it gives way: a share of the time, or steps a simulation.
    solver_share: float = 0.5
    solver_steps: int = 10


@dataclass(frozen=True, kw_only=True)
class PuctSettings(SearchSettings):
    # A model stands in for the evaluator. It holds the GIL, so threads would gain nothing.
    threads: int = 1
    evaluator: Any = None
    weights: str | None = None
    # A function from (observations, masks) to (logits, wins).
    model: Any = option(None, policy_model)
    # The layout of the rows that the model is given.
    observation: str = option("full", OneOf(OBSERVATIONS))
    # Whether the model also values positions between rounds, in which no action is legal.
    afterstates: bool = option(False, switch)
    # How the root shares out the simulations: by PUCT, or by Gumbel's sequential halving.
    root: str = option("puct", OneOf(("puct", "gumbel")))
    # At the root: the share of Dirichlet noise in the priors, or the scale of the Gumbel noise.
    noise: float = option(0, Range(float, 0, 1))
    # PUCT's constant, as a multiple of the range of the values in the tree.
    exploration: float = option(0.7, Range(float, 0, 1000))
    # A node keeps this many deals, times the square root of its visits.
    widening: float = option(5, Range(float, 0, math.inf))
    # How many simulations the model's own value of an afterstate counts for.
    prior_samples: float = option(4, Range(float, 0, 10**9))
    # The most actions that sequential halving begins with.
    considered: int = option(16, Range(int, 1, 315))
    # How far Gumbel's root trusts the values, against the policy's logits.
    value_scale: float = option(1, Range(float, 0, 1000))
