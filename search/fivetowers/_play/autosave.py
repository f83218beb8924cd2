"""The table's saved games: a game file, with the seats under the key "table"."""

import os
import reprlib
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .._analysis.history import has_begun, round_number
from .._rules.game import Game
from .._storage.files import FilePath, read_json, write_json
from .seats import DEFAULT_BOT, Seat, read_seats, seat_names

VERSION = 1
MAX_OFFERED = 3
MAX_FILES_READ = 20  # so that a folder of many games does not slow every new table


@dataclass
class Offer:
    """An unfinished game, as a screen offers it back."""

    file: str
    summary: str


class SavedGame(NamedTuple):
    """What a file holds."""

    path: Path
    game: Game
    seats: tuple[Seat, ...]
    own_bots: dict[int, str]  # the class of each user's object, which a file cannot hold
    continues: str | None  # the name of the file that this game was resumed from

    @property
    def offer(self) -> Offer:
        scores = zip(seat_names(self.seats), self.game.state.scores(), strict=True)
        standing = ", ".join(f"{name}: {score}" for name, score in scores)
        return Offer(self.path.name, f"round {round_number(self.game)} ({standing})")


class Autosave:
    """One game's file. Its name is new, so no other table writes to it."""

    def __init__(self, folder: Path | None, continues: str | None = None) -> None:
        name = f"game-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}.json"
        self._path, self._continues = folder and folder / name, continues
        self._written: object = None
        self.failure: str | None = None

    def skip(self, game: Game, seats: Sequence[Seat]) -> None:
        """Write nothing until the game has changed from this."""
        self._written = _progress(game, seats)

    def update(self, game: Game, seats: Sequence[Seat]) -> None:
        """Replace the file whole if the game has changed, or else set `failure`."""
        progress = _progress(game, seats)
        if self._path is None or (progress == self._written and not self.failure):
            return
        records = [_seat_record(seat) for seat in seats]
        table = {"version": VERSION, "seats": records, "continues": self._continues}
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_json(self._path, game.to_dict() | {"table": table})
        except (OSError, ValueError) as error:
            self.failure = f"The game could not be saved, but you can play on. {error}"
        else:
            self._written, self.failure = progress, None


def _progress(game: Game, seats: Sequence[Seat]) -> object:
    """A change of level alone does not make a game worth offering back."""
    return game.history, has_begun(game) and [_seat_record(seat) for seat in seats]


def read_folder(autosave: object) -> Path | None:
    """Check the `autosave` argument."""
    if not isinstance(autosave, str | os.PathLike | None):
        raise ValueError(f"autosave is a folder's path or None, not {reprlib.repr(autosave)}")
    return None if autosave is None else Path(autosave).expanduser().absolute()


def read_saved(path: FilePath) -> SavedGame:
    """Read an autosave. A plain game file gets one person and the default bots."""
    saved = read_json(path)
    try:
        game = Game.from_dict(saved)
        if "table" not in saved:
            return SavedGame(Path(path), game, read_seats(game.state.players), {}, None)
        return SavedGame(Path(path), game, *_read_table(saved["table"], game.state.players))
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def saved_names(source: object) -> list[str] | None:
    """The players' names, if `source` is the path of a file that a table wrote."""
    if isinstance(source, str | os.PathLike) and "table" in read_json(source):
        return seat_names(read_saved(source).seats)
    return None


def unfinished_games(folder: Path | None) -> list[SavedGame]:
    """The latest games that stopped short, newest first, but not those resumed since."""
    try:
        found = folder.glob("game-*.json") if folder else ()
        paths = sorted(found, key=lambda path: path.lstat().st_mtime_ns, reverse=True)
    except OSError:
        return []
    games: list[SavedGame] = []
    resumed: set[str | None] = set()
    for path in paths[:MAX_FILES_READ]:
        try:
            saved = read_saved(path)
        except (OSError, ValueError):
            continue  # damaged, or from a newer version: left as it is
        if saved.game.state.phase != "over" and path.name not in resumed:
            games.append(saved)
        resumed.add(saved.continues)
        if len(games) == MAX_OFFERED:
            break
    return games


def _seat_record(seat: Seat) -> dict[str, str]:
    if isinstance(seat.player, str):
        return {"name": seat.name, "player": seat.player}
    return {"name": seat.name, "class": seat.kind}


def _read_table(table: Any, players: int) -> tuple[tuple[Seat, ...], dict[int, str], str | None]:
    version, records, continues = (table.get(key) for key in ("version", "seats", "continues"))
    if type(version) is not int or not 1 <= version <= VERSION:
        raise ValueError(
            f"its table has version {reprlib.repr(version)}, and this fivetowers reads up to "
            f"version {VERSION}: upgrade fivetowers"
        )
    if not isinstance(records, list) or len(records) != players:
        raise ValueError(f"table.seats is a list of {players} seats, not {reprlib.repr(records)}")
    if not isinstance(continues, str | None):
        raise ValueError(f"table.continues is a file's name, not {reprlib.repr(continues)}")
    seats, own_bots = [], {}
    for index, record in enumerate(records):
        match record:
            case {"name": str(name), "player": str(player)}:
                seats.append(Seat(player, name))
            case {"name": str(name), "class": str(kind)}:
                seats.append(Seat(DEFAULT_BOT, name))
                own_bots[index] = kind
            case _:
                raise ValueError(
                    f"table.seats[{index}] needs a name and a player, not {reprlib.repr(record)}"
                )
    return tuple(seats), own_bots, continues
