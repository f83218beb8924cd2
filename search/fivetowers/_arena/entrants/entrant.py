"""A bot as the arena needs it: named, made afresh for each game, and recognised on resuming."""

import contextlib
import copy
import dataclasses
import functools
import inspect
import os
import random
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..._bots.base import Bot
from ..._bots.built_in import BuiltInBot
from ..._bots.registry import bot, evaluator_of
from ..._planning.evaluator import weights_digest
from ..._rules.deck import derived_seed
from ..results.records import told_apart
from .code_digest import code_digest
from .hand_ins.finding import find_hand_ins, names_a_hand_in
from .hand_ins.sources import CodeOnDisk

# A bot that counts or caches as it plays has not been edited. These are its digests, after: before.
_CHANGED_BY_PLAY: dict[str, str] = {}


@dataclass(frozen=True)
class Entrant:
    """`source` is a spec, an object with `choose(state)`, a factory of those, or code on disk."""

    source: Any
    label: str
    is_named: bool = False  # by the caller, or by its file

    @classmethod
    def of(cls, source: Any, name: str | None = None) -> "Entrant":
        if isinstance(source, Entrant):
            return source
        label = _label_of(source) if name is None else name
        return cls(source, label[:500].encode(errors="replace").decode(), name is not None)

    @property
    def is_plain_spec(self) -> bool:
        return isinstance(self.source, str) and self.source == self.label

    @property
    def is_on_disk(self) -> bool:
        return isinstance(self.source, CodeOnDisk)

    @functools.cached_property
    def is_factory(self) -> bool:
        is_bot = hasattr(self.source, "choose") and not isinstance(self.source, type)
        return callable(self.source) and not is_bot

    @functools.cached_property
    def built_in(self) -> BuiltInBot | None:
        return bot(self.source) if isinstance(self.source, str | BuiltInBot) else None

    def fresh(self, seed: int | None, move_limit: float) -> Bot:
        """No game sees what a bot remembered from another. With no seed, a bot keeps its own."""
        if self.built_in:
            return _reseeded(self.built_in, seed)
        if self.is_on_disk:
            return self.source.fresh(seed, move_limit, Entrant.of)  # type: ignore[no-any-return]
        if self.is_factory:
            made = bot(self.source(**self._arguments(seed, move_limit)))
            if isinstance(made, BuiltInBot):
                return _reseeded(made, seed)
        else:
            made = _copy_with_new_seeds(bot(self.source), seed)
        if getattr(made, "move_limit", 0) is None:
            made.move_limit = move_limit
        return made  # type: ignore[no-any-return]

    def check_arguments(self) -> None:
        try:
            if isinstance(given := self.source, functools.partial):
                with contextlib.suppress(ValueError):  # a compiled class may have no signature
                    inspect.signature(given.func).bind_partial(*given.args, **given.keywords)
            if self.is_factory and self._signature:
                self._signature.bind(**self._arguments(0, 1))
        except TypeError as error:
            raise ValueError(f"each game needs its own {self.label}, but: {error}") from None

    def check(self, players: int) -> None:
        """Refuse a spec or an object that would fail in every game."""
        if self.is_on_disk or self.is_factory:
            return
        weights_digest(evaluator_of(bot(self.source)), players)
        try:
            self.fresh(0, 1)
        except TypeError as error:
            raise ValueError(f"each game needs its own {self.label}, but: {error}") from error

    @property
    def budget_seconds(self) -> float:
        return float(self.built_in.options.get("seconds", 0)) if self.built_in else 0

    def weights_digest(self, players: int) -> str:
        is_made = not (self.is_factory or self.is_on_disk)
        own = is_made and weights_digest(evaluator_of(self.built_in or self.source), players)
        return str(own or weights_digest("network", players))

    @functools.cached_property
    def code_digest(self) -> str:
        """Changes with anything that a user has written. Empty if the label is the whole spec."""
        if self.is_on_disk:
            return str(self.source.digest_with_arguments)
        if self.is_plain_spec:
            return ""
        digest = code_digest(self.source)
        return _CHANGED_BY_PLAY.get(digest, digest)

    @functools.cached_property
    def _signature(self) -> inspect.Signature | None:
        try:
            return inspect.signature(self.source)
        except ValueError:  # a compiled class may have none
            return None

    def _arguments(self, seed: int | None, move_limit: float) -> dict[str, Any]:
        wanted = self._signature.parameters if self._signature else ()
        given = self.source.keywords if isinstance(self.source, functools.partial) else {}
        arguments: dict[str, Any] = {}
        if "seed" in wanted and "seed" not in given:
            arguments["seed"] = (seed or 0) % 2**31
        elif "seed" in wanted and seed is not None:
            arguments["seed"] = derived_seed(seed, str(given["seed"])) % 2**31
        if "move_limit" in wanted and "move_limit" not in given:
            arguments["move_limit"] = move_limit
        return arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return Entrant, (self.source, self.label, self.is_named)


