"""Seeing which files a bot depends on, as it opens them, looks for them or lists them.

A dependency is a name and a digest. The name is a path, from the bot's folder if it lies there; a
path and a slash, for a folder's listing; or "import NAME", for a module that was not found.
"""

import contextlib
import contextvars
import functools
import hashlib
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from ..._classwork.finding import is_ordinary
from ..._classwork.own_code import is_own_file

ABSENT, _NO_FILE = "", "no file"
_IMPORT = "import "
_EVENTS = {"open", "import", "sqlite3.connect", "os.listdir", "os.scandir", "os.mkdir"}
# They raise no audit event, and a bot often asks `if os.path.exists("weights.txt")`.
_PROBES = ((os.path, "exists"), (os.path, "isfile"), (Path, "exists"), (Path, "is_file"))
_PATH_TOOLS = ("glob", "pathlib", "os")
# The system's files, and the caches and settings that libraries keep in the home folder.
_HOME = os.path.join(os.path.expanduser("~"), "")
_NOT_DATA = ("/proc/", "/sys/", "/dev/", f"{_HOME}.", f"{_HOME}Library/Caches/")

# In the caller's process it is set only while a bot thinks, and other threads do not see it.
CURRENT = contextvars.ContextVar["Observer | None"]("observer", default=None)
_everywhere: "Observer | None" = None


class Observer:
    def __init__(self, folder: Path, scratch: Path | None = None) -> None:
        self._folder, self._ignored = folder, (*_NOT_DATA, *[str(scratch)] * bool(scratch))
        self._seen: set[str] = set()
        self._only_probed: set[str] = set()
        self._news: dict[str, str] = {}

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def news(self) -> dict[str, str]:
        """The dependencies that have shown since the last call."""
        news, self._news = self._news, {}
        return news

    def watch_whole_process(self) -> None:
        """For good."""
        global _everywhere
        _everywhere = self
        _install(contextlib.ExitStack())

    def opened(self, path: Any, flags: int = os.O_RDONLY) -> None:
        if not (name := self._name(path)):
            return
        if flags & os.O_APPEND and name in self._only_probed:  # it is a log
            self._news.pop(name, None)
        self._only_probed.discard(name)
        if flags & (os.O_TRUNC | os.O_EXCL):  # what it writes itself is no input
            self._seen.add(name)
        elif not flags & os.O_WRONLY:
            self._note(name)

    def probed(self, path: Any) -> None:
        if (name := self._name(path)) and name not in self._seen:
            self._only_probed.add(name)
            self._note(name)

    def listed(self, path: Any) -> None:
        if name := self._name(path or "."):
            self._note(f"{name}/")

    def missed(self, module: str) -> None:
        self._note(_IMPORT + module, ABSENT)

    def _note(self, name: str, digest: str | None = None) -> None:
        if name not in self._seen:
            self._seen.add(name)  # first, since the digest opens the file too
            self._news[name] = present_digest(name, self._folder) if digest is None else digest

    def _name(self, path: Any) -> str | None:
        if not isinstance(path, str | bytes | os.PathLike):
            return None  # a file that is open already
        whole = os.path.abspath(os.fsdecode(path))
        if "__pycache__" in whole:
            with contextlib.suppress(ValueError):
                whole = importlib.util.source_from_cache(whole)
        is_generated = "__pycache__" in whole or ".egg-info" in whole
        if is_generated or not is_own_file(os.path.join(whole, "")):
            return None
        if not Path(whole).is_relative_to(self._folder):
            return None if whole.startswith(self._ignored) else whole
        inside = Path(whole).relative_to(self._folder)
        return inside.as_posix() if all(map(is_ordinary, inside.parent.parts)) else None


def present_digest(name: str, folder: Path) -> str:
    """What a bot in that folder would find now."""
    if name.startswith(_IMPORT) and (module := name.removeprefix(_IMPORT)).isidentifier():
        spec = importlib.machinery.PathFinder.find_spec(module, [str(folder), *sys.path])
        if spec and (spec.origin or (folder / module).is_dir()):
            return "found"
        return ABSENT
    path = folder / name
    try:
        if name.endswith("/"):
            names = sorted(filter(is_ordinary, os.listdir(path)))
            return hashlib.sha256(os.fsencode("/".join(names))).hexdigest()[:16]
        if not path.is_file():  # reading a pipe would take what the bot is about to read
            return _NO_FILE if path.exists() else ABSENT
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except (OSError, ValueError):
        return ABSENT


def is_file(name: str, digest: str) -> bool:
    """Whether a dependency is a file that was there."""
    return digest not in (ABSENT, _NO_FILE) and not name.endswith("/")


@contextlib.contextmanager
def observing() -> Iterator[None]:
    """Meanwhile, the observer in `CURRENT` is told of what happens."""
    with contextlib.ExitStack() as undoing:
        _install(undoing)
        yield


def _install(undoing: contextlib.ExitStack) -> None:
    _add_audit_hook()
    sys.meta_path.append(_LastFinder)
    undoing.callback(sys.meta_path.remove, _LastFinder)
    for owner, name in _PROBES:
        undoing.callback(setattr, owner, name, probe := getattr(owner, name))
        setattr(owner, name, _observed(probe))


@functools.cache
def _add_audit_hook() -> None:
    """Once, since it cannot be removed."""
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not (observer := _everywhere or CURRENT.get()):
        return
    caller = sys._getframe().f_back  # noqa: SLF001
    if event == "open":
        if _package(caller) != "tokenize":  # which reads the source for a traceback or a warning
            observer.opened(arguments[0], arguments[2])
    elif event == "import":
        observer.opened(arguments[1])  # a compiled module's file, or else None
    elif event == "sqlite3.connect":
        observer.opened(arguments[0])
    elif event == "os.mkdir":
        observer.opened(arguments[0], os.O_APPEND | os.O_EXCL)
    elif _is_own_call(caller, _PATH_TOOLS):
        observer.listed(arguments[0])


def _observed(probe: Callable[..., bool]) -> Callable[..., bool]:
    @functools.wraps(probe)
    def observed(path: Any, *arguments: Any, **keywords: Any) -> bool:
        observer = _everywhere or CURRENT.get()
        if observer and _is_own_call(sys._getframe(1), ()):  # noqa: SLF001
            observer.probed(path)
        return probe(path, *arguments, **keywords)

    return observed


class _LastFinder:
    """It is asked only for the modules that no other finder has."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        observer, caller = _everywhere or CURRENT.get(), sys._getframe(1)  # noqa: SLF001
        if observer and path is None and _is_own_call(caller, ("importlib", "_frozen_importlib")):
            observer.missed(name)


def _is_own_call(frame: FrameType | None, through: tuple[str, ...]) -> bool:
    """Libraries look around for ends of their own, such as finding their plug-ins."""
    while frame and _package(frame) in through:
        frame = frame.f_back
    file = frame.f_code.co_filename if frame else "<frozen>"
    return file == "<string>" or is_own_file(file)


def _package(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0] if frame else ""
