"""Which game a screen opens on: after a reload, by a link, or from a file."""

import json
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from .._analysis.reading import read_game
from .._play.common.seats import HUMAN, Seat, Seating
from .._play.companion import Companion
from .._play.saves.autosave import SavedGame, is_autosave, read_saved
from .._play.saves.shelf import saved_games
from .._play.study.study import Study
from .._play.table.table import Table
from .._rules.game import Game
from .._storage.files import read_json, write_json
from .links import Invitation, deck_link, read_link

Screen: TypeAlias = Table | Study | Companion
_RECENT_GAMES = 5  # among which that of a link or a file is looked for


def bookmark_of(screen: Table | Companion) -> object:
    """What brings it back after a reload: its file, or else how a table was set up."""
    if screen.file or isinstance(screen, Companion):
        return screen.file and screen.file.name
    seats = [[seat.player, seat.name] for seat in screen.seats]
    return {"link": deck_link(screen.game), "seats": seats}


def reopened_table(folder: Path, bookmark: object) -> Table:
    if isinstance(bookmark, Mapping) and isinstance(
        link := read_link(bookmark["link"]), Invitation
    ):
        return _new_table(folder, link.game, [Seat(*seat) for seat in bookmark["seats"]])
    if saved := _game_to_resume(folder, bookmark):
        return Table(start=saved.path, autosave=folder)
    last = next(saved_games(folder), None)
    is_duel = last and [seat.is_person for seat in last.seats] == [True, False]
    return Table(last.seats if last and is_duel else None, autosave=folder)


def reopened_companion(folder: Path, bookmark: object) -> Companion:
    saved = _game_to_resume(folder, bookmark)
    return Companion(saved.path if saved else None, autosave=folder)


def invited_table(folder: Path, link: Invitation) -> Table:
    """It goes on with the link's game, if that is in progress. Any other is offered back."""
    deck = deck_link(link.game)
    for saved in islice(saved_games(folder), _RECENT_GAMES):
        if saved.game.state.phase != "over" and deck_link(saved.game) == deck:
            return Table(start=saved.path, autosave=folder)
    return _new_table(folder, link.game, [HUMAN, *[link.level] * (link.game.start.players - 1)])


def screen_for_file(content: bytes, tables: Path, companions: Path) -> Screen:
    """An unfinished game of a table or a companion goes on there. All else is studied."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "opened.json")).write_bytes(content)
        try:
            game = read_game(path, deals="auto")
            if not is_autosave(path) or game.state.phase == "over":
                return Study(path)
            is_typed_in = game.to_dict()["deals"] == "manual"
            kind, folder = (Companion, companions) if is_typed_in else (Table, tables)
            kind(start=path)  # a file that is refused must not be kept
            return kind(start=_kept(read_json(path), folder), autosave=folder)
        except ValueError as error:
            raise ValueError(str(error).removeprefix(f"{path}: ")) from None


def _kept(content: object, folder: Path) -> Path:
    """Among the saved games, so that a reload finds it."""
    for saved in islice(saved_games(folder), _RECENT_GAMES):
        if read_json(saved.path) == content:
            return saved.path
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"game-opened-{zlib.crc32(json.dumps(content).encode()):08x}.json"
    write_json(path, content)
    return path


def _new_table(folder: Path, game: Game, seats: Seating) -> Table:
    start = game.start
    return Table(seats, powers=start.powers, house=start.house, seed=game.seed, autosave=folder)


def _game_to_resume(folder: Path, bookmark: object) -> SavedGame | None:
    """This browser tab's own, or else the latest if it is unfinished."""
    with suppress(OSError, ValueError):
        return read_saved(folder / str(bookmark))
    latest = next(saved_games(folder), None)
    return latest if latest and latest.game.state.phase != "over" else None
