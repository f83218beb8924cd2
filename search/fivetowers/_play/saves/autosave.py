"""A saved game's file: a game file, with all else that a screen needs under the key "table"."""

import json
import os
import reprlib
import time
import uuid
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._analysis.history import has_choice, moves_of
from ..._rules.game import Game
from ..._storage.files import FilePath, read_json, users_path, write_json
from ..common.seats import DEFAULT_BOT, HUMAN, Seat, read_seats, seat_names
from .advice import Advice
from .ledger import PHASES, Ledger, Turn

VERSION = 3


@dataclass(frozen=True)
class SavedGame:
    """What a file holds."""

    path: Path
    ledger: Ledger
    seats: tuple[Seat, ...]
    own_bots: Mapping[int, str] = field(default_factory=dict)  # by seat: the class of an object
    coach: Mapping[str, bool] = field(default_factory=dict)
    notebook: str | None = None
    continues: str | None = None  # the name of the file that this game was resumed from
    continues_at: int | None = None  # that file's `checksum` at the time
    advice: Advice = field(default_factory=Advice)

    @property
    def game(self) -> Game:
        return self.ledger.game

    @property
    def checksum(self) -> int:
        """Tells whether the game has gone on in this file, after it was resumed in another."""
        return zlib.crc32(json.dumps([str(action) for action in self.game.history]).encode())


class Autosave:
    """One game's file. Its name is new, so no other table writes to it."""

    def __init__(self, folder: Path | None, origin: SavedGame | None = None) -> None:
        self._path = folder and folder / _new_name()
        self._heading = {
            "version": VERSION,
            "notebook": present_notebook(),
            "continues": origin and origin.path.name,
            "continues_at": origin and origin.checksum,
        }
        self.advice = Advice(origin.advice.turns if origin else {})
        self._origin = origin.path if origin else None
        self._written: object = None
        self.has_file = False
        self.failure: str | None = None

    @property
    def file(self) -> Path | None:
        """The one that holds the game as it stands."""
        return self._path if self.has_file else self._origin

    def skip(self, ledger: Ledger, seats: Sequence[Seat], coach: Mapping[str, bool]) -> None:
        """Write nothing until something has changed from this."""
        self._written = self.content(ledger, seats, coach)

    def update(self, ledger: Ledger, seats: Sequence[Seat], coach: Mapping[str, bool]) -> None:
        """Replace the file whole if something has changed, or else set `failure`."""
        content = self.content(ledger, seats, coach)
        if self._path is None or (content == self._written and not self.failure):
            return
        with suppress(OSError, ValueError):
            if self.has_file and read_json(self._path) != self._written:
                self._path = self._path.with_name(_new_name())  # a terminal has played on in it
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_json(self._path, content)
        except (OSError, ValueError) as error:
            self.failure = f"The game could not be saved, but you can play on. {error}"
        else:
            self._written, self.has_file, self.failure = content, True, None

    def content(
        self, ledger: Ledger, seats: Sequence[Seat], coach: Mapping[str, bool]
    ) -> dict[str, object]:
        table = {
            "seats": [_seat_record(seat) for seat in seats],
            "coach": dict(coach),
            "advised": self.advice.to_records(),
        }
        return ledger_content(ledger, self._heading | table)


def ledger_content(ledger: Ledger, table: Mapping[str, object]) -> dict[str, object]:
    """What a file holds, given the keys of its table that are not the ledger's."""
    content = ledger.game.to_dict()
    entries = {
        "version": VERSION,
        "earlier": content.get("table", {}).get("earlier", []),
        "waiting": [turn._asdict() | {"move": move} for turn, move in ledger.waiting.items()],
    }
    return content | {"table": {**table, **entries}}


def table_of_people(names: Sequence[str]) -> dict[str, object]:
    return {"seats": [_seat_record(Seat(HUMAN, name)) for name in names]}


def _new_name() -> str:
    return f"game-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}.json"


