"""A bot as the arena needs it: named, made afresh for each game, and recognised on resuming."""

import contextlib
import copy
import functools
import inspect
import reprlib
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._bots.base import Bot
from ..._bots.built_in import BuiltInBot
from ..._bots.registry import bot, evaluator_of
from ..._planning.evaluator import weights_digest
from ..._rules.deck import derived_seed
from .code_digest import code_digest
from .generators import GENERATORS, next_number, reseed
from .pickling import Sealed
from .programs import Program, Submission

# A bot that counts or caches as it plays has not been edited. These are its digests, after: before.
_CHANGED_BY_PLAY: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class Entrant:
    """`source` is a spec, an object with `choose(state)`, a factory of those, or a `Program`."""

    source: Any
    label: str
    is_named: bool = False  # by the caller, or by its file
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # the same in every process

    @classmethod
    def of(cls, source: Any, name: str | None = None) -> "Entrant":
        if isinstance(source, Entrant):
            return source
        label = _label_of(source) if name is None else name
        return cls(source, label[:500].encode(errors="replace").decode(), name is not None)

    @property
    def is_plain_spec(self) -> bool:
        return isinstance(self.source, str) and self.source == self.label

    @functools.cached_property
    def is_built_in(self) -> bool:
        """Whether it runs none of a user's code."""
        source = self.built_in and self.built_in.evaluator and self.built_in.evaluator.source
        return bool(self.built_in) and isinstance(source, str | Path | None)

    @property
    def is_program(self) -> bool:
        return isinstance(self.source, Program)

    @property
    def is_hand_in(self) -> bool:
        return isinstance(self.source, Submission)

    @property
    def is_object(self) -> bool:
        """Whether it is the caller's own code, which may run in the caller's process."""
        return not (self.is_built_in or self.is_program)

    @property
    def folder(self) -> Path:
        """Where its relative paths start."""
        return self.source.hand_in.folder if self.is_hand_in else Path.cwd()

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
        if self.is_program or self.is_factory:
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
        is_made = not (self.is_factory or self.is_program)
        own = is_made and weights_digest(evaluator_of(self.built_in or self.source), players)
        return str(own or weights_digest("network", players))

    @functools.cached_property
    def code_digest(self) -> str:
        """Changes with anything that a user has written. Empty if the label is the whole spec."""
        if self.is_program:
            return str(self.source.digest)
        if self.is_plain_spec:
            return ""
        digest = code_digest(self.source)
        # The mark tells these from the results of formats that do not record a bot's files.
        return _CHANGED_BY_PLAY.get(digest, digest + "+files" * self.is_object)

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

    @functools.cached_property
    def _sealed(self) -> Sealed:
        return Sealed.of(self.source)

    def __reduce__(self) -> tuple[Any, ...]:
        """An object is unpickled only in the process where it plays."""
        is_open = self.is_object and not isinstance(self.source, Sealed)
        return Entrant, (
            self._sealed if is_open else self.source,
            self.label,
            self.is_named,
            self.key,
        )


@contextlib.contextmanager
def playing_here(entrants: Iterable[Entrant]) -> Iterator[None]:
    """What these bots change in themselves meanwhile does not count as an edit."""
    before = [(entrant.source, entrant.code_digest) for entrant in entrants if entrant.is_object]
    try:
        yield
    finally:
        for source, digest in before:
            _CHANGED_BY_PLAY[code_digest(source)] = digest


def as_call(name: str, arguments: Iterable[object], keywords: Mapping[str, object]) -> str:
    """A label that is the same in every run, as an address would not be."""

    def shown(value: object) -> str:
        return _label_of(value) if " at 0x" in repr(value) else reprlib.repr(value)

    named = (f"{key}={shown(value)}" for key, value in keywords.items())
    return f"{name}({', '.join([*map(shown, arguments), *named])})"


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
        if isinstance(each, GENERATORS):
            reseed(each, seed, next_number(each))
        elif isinstance(each, BuiltInBot):
            vars(each).update(vars(_reseeded(each, seed)))
    return made