def read_entrants(bots: Sequence[Any]) -> tuple[Entrant, ...]:
    """Each item is a bot, a list of bots, a dict of them by name, or a path to hand-ins."""
    entrants = list(flattened(bots))
    # A spec that is given twice is one bot, and stays a spec.
    return tuple(
        given if given.is_plain_spec else distinct
        for given, distinct in zip(entrants, with_distinct_labels(entrants), strict=True)
    )


def with_distinct_labels(entrants: Sequence[Entrant]) -> list[Entrant]:
    labels = told_apart([entrant.label for entrant in entrants])
    return [dataclasses.replace(e, label=label) for e, label in zip(entrants, labels, strict=True)]


@contextlib.contextmanager
def playing_here(entrants: Iterable[Entrant]) -> Iterator[None]:
    """What these bots change in themselves meanwhile does not count as an edit."""
    before = [(entrant.source, entrant.code_digest) for entrant in entrants]
    try:
        yield
    finally:
        for source, digest in before:
            if not isinstance(source, str):
                _CHANGED_BY_PLAY[code_digest(source)] = digest


def as_call(name: str, arguments: Iterable[object], keywords: Mapping[str, object]) -> str:
    """A label that is the same in every run, as an address would not be."""

    def shown(value: object) -> str:
        return _label_of(value) if " at 0x" in repr(value) else reprlib.repr(value)

    named = (f"{key}={shown(value)}" for key, value in keywords.items())
    return f"{name}({', '.join([*map(shown, arguments), *named])})"


def flattened(bots: Iterable[Any]) -> Iterator[Entrant]:
    for each in bots:
        if hasattr(each, "choose"):
            yield Entrant.of(each)
        elif isinstance(each, Mapping):
            yield from (_named(name, source) for name, source in each.items())
        elif isinstance(each, list | tuple):
            yield from flattened(each)
        elif names_a_hand_in(each):
            yield from (Entrant.of(code, name) for name, code in find_hand_ins(Path(each)))
        else:
            yield Entrant.of(each)


def _named(name: object, source: Any) -> Entrant:
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f"a bot's name is some text, not {reprlib.repr(name)}")
    if names_a_hand_in(source):
        found = find_hand_ins(Path(source))
        if len(found) > 1:
            raise ValueError(f"{name} names one bot, but {os.fspath(source)} holds {len(found)}")
        source = found[0][1]
    return Entrant.of(source, name)


def _label_of(source: Any) -> str:
    if isinstance(source, str):
        return source
    if isinstance(source, functools.partial):
        return as_call(_label_of(source.func), source.args, source.keywords)
    if isinstance(source, type) or inspect.isroutine(source):
        return str(source.__qualname__)
    return type(source).__qualname__ if " at 0x" in repr(source) else repr(source)


def _reseeded(model: BuiltInBot, seed: int | None) -> BuiltInBot:
    own = model.options.get("seed", 0)
    changes = {} if seed is None else {"seed": derived_seed(seed, own)}
    return BuiltInBot(model.name, {**model.options, **changes})


def _copy_with_new_seeds(model: Bot, seed: int | None) -> Any:
    """A plain copy would draw the same numbers in every game."""
    copies: dict[int, Any] = {}
    made = copy.deepcopy(model, copies)
    if seed is None:
        return made
    for each in copies.values():
        if isinstance(each, random.Random):
            each.seed(derived_seed(seed, each.getrandbits(62)))
        elif isinstance(each, np.random.RandomState):
            each.seed(derived_seed(seed, int(each.randint(2**31))) % 2**32)
        elif isinstance(each, np.random.Generator):
            bits = each.bit_generator
            bits.state = type(bits)(derived_seed(seed, int(each.integers(2**62)))).state
        elif isinstance(each, BuiltInBot):
            vars(each).update(vars(_reseeded(each, seed)))
    return made
