"""The games in a folder: the one that a new screen offers back, and the list of them all."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..._analysis.history import has_begun, round_number
from ..._rules.state import State
from ..common.controls import Control
from ..common.presenter import Download, Event
from ..common.seats import seat_names
from .autosave import SavedGame, has_persons_move, present_notebook, read_saved

PAGE = 20  # games, so that a folder of many does not slow every new table


@dataclass
class Offer:
    file: str
    summary: str


@dataclass
class SavedRow:
    file: str
    players: str
    details: str
    controls: list[Control]


@dataclass
class ShelfView:
    rows: list[SavedRow]
    empty: str  # what to say if there are none
    more: Control | None


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.offer: Offer | None = None
        self.view: ShelfView | None = None  # while the list is open

    @property
    def is_empty(self) -> bool:
        return not _paths(self.folder)

    def offer_latest(self) -> None:
        """Another notebook's games are only in the list."""
        ours = (None, present_notebook())
        for saved in islice(saved_games(self.folder), 5 * PAGE):
            if saved.game.state.phase != "over" and saved.notebook in ours:
                self.offer = Offer(saved.path.name, f"{_scores(saved)}, {_stage(saved)}")
                return

    def act(self, event: Event, present: Path | None) -> None:
        """Show so many games. None closes the list. `present` is the file of the game on screen."""
        count = event.get("count", PAGE)
        if not isinstance(count, int) or not 0 < count < 10**6:
            self.view = None
            return
        games = list(islice(saved_games(self.folder), count + 1))
        more = Control("Show older games", {"do": "shelf", "count": count + PAGE})
        empty = "Games appear here once you have made a move."
        if self.folder is None:
            empty = "No games are saved here, because autosave is None."
        self.view = ShelfView(
            [_row(saved, saved.path == present) for saved in games[:count]],
            empty,
            more if len(games) > count else None,
        )

    def take(self, name: str) -> SavedGame:
        """Read afresh, as another table may have played on since it was listed."""
        for path in _paths(self.folder):
            if path.name == name:
                return read_saved(path)
        raise ValueError("that saved game is no longer in the folder")

    def download(self, name: str) -> Download:
        return Download(name, self.take(name).path.read_text(encoding="utf-8-sig"))

    def close(self) -> None:
        self.offer = self.view = None


def saved_games(folder: Path | None) -> Iterator[SavedGame]:
    """Newest first. A file is left out if it holds no play, or if a later file has all of it."""
    resumed: set[tuple[str | None, int | None]] = set()
    for path in _paths(folder):
        try:
            saved = read_saved(path)
        except (OSError, ValueError):
            continue  # damaged, or from a newer version: left as it is
        if _holds_play(saved) and not resumed & {(path.name, None), (path.name, saved.checksum)}:
            yield saved
        resumed.add((saved.continues, saved.continues_at))


def _paths(folder: Path | None) -> list[Path]:
    try:
        found = folder.glob("game-*.json") if folder else ()
        return sorted(found, key=lambda path: path.lstat().st_mtime_ns, reverse=True)
    except OSError:
        return []


def _holds_play(saved: SavedGame) -> bool:
    game, start = saved.game, saved.game.start
    is_typed_in = game.to_dict()["deals"] == "manual" and bool(
        game.history or game.earlier or start.draw_pile != State(start.players).draw_pile
    )
    return is_typed_in or game.state.phase == "over" or has_persons_move(game, saved.seats)


def _scores(saved: SavedGame) -> str:
    scores = zip(seat_names(saved.seats), saved.game.state.scores(), strict=True)
    return ", ".join(f"{name}: {score}" for name, score in scores)


def _stage(saved: SavedGame) -> str:
    if saved.game.state.phase == "over":
        return "finished"
    return f"round {max(round_number(saved.game), 1)}"


def _row(saved: SavedGame, is_present: bool) -> SavedRow:
    name, game = saved.path.name, saved.game
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(saved.path.stat().st_mtime))
    coach = "with the coach" if any(saved.coach.values()) else None
    details = filter(
        None, [_stage(saved).capitalize(), when, coach, saved.notebook, "open now" * is_present]
    )
    controls = [
        Control("Resume", {"do": "resume", "file": name}, game.state.phase != "over"),
        Control("Review", {"do": "review", "file": name}, has_begun(game)),
        Control("Download", {"do": "export", "file": name}, look="quiet"),
    ]
    return SavedRow(name, _scores(saved), " · ".join(details), controls)
