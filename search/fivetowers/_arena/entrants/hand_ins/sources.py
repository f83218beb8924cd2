"""Entrants that are code on disk. Each is loaded by the worker that first needs it."""

import contextlib
import functools
import hashlib
import importlib
import importlib.machinery
import importlib.util
import os
import random
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from ...._bots.base import Bot
from ...._rules.actions import Action
from ...._rules.state import State
from ..code_digest import code_digest, digest_of_texts
from .reading import Cell, files_used, read_cells
from .running import NotLoaded, run_for_bot

_LOADED: dict[tuple[Path, str], Any] = {}


class _Folder:
    """Lets a hand-in import the modules beside it, though a classmate's have the same names."""

    _all: ClassVar[dict[Path, "_Folder"]] = {}
    _open: ClassVar["_Folder | None"] = None

    def __init__(self, path: Path) -> None:
        self._path, self._modules = str(path), dict[str, types.ModuleType]()
        self._checked = 0

    @classmethod
    def at(cls, path: Path) -> "_Folder":
        return cls._all.get(path) or cls._all.setdefault(path, cls(path))

    def open(self) -> None:
        if _Folder._open is self:
            return
        if _Folder._open:
            _Folder._open.close()
        sys.path.append(self._path)  # last, so that a student's random.py harms nobody
        sys.modules.update(self._modules)
        _Folder._open, self._checked = self, len(sys.modules)

    def close(self) -> None:
        if len(sys.modules) != self._checked:
            self._modules |= {n: m for n, m in list(sys.modules.items()) if self._holds(n, m)}
        for name in self._modules:
            sys.modules.pop(name, None)
        with contextlib.suppress(ValueError):
            sys.path.remove(self._path)

    def _holds(self, name: str, module: object) -> bool:
        spec = getattr(module, "__dict__", {}).get("__spec__")
        places = spec and [spec.origin, *(spec.submodule_search_locations or ())]
        start = os.path.join(self._path, name.partition(".")[0])
        return any(str(place).startswith(start) for place in places or ())


class _InFolder:
    """A bot whose moves may import its helpers."""

    def __init__(self, bot: Bot, folder: _Folder) -> None:
        self.bot, self._folder = bot, folder

    def choose(self, state: State) -> Action:
        self._folder.open()
        return self.bot.choose(state)


@dataclass(frozen=True)
class CodeOnDisk:
    path: Path
    digest: str
    uses_files: bool
    arguments: Mapping[str, Any] = field(default_factory=dict, kw_only=True)  # for its class

    def load(self) -> Any:
        raise NotImplementedError

    @functools.cached_property
    def digest_with_arguments(self) -> str:
        return code_digest([self.digest, dict(self.arguments)]) if self.arguments else self.digest

    def fresh(self, seed: int | None, move_limit: float, as_entrant: Callable[[Any], Any]) -> Bot:
        key = self.path, self.digest_with_arguments
        if key not in _LOADED:
            with self._at_home():
                _seed_globally(0)
                found = self.load()
                given = functools.partial(found, **self.arguments) if self.arguments else found
                _LOADED[key] = as_entrant(given)
        _seed_globally(seed or 0)
        if not self.uses_files:
            return _LOADED[key].fresh(seed, move_limit)  # type: ignore[no-any-return]
        with self._at_home() as folder:
            return _InFolder(_LOADED[key].fresh(seed, move_limit), folder)

    @contextlib.contextmanager
    def _at_home(self) -> Iterator[_Folder]:
        folder = _Folder.at(self.path.parent)
        folder.open()
        with contextlib.chdir(self.path.parent if self.path.parent.is_dir() else "."):
            yield folder


@dataclass(frozen=True)
class HandIn(CodeOnDisk):
    """A script or a notebook, as it was when the tournament began."""

    cells: tuple[Cell, ...]
    unreadable: str | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            cells = tuple(read_cells(path))
        except (ValueError, OSError) as error:
            return cls(path, "unreadable", False, (), getattr(error, "strerror", str(error)))
        used = files_used(path)
        digest = digest_of_texts([*(cell.code for cell in cells), *map(_digest_of_file, used)])
        return cls(path, digest, bool(used), cells)

    def load(self) -> Any:
        if self.unreadable:
            raise NotLoaded(f"cannot be read: {self.unreadable}")
        os.environ["MPLBACKEND"] = "agg"  # or `plt.show()` would wait for a window to be closed
        module = types.ModuleType(f"hand_in_{len(_LOADED)}_{self.digest}")
        module.__file__, sys.modules[module.__name__] = str(self.path), module
        return run_for_bot(self.cells, module, self.path.suffix.lower() == ".ipynb")


@dataclass(frozen=True)
class Importable(CodeOnDisk):
    """What `module:name` stands for. `path` is its top module or package."""

    module: str
    name: str

    @classmethod
    def find(cls, module: str, name: str) -> Self:
        top = module.partition(".")[0]
        spec = importlib.machinery.PathFinder.find_spec(top, [*sys.path, os.getcwd()])
        spec = spec or importlib.util.find_spec(top)
        if spec is None:
            raise ValueError(f"cannot load {module}:{name}: No module named {top!r}")
        path = Path(next(iter(spec.submodule_search_locations or [spec.origin or top]))).absolute()
        files = sorted(path.rglob("*.py")) if path.is_dir() else [path, *files_used(path)]
        digest = digest_of_texts([module, name, *map(_digest_of_file, files)])
        return cls(path, digest, True, module, name)

    def load(self) -> Any:
        return getattr(importlib.import_module(self.module), self.name)


def kind_of(made: Bot) -> str:
    """Which class of a file is playing."""
    found = made.bot if isinstance(made, _InFolder) else made
    return "choose" if isinstance(found, types.SimpleNamespace) else type(found).__name__


def _digest_of_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:  # the worker will say so
        return ""


def _seed_globally(seed: int) -> None:
    """Students draw from the shared generators."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
