"""Copies of students' folders to run in, so that what their code writes harms nobody."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from .finding import HandIn, is_environment

# A file may lie in a folder as large as a user's home. What is beyond these limits is linked.
MOST_MEGABYTES = 200
MOST_FILES = 3000
_CHANGES = ("os.remove", "os.rename", "os.mkdir", "os.rmdir", "shutil.rmtree")  # audit events


class Copies:
    """Lends each hand-in a copy that nobody else is using.

    Where a whole class shares a folder, a copy that comes back is mended and lent again. So there
    are only as many copies as there are hand-ins running at once.
    """

    def __init__(self, leave_out: Iterable[Path] = ()) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="fivetowers-")).resolve()
        self._left_out = {self._root, *(path.resolve() for path in leave_out)}
        self._lock = threading.Lock()
        self._lent: dict[Path, _Copy] = {}
        self._spare: dict[Path, list[_Copy]] = defaultdict(list)

    def lend(self, hand_in: HandIn) -> HandIn:
        source = hand_in.folder.resolve()
        with self._lock:
            copy = self._spare[source].pop() if self._spare[source] else None
        copy = copy or _Copy(source, Path(tempfile.mkdtemp(dir=self._root)) / source.name)
        copy.refresh(hand_in.file, self._left_out)
        self._lent[copy.folder] = copy
        return replace(hand_in, folder=copy.folder)

    def take_back(self, lent: HandIn) -> None:
        copy = self._lent.pop(lent.folder)
        if lent.shared:
            with self._lock:
                self._spare[copy.source].append(copy)
        else:
            _remove(copy.folder)

    def close(self) -> None:
        _remove(self._root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def protect_originals(folder: Path) -> None:
    """In the process that runs a copy: a linked file is copied before it is changed.

    A linked folder may be of any size, so it can only be read.
    """

    def before_change(event: str, arguments: tuple[Any, ...]) -> None:
        is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not (is_writing or event in _CHANGES) or isinstance(arguments[0], int):
            return
        for name in arguments[: 2 if event == "os.rename" else 1]:
            path = Path(os.path.abspath(os.fsdecode(name)))
            if not path.is_relative_to(folder):
                continue
            if not path.parent.resolve().is_relative_to(folder):
                raise PermissionError(
                    f"{path.parent.name} is too large to copy, so it is read-only"
                )
            if is_writing and path.is_symlink() and (original := path.resolve()).is_file():
                path.unlink()
                shutil.copyfile(original, path)

    sys.addaudithook(before_change)


class _Copy:
    def __init__(self, source: Path, folder: Path) -> None:
        self.source, self.folder = source, folder
        self._stamps: dict[str, tuple[int, ...]] = {}  # of each original and its copy, when copied

    def refresh(self, main_file: Path, left_out: set[Path]) -> None:
        """Make it equal its source, nearest files first, and copy only those that differ."""
        room, places = MOST_MEGABYTES * 2**20, MOST_FILES
        folders, needed = [(self.source, self.folder)], main_file.parts
        for source, folder in folders:  # which grows
            if folder.is_symlink() or not folder.is_dir():
                _remove(folder)
                folder.mkdir(parents=True)
            present = {each.name: each for each in os.scandir(folder)}
            for entry in _worth_copying(source, left_out):
                copy, places = present.pop(entry.name, None), places - 1
                is_needed = entry.name in needed
                if entry.is_dir(follow_symlinks=False) and (places > 0 or is_needed):
                    folders.append((Path(entry), folder / entry.name))
                    continue
                # If a file is locked or has just gone, the code that needs it will say so.
                with contextlib.suppress(PermissionError, FileNotFoundError):
                    fits = places > 0 and entry.stat().st_size < room
                    if entry.is_file() and (fits or is_needed):
                        room -= entry.stat().st_size
                        if not copy or self._stamps.get(copy.path) != _stamp(entry, copy):
                            self._copy_file(entry, folder / entry.name)
                    else:
                        _link(entry, folder / entry.name)
            for name in present:
                _remove(folder / name)

    def _copy_file(self, original: os.DirEntry[str], target: Path) -> None:
        _remove(target)
        shutil.copyfile(original, target)
        target.chmod(stat.S_IMODE(original.stat().st_mode) | stat.S_IRUSR | stat.S_IWUSR)
        # With the original's time, a write shows even in the tick in which it was copied.
        os.utime(target, ns=(original.stat().st_atime_ns, original.stat().st_mtime_ns))
        self._stamps[str(target)] = _stamp(original, target)


def _stamp(original: os.DirEntry[str], copy: os.DirEntry[str] | Path) -> tuple[int, ...]:
    """It changes if either file does."""
    one, other = original.stat(), copy.stat(follow_symlinks=False)
    return one.st_size, one.st_mtime_ns, other.st_size, other.st_mtime_ns, other.st_ctime_ns


def _worth_copying(folder: Path, left_out: set[Path]) -> list[os.DirEntry[str]]:
    def is_worth(entry: os.DirEntry[str]) -> bool:
        if not entry.is_dir():
            return entry.path not in skipped
        is_hidden = entry.name.startswith(".") or entry.name in ("__pycache__", "__MACOSX")
        return not (is_hidden or entry.path in skipped or is_environment(Path(entry)))

    skipped = set(map(str, left_out))
    try:
        with os.scandir(folder) as entries:
            return sorted(filter(is_worth, entries), key=lambda entry: entry.name)
    except OSError:
        return []


def _link(original: os.DirEntry[str], target: Path) -> None:
    _remove(target)
    try:
        target.symlink_to(original.path, original.is_dir())
    except OSError:  # Windows allows it only to some users
        if original.is_file():
            shutil.copyfile(original, target)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(OSError):
            path.unlink()
