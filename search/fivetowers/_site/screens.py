"""The page's three screens. Each keeps its state while another is shown."""

from collections.abc import Mapping
from pathlib import Path

from .._play.companion import Companion
from .._play.study.study import Study
from .._play.table.table import Table
from .._rules.state import State
from .links import Invitation
from .opening import (
    Screen,
    bookmark_of,
    invited_table,
    reopened_companion,
    reopened_table,
    screen_for_file,
)
from .sharing import study_of, subject_of

NAMES = {Table: "play", Study: "study", Companion: "companion"}


class Screens:
    def __init__(self, folder: Path, bookmarks: Mapping[str, object]) -> None:
        """`bookmarks` are from before this browser tab's reload."""
        self._tables, self._companions = folder, folder / "companion"
        self._bookmarks = dict(bookmarks)
        self._open: dict[str, Screen] = {}
        self._studied: dict[str, object] = {}  # each screen's game, as the study board last saw it
        self.name = "play"

    @property
    def shown(self) -> Screen:
        if self.name not in self._open:
            bookmark = self._bookmarks.get(self.name)
            if self.name == "play":
                self._put(reopened_table(self._tables, bookmark))
            else:
                self._put(reopened_companion(self._companions, bookmark))
        return self._open[self.name]

    @property
    def bookmarks(self) -> dict[str, object]:
        return self._bookmarks | {name: bookmark_of(each) for name, each in self._players.items()}

    def show(self, name: str) -> None:
        """The study board takes up the game of the screen before it, if that has moved on."""
        if name not in NAMES.values():
            raise ValueError(f"there is no screen called {name!r}")
        if name == "study" != self.name:
            game = subject_of(self.shown).game.to_dict()
            if name not in self._open or self._studied.setdefault(self.name, game) != game:
                self._studied[self.name] = game
                self._put(study_of(self.shown))
        self.name = name

    def follow(self, link: Invitation | State) -> None:
        self._put(Study(link) if isinstance(link, State) else invited_table(self._tables, link))

    def open_file(self, content: bytes) -> None:
        self._put(screen := screen_for_file(content, self._tables, self._companions))
        if isinstance(screen, Study):
            players = self._players.items()
            self._studied = {name: subject_of(each).game.to_dict() for name, each in players}

    def start_afresh(self) -> None:
        self._put(Table(autosave=self._tables))

    def save(self) -> None:
        for screen in self._open.values():
            screen.save()

    @property
    def _players(self) -> dict[str, Table | Companion]:
        """The screens on which a game is played."""
        return {name: each for name, each in self._open.items() if not isinstance(each, Study)}

    def _put(self, screen: Screen) -> None:
        self.name = NAMES[type(screen)]
        if self.name in self._open:
            self._open[self.name].jobs.cancel()
        self._open[self.name] = screen