def present_notebook() -> str | None:
    """Jupyter tells a kernel which notebook it was started for."""
    name = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    return name.encode(errors="replace").decode() or None


def has_persons_move(game: Game, seats: Sequence[Seat]) -> bool:
    people = {index for index, seat in enumerate(seats) if seat.is_person}
    return any(move.before.to_move in people and has_choice(move.before) for move in moves_of(game))


def read_folder(autosave: object) -> Path | None:
    """Check the `autosave` argument."""
    if not isinstance(autosave, str | os.PathLike | None):
        raise ValueError(f"autosave is a folder's path or None, not {reprlib.repr(autosave)}")
    return None if autosave is None else users_path(autosave).absolute()


def read_saved(path: FilePath) -> SavedGame:
    """Read an autosave. A plain game file gets one person and the default bots."""
    saved = read_json(path)
    try:
        game = Game.from_dict(saved)
        if not _has_table(saved):
            return SavedGame(Path(path), Ledger(game), read_seats(game.state.players))
        return _read_table(Path(path), game, saved["table"])
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def is_autosave(source: object) -> bool:
    """Whether `source` is the path of a file that a table or a companion wrote."""
    content = read_json(source) if isinstance(source, str | os.PathLike) else None
    return isinstance(content, dict) and _has_table(content)


def saved_names(source: Any) -> list[str] | None:
    return seat_names(read_saved(source).seats) if is_autosave(source) else None


def _has_table(content: Mapping[str, Any]) -> bool:
    """`Game.save` writes nothing under "table" but the game before each edit."""
    table = content.get("table")
    return "table" in content and not (isinstance(table, dict) and table.keys() == {"earlier"})


def _seat_record(seat: Seat) -> dict[str, str]:
    if isinstance(seat.player, str):
        return {"name": seat.name, "player": seat.player}
    return {"name": seat.name, "class": seat.kind}


def _read_table(path: Path, game: Game, table: Any) -> SavedGame:
    """Version 1 has only `seats` and `continues`, and version 2 has no `advised`."""
    if not isinstance(table, dict):
        raise ValueError(f"table is an object, not {reprlib.repr(table)}")

    def part(key: str, kind: type, what: str) -> Any:
        if not isinstance(value := table.get(key), kind | None):
            raise ValueError(f"table.{key} is {what}, not {reprlib.repr(value)}")
        return value

    if type(version := table.get("version")) is not int or not 1 <= version <= VERSION:
        raise ValueError(
            f"its table has version {reprlib.repr(version)}, and this fivetowers reads up to "
            f"version {VERSION}: upgrade fivetowers"
        )
    waiting = dict(map(_read_entry, part("waiting", list, "a list of entries") or ()))
    coach = part("coach", dict, "an object of switches") or {}
    advice = Advice.from_records(part("advised", list, "a list of turns") or [])
    advice.check(game)
    return SavedGame(
        path,
        Ledger(game, waiting),
        *_read_seats(table.get("seats"), game.state.players),
        coach={name: is_on for name, is_on in coach.items() if isinstance(is_on, bool)},
        notebook=part("notebook", str, "a notebook's name"),
        continues=part("continues", str, "a file's name"),
        continues_at=part("continues_at", int, "a checksum"),
        advice=advice,
    )


def _read_entry(record: object) -> tuple[Turn, str]:
    match record:
        case {"round": int(number), "phase": phase, "seat": seat, "move": str(move)}:
            if phase in PHASES and isinstance(seat, int | None):
                return Turn(number, phase, seat), move
    raise ValueError(
        f"each of table.waiting has a round, a phase, a seat and a move, not {reprlib.repr(record)}"
    )


def _read_seats(records: object, players: int) -> tuple[tuple[Seat, ...], dict[int, str]]:
    if not isinstance(records, list) or len(records) != players:
        raise ValueError(f"table.seats is a list of {players} seats, not {reprlib.repr(records)}")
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
    return tuple(seats), own_bots
