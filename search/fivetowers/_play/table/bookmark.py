"""How far a player has come in the guided game, which is kept beside the saved games."""

from contextlib import suppress
from pathlib import Path

from ..._storage.files import read_json, write_json
from .lessons import LESSONS

FORMAT = "fivetowers-guided-game"
VERSION = 1


class Bookmark:
    def __init__(self, folder: Path | None) -> None:
        # In a folder of its own, where nobody takes it for a game.
        self._path = folder and folder / "guided-game" / "bookmark.json"
        self.number = self._saved = self._read()  # of the lesson to go on with

    def save(self) -> None:
        if self._path and self.number != self._saved:
            self._saved = self.number
            self._path.parent.mkdir(parents=True, exist_ok=True)
            step = LESSONS[self.number].title
            write_json(self._path, {"format": FORMAT, "version": VERSION, "step": step})

    def _read(self) -> int:
        """A missing or damaged file means the first lesson."""
        with suppress(OSError, ValueError):
            match self._path and read_json(self._path):
                case {"step": str(title)}:
                    return [lesson.title for lesson in LESSONS].index(title)
        return 0
