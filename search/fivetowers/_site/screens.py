"""The page's three screens: which game each opens on, and what can be taken away from it."""

import json
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .._analysis.reading import read_game
from .._play.common.presenter import Download
from .._play.common.seats import HUMAN, seat_names
from .._play.companion import Companion
from .._play.saves.autosave import (
    SavedGame,
    is_autosave,
    ledger_content,
    read_saved,
    table_of_people,
)
from .._play.saves.ledger import Ledger
from .._play.saves.shelf import saved_games
from .._play.study.study import Study
from .._play.table.table import Table
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import write_json
from .links import Invitation, deck_link, position_link

Screen: TypeAlias = Table | Study | Companion
NAMES = ("play", "study", "companion")
_RECENT_GAMES = 5  # among which a link's own game is looked for


class Subject(NamedTuple):
    """What a screen is about."""

    game: Game
    state: State
    names: Sequence[str]


class Screens:
    """Each keeps its state while another is shown."""

    def __init__(self, folder: Path, last_files: Mapping[str, object]) -> None:
        """`last_files` names the saved game that each screen showed, before this tab's reload."""
        self._folders = {"play": folder, "companion": folder / "companion"}
        self._last_files = dict(last_files)
        self._open: dict[str, Screen] = {}
        self._studied: dict[str, object] = {}  # each screen's game, as it last went to the board
        self.name = "play"

    @property
    def shown(self) -> Screen:
        if self.name not in self._open:
            self._open[self.name] = self._reopen(self.name)
        return self._open[self.name]

    @property
    def files(self) -> dict[str, object]:
        """As `last_files`."""
        savers = {name: each for name, each in self._open.items() if not isinstance(each, Study)}
        return self._last_files | {
            name: each.file and each.file.name for name, each in savers.items()
        }

    def show(self, name: str) -> None:
        """The study board takes up the game of the screen before it, if that has moved on."""
        if name not in NAMES:
            raise ValueError(f"there is no screen called {name!r}")
        if name == "study" != self.name:
            source = self.shown
            game = _subject(source).game.to_dict()
            if name not in self._open or self._studied.setdefault(self.name, game) != game:
                self._replace(name, _study_of(source))
                self._studied[self.name] = game
        self.name = name

    def follow(self, link: Invitation | State) -> None:
        """A game in progress stays saved, and is offered back."""
        if isinstance(link, State):
            self._put("study", Study(link))
            return
        folder, deck = self._folders["play"], deck_link(link.game)
        for saved in islice(saved_games(folder), _RECENT_GAMES):
            if saved.game.state.phase != "over" and deck_link(saved.game) == deck:
                self._put("play", Table(start=saved.path, autosave=folder))
                return
        start, seed = link.game.start, link.game.seed
        seats = [HUMAN, *[link.level] * (start.players - 1)]
        table = Table(seats, powers=start.powers, house=start.house, seed=seed, autosave=folder)
        self._put("play", table)

    def open_file(self, name: str, content: bytes) -> None:
        """An unfinished game of a table or a companion goes on there. All else is studied."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "opened.json")).write_bytes(content)
            try:
                game = read_game(path, deals="auto")
                if not is_autosave(path) or game.state.phase == "over":
                    self._put("study", Study(path))
                else:
                    self._play_on(content, is_typed_in=game.to_dict()["deals"] == "manual")
            except ValueError as error:
                cause = str(error).removeprefix(f"{path}: ")
                raise ValueError(f"the file “{name}” could not be opened: {cause}") from None

    def save(self) -> None:
        for screen in self._open.values():
            screen.save()

    def start_afresh(self) -> None:
        self._put("play", Table(autosave=self._folders["play"]))

    def links(self) -> dict[str, str | None]:
        game, state, _ = _subject(screen := self.shown)
        rivals = screen.seats[1:] if isinstance(screen, Table) and not screen.board else []
        levels = {seat.bot_name if seat.rung else None for seat in rivals}
        deck = deck_link(game, levels.pop() if len(levels) == 1 else None)
        return {"deck": deck, "position": position_link(state)}

    def download(self) -> Download:
        screen = self.shown
        if isinstance(screen, Companion) or (isinstance(screen, Table) and not screen.board):
            content = screen.saved_content()
        else:
            game, _, names = _subject(screen)
            content = ledger_content(Ledger(game), table_of_people(names))
        return Download("5-towers-game.json", json.dumps(content, indent=1))

    def _play_on(self, content: bytes, is_typed_in: bool) -> None:
        """The file joins the saved games, so that a reload finds it."""
        folder = self._folders[name := "companion" if is_typed_in else "play"]
        folder.mkdir(parents=True, exist_ok=True)
        write_json(
            path := folder / f"game-opened-{zlib.crc32(content):08x}.json", json.loads(content)
        )
        try:
            self._put(name, (Companion if is_typed_in else Table)(start=path, autosave=folder))
        except ValueError as error:
            path.unlink()
            raise ValueError(str(error).removeprefix(f"{path}: ")) from None

    def _put(self, name: str, screen: Screen) -> None:
        self._replace(name, screen)
        self.name = name
        if name == "study":
            savers = (each for each in self._open if each != "study")
            self._studied = {each: _subject(self._open[each]).game.to_dict() for each in savers}

    def _replace(self, name: str, screen: Screen) -> None:
        if name in self._open:
            self._open[name].jobs.cancel()
        self._open[name] = screen

    def _reopen(self, name: str) -> Screen:
        """On this tab's own game, or else on the latest one if it is unfinished."""
        folder = self._folders[name]
        saved: SavedGame | None = None
        with suppress(OSError, ValueError):
            saved = read_saved(folder / str(self._last_files.get(name)))
        latest = saved or next(saved_games(folder), None)
        start = latest.path if latest and (saved or latest.game.state.phase != "over") else None
        if name == "companion":
            return Companion(start, autosave=folder)
        if start is None and latest and len(latest.seats) == 2 and latest.seats[0].is_person:
            seats = dict(zip(seat_names(latest.seats), latest.seats, strict=True))
            return Table({who: seat.player for who, seat in seats.items()}, autosave=folder)
        return Table(start=start, autosave=folder)


def _subject(screen: Screen) -> Subject:
    board = screen if isinstance(screen, Study) else screen.board
    if board:
        return Subject(board.lines.line.game, board.lines.state, board.names)
    assert isinstance(screen, Table)
    return Subject(game := screen.game, game.state, seat_names(screen.seats))


def _study_of(screen: Screen) -> Study:
    """At the game's present position."""
    game, _, names = _subject(screen)
    if isinstance(screen, Table) and not screen.board:
        screen.note_advice()
    study = Study(game, names=names)
    study.handle({"do": "by", "steps": len(game.history)})
    return study
