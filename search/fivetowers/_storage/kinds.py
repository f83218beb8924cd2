"""The kinds of file that results are written to, so that none replaces a file of another kind."""

import csv
import itertools
import os
from pathlib import Path
from typing import NamedTuple

from .files import FilePath, users_path

_BYTES_TO_READ = 2**16


class Kind(NamedTuple):
    name: str
    columns: tuple[str, ...] = ()  # that a CSV file of this kind always has
    sign: bytes = b""  # that a file of any other format has, near its start or its end
    lacks: tuple[str, ...] = ()  # columns that would show it to be of another kind

    def describes(self, path: FilePath) -> bool:
        if not (size := _size(path)):
            return False
        with users_path(path).open("rb") as file:
            start = file.read(_BYTES_TO_READ)
            file.seek(max(0, size - _BYTES_TO_READ))
            ends = start + file.read()
        columns = columns_of(path)
        is_like = self.sign in ends and columns.issuperset(self.columns)
        return is_like and columns.isdisjoint(self.lacks)

    def refuse_others(self, path: FilePath) -> None:
        """Raises ValueError unless the file is missing, empty, or of this kind."""
        if _size(path) and not self.describes(path):
            raise ValueError(
                f"{self.name} would overwrite a file of another kind: "
                f"choose another name, or delete {os.fspath(path)!r}"
            )


def columns_of(path: FilePath) -> set[str]:
    """The heads of a CSV file."""
    with users_path(path).open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return set(next(csv.reader([file.readline(_BYTES_TO_READ).replace("\0", "")]), ()))


def move_aside(path: Path, word: str) -> Path:
    """Rename a file that must not be lost, as `marks-WORD-1.csv`."""
    names = (path.with_stem(f"{path.stem}-{word}-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def _size(path: FilePath) -> int:
    whole = users_path(path)
    return whole.stat().st_size if whole.is_file() else 0


MARKS = Kind("the exercises' marks", ("file", "right", "of", "notes"))
STANDINGS = Kind("the tournament's standings", ("name", "elo", "win_share", "error", "fault"))
GAMES = Kind("the match's games", ("game", "deal", "seat", "win", "score", "margin", "failure"))
SETTINGS = Kind("the sweep's table", ("seconds_per_move",), lacks=("fault",))
TOURNAMENT_PAGE = Kind("the tournament's page", sign=b"<title>5 Towers: tournament</title>")
REVIEW_PAGE = Kind("the review's page", sign=b"<title>5 Towers: game review</title>")
PLOT = Kind("the plot", sign=b"Matplotlib")
SAVED_GAME = Kind("the game", sign=b'"fivetowers-game"')
