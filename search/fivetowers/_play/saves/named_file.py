"""A file that the user has named for a followed game. No other game in it is ever replaced."""

import os
from collections.abc import Mapping
from typing import Any

from ..._storage.files import FilePath, read_json, users_path, write_json
from ..._storage.kinds import SAVED_GAME
from .autosave import ledger_content
from .ledger import Ledger


class NamedFile:
    def __init__(self, path: FilePath, table: Mapping[str, Any], ours: object = None) -> None:
        """`table` is saved with the game. `ours` is the file's content, if the game is from it."""
        SAVED_GAME.refuse_others(path)
        self.path, self._table, self._ours = path, table, ours

    def write(self, ledger: Ledger) -> None:
        """Raises ValueError if the file holds anything but what was last read or written here."""
        content = ledger_content(ledger, self._table)
        if self._read() not in (None, self._ours, content):
            cause = "was changed by another program" if self._ours else "holds another game"
            advice = "" if self._ours else "give it as FILE, or "
            raise ValueError(f"{os.fspath(self.path)} {cause}: {advice}save elsewhere")
        write_json(self.path, content)
        self._ours = content

    def _read(self) -> object:
        whole = users_path(self.path)
        return read_json(self.path) if whole.is_file() and whole.stat().st_size else None
