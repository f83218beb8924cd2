"""A match's results on disk, as JSON lines: the settings, then a line for each game."""

import dataclasses
import json
import math
import os
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from .._checks import whole_number
from .._rules.deck import checked_seed
from .._rules.state import State
from .._storage.files import FilePath, write_bytes
from .records import GameRecord, Settings

FORMAT = "fivetowers-match"
VERSION = 1
_MAX_LINE_BYTES = 2**16


class ResultsFile:
    def __init__(self, path: FilePath) -> None:
        """Open a file that exists."""
        self.path = Path(path).expanduser().absolute()
        self.settings = self._read_settings()
        self._whole_bytes = 0

    @classmethod
    def begin(cls, path: FilePath | None, settings: Settings) -> Self:
        """Start a file, or check that the one there is this match's. None makes a temporary one."""
        temporary = path is None
        if path is None:
            handle, path = tempfile.mkstemp(".jsonl", "fivetowers-match-")
            os.close(handle)
        path = Path(path).expanduser()
        if not path.is_file() or path.stat().st_size == 0:
            header = {"format": FORMAT, "version": VERSION} | dataclasses.asdict(settings)
            write_bytes(path, _line(header | {"luck_evaluator": settings.luck_evaluator or None}))
        file = cls(path)
        if temporary:
            weakref.finalize(file, path.unlink, missing_ok=True)
        for field in dataclasses.fields(Settings):
            found, wanted = getattr(file.settings, field.name), getattr(settings, field.name)
            if found != wanted:
                raise ValueError(
                    f"{path} is from a match with other settings ({field.name} {found!r}, "
                    f"not {wanted!r}): name another file"
                )
        return file

    def records(self) -> Iterator[GameRecord]:
        """In the order written. Two runs at once may have written a game twice."""
        with self.path.open("rb") as file:
            whole_bytes = len(file.readline())
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 2):
                if not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES:
                    break
                whole_bytes += len(line)
                yield self._read_record(line, number)
        self._whole_bytes = whole_bytes

    def drop_torn_line(self) -> None:
        """What a killed process left half written, once `records` has been read to its end."""
        if 0 < self._whole_bytes < self.path.stat().st_size:
            os.truncate(self.path, self._whole_bytes)

    def append(self, record: GameRecord) -> None:
        with self.path.open("ab") as file:
            file.write(_line(record._asdict()))

    def _read_settings(self) -> Settings:
        with self.path.open("rb") as file:
            line = file.readline(_MAX_LINE_BYTES)
        try:
            found = json.loads(line) if line.endswith(b"\n") else None
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict) or found.pop("format", None) != FORMAT:
            raise ValueError(f"{self.path} does not hold a match's results")
        if (version := found.pop("version", None)) != VERSION:
            raise ValueError(
                f"{self.path} has version {version!r:.20} of the format, and this fivetowers "
                f"reads version {VERSION}: upgrade fivetowers"
            )
        try:
            fields: Any = {k: tuple(v) if type(v) is list else v for k, v in found.items()}
            settings = Settings(**fields)
            State(settings.players, settings.powers, settings.house)
            checked_seed(settings.seed)
            bots = settings.bots
            if not 2 <= len(bots) <= settings.players or set(map(type, bots)) != {str}:
                raise ValueError("'bots' does not name 2 or more bots")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.path}, line 1: {error}") from None
        return settings

    def _read_record(self, line: bytes, number: int) -> GameRecord:
        try:
            record = GameRecord(**json.loads(line))
            whole_number("game", record.game, 0, math.inf)
            if self._is_sound(record):
                return record
        except (ValueError, TypeError, OverflowError, RecursionError):
            pass
        raise ValueError(f"{self.path}, line {number}: this is not the result of a game")

    def _is_sound(self, record: GameRecord) -> bool:
        seats = self.settings.players
        columns: list[Any] = [record.scores, record.moves, record.seconds, record.simulations]
        columns += [luck for luck in (record.win_luck, record.margin_luck) if luck is not None]
        return (
            type(record.history) is str
            and isinstance(record.failure, str | None)
            and record.failed_seat in (None, *range(seats))
            and all(type(column) is list and len(column) == seats for column in columns)
            and all(math.isfinite(x) and abs(x) < 1e15 for column in columns for x in column)
        )


def _line(entry: dict[str, Any]) -> bytes:
    known = {key: value for key, value in entry.items() if value is not None}
    return (json.dumps(known, separators=(",", ":")) + "\n").encode()
