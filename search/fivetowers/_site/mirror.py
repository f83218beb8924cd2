"""The screens save to a folder in memory. This finds what the browser has yet to store of it."""

import os
from pathlib import Path
from typing import TypedDict


class StoredFile(TypedDict):
    name: str  # its path inside the folder
    text: str
    time: float  # of its last change, in seconds, by which the saved games are listed


class Mirror:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stamps: dict[Path, tuple[int, int]] = {}

    def restore(self, file: StoredFile) -> None:
        """Take in a file from an earlier visit, or from another tab."""
        path = self.folder / file["name"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(file["text"], encoding="utf-8")
        os.utime(path, (file["time"], file["time"]))
        self._stamps[path] = _stamp(path)

    def changes(self) -> list[StoredFile]:
        """The files that were written since this was last asked."""
        before = self._stamps
        self._stamps = {path: _stamp(path) for path in self.folder.rglob("*.json")}
        return [
            StoredFile(
                name=path.relative_to(self.folder).as_posix(),
                text=path.read_text(encoding="utf-8"),
                time=path.stat().st_mtime,
            )
            for path, stamp in self._stamps.items()
            if stamp != before.get(path)
        ]


def _stamp(path: Path) -> tuple[int, int]:
    """A file is always replaced whole, so its inode tells of a change that the clock may miss."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
