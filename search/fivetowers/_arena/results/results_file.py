"""A match's results on disk, as JSON lines: the settings, then a line for each game."""

import math
import os
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from ..._checks import whole_number
from ..._names import unknown
from ..._rules.deck import checked_seed
from ..._rules.state import State
from ..._storage import lines
from ..._storage.files import FilePath, discard, users_path, write_bytes
from .records import GameRecord, Settings
from .remarks import REMARKS_KEY

FORMAT = "fivetowers-match"
VERSION = 3  # version 2 lacks `run_seed` and the remarks, and version 1 the limits too


class ResultsFile:
    def __init__(self, path: FilePath) -> None:
        """Open a file that exists."""
        self.path = users_path(path).absolute()
        self.settings = self._read_settings()

    @classmethod
    def begin(cls, path: Path | None, settings: Settings) -> Self:
        """Start a file, unless it has been started. None makes a temporary one."""
        if path is not None and is_begun(path):
            return cls(path)
        file = cls.__new__(cls)
        file.settings = settings
        header = {"format": FORMAT, "version": VERSION} | vars(settings)
        content = lines.encoded([header | {"luck_evaluator": settings.luck_evaluator or None}])
        if path is None:
            file.keep_temporarily(content)
        else:
            write_bytes(path, content)
            file.path = path
        return file

    def records(self) -> Iterator[GameRecord]:
        """A game that was forfeited and played again is given as it last ended."""
        if self._read_settings() != self.settings:
            raise ValueError(f"{self.path} now holds the games of another match")
        forfeits: dict[int, GameRecord] = {}
        for number, entry in lines.entries(self.path):
            if (record := self._read_record(entry, number)).failure is None:
                forfeits.pop(record.game, None)
                yield record
            else:
                forfeits[record.game] = record
        yield from forfeits.values()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the games too, since the file may be temporary, or on another machine."""
        content = self.path.read_bytes() if self.path.is_file() else None
        return {"path": self.path, "settings": self.settings, "content": content}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.path, self.settings = state["path"], state["settings"]
        if content := state["content"]:
            self.keep_temporarily(content)

    def keep_temporarily(self, content: bytes) -> None:
        handle, name = tempfile.mkstemp(".jsonl", "fivetowers-match-")
        self.path = Path(name)
        weakref.finalize(self, discard, self.path)
        with os.fdopen(handle, "wb") as file:
            file.write(content)

    def _read_settings(self) -> Settings:
        found = lines.read_header(self.path, FORMAT, range(1, VERSION + 1), "a match's results")
        try:
            fields: Any = {k: tuple(v) if type(v) is list else v for k, v in found.items()}
            settings = Settings(**fields)
            for name in ("bots", "code", "weights"):
                if type(texts := fields[name]) is not tuple or set(map(type, texts)) - {str}:
                    raise ValueError(f"{name!r} is not a list of texts")
            State(settings.players, settings.powers, settings.house)
            checked_seed(settings.seed)
            checked_seed(settings.run_seed or 0)
            if not 2 <= len(settings.bots) <= settings.players:
                raise ValueError("'bots' does not name 2 or more bots")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.path}, line 1: {error}") from None
        return settings

    def _read_record(self, entry: Any, number: int) -> GameRecord:
        cause = f"it needs a text for its history, and {self.settings.players} numbers in each list"
        if isinstance(entry, dict):
            entry.pop(REMARKS_KEY, None)
        try:
            record = GameRecord(**entry)
            whole_number("game", record.game, 0, math.inf)
            if self._is_sound(record):
                return record
        except (ValueError, TypeError, OverflowError):
            cause = _odd_keys(entry) or cause
        raise ValueError(f"{self.path}, line {number}: this is not the result of a game: {cause}")

    def _is_sound(self, record: GameRecord) -> bool:
        seats = self.settings.players
        columns: list[Any] = [record.scores, record.moves, record.seconds, record.simulations]
        columns += [luck for luck in (record.win_luck, record.margin_luck) if luck is not None]
        told = [each for each in (record.evaluations, record.mean_rounds) if each is not None]
        columns += [[0 if figure is None else figure for figure in each] for each in told]
        return (
            type(record.history) is str
            and isinstance(record.failure, str | None)
            and record.failed_seat in (None, *range(seats))
            and all(type(column) is list and len(column) == seats for column in columns)
            and all(math.isfinite(x) and abs(x) < 1e15 for column in columns for x in column)
        )


def _odd_keys(entry: object) -> str | None:
    if not isinstance(entry, dict):
        return "it is not a JSON object"
    if extra := entry.keys() - GameRecord._fields:
        return unknown("key", min(extra), GameRecord._fields)
    if lacking := GameRecord._fields - GameRecord._field_defaults.keys() - entry.keys():
        return f"it lacks {min(lacking)!r}"
    return None if type(entry["game"]) is int and entry["game"] >= 0 else "its number is wrong"


def is_begun(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
