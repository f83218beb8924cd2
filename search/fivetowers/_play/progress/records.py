"""Finding one player's own decisions in their games, for their track record."""

import os
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..._analysis.history import has_several_moves
from ..._analysis.reading import read_game
from ..._analysis.track_record import Decision, TrackRecord, judged_moves
from ..._checks import whole_number
from ..._names import unknown
from ..._progress import progress_bar
from ..._rules.game import Game
from ..._storage.files import FilePath, users_path
from ..common.seats import seat_names
from ..saves.advice import Advice
from ..saves.autosave import SavedGame, is_autosave, read_saved

DRILLS_FILE = "drills.json"


def track_record(
    games: FilePath | Game | Iterable[Game | FilePath] = "saved-games",
    seat: int | None = None,
    *,
    name: str | None = None,
    progress: bool = True,
) -> TrackRecord:
    """Judge a player's level from their moves. It takes about half a second a game.

    Args:
        games: `Game`s or saved games' paths, oldest first, or a folder that a table saves in.
        seat: The player's seat in each game. The default is that of a saved game's first person,
            or else 0.
        name: The player's name in saved games, in place of a seat. Games without them are left out.
    """

    if seat is not None and name is not None:
        raise ValueError("give the player's seat or their name, not both")
    found = Findings(seat, name)
    if isinstance(games, str | os.PathLike) and (folder := users_path(games)).is_dir():
        found.add_folder(folder)
    else:
        for label, source in _read_each(games):
            found.add(label, source)
    if not found.games:
        raise ValueError(found.why_empty())
    bar = progress_bar(found.games, unit="game", leave=False, disable=not progress)
    judged = tuple(judged_moves(game.decisions) for game in bar)
    return TrackRecord(judged, found.advised, found.left_out)


@dataclass
class FoundGame:
    label: str
    decisions: list[Decision]
    advised: int  # how many more decisions were made on advice


@dataclass
class Findings:
    """A player's games, oldest first. Every other game or file is in `left_out`, with the cause."""

    seat: int | None
    name: str | None
    games: list[FoundGame] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    _names: set[str] = field(default_factory=set)  # of everyone in the games
    _counted: set[Decision] = field(default_factory=set)  # in files, which may share a beginning

    @property
    def advised(self) -> int:
        return sum(game.advised for game in self.games)

    def add_folder(self, folder: Path) -> None:
        """Only the files' names and contents count, since copying a folder changes their times."""
        sources: dict[str, Game | SavedGame] = {}
        # A table names its files by the time. Those that were put there by hand come first.
        for path in sorted(folder.glob("*.json"), key=lambda path: (_is_tables(path), path.name)):
            try:
                if path.name != DRILLS_FILE:
                    sources[path.name] = read_saved(path) if _is_tables(path) else _read(path)
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or str(error).removeprefix(f"{path}: ")
                self.left_out[path.name] = f"it cannot be read: {cause}"
        saves = [each for each in sources.values() if isinstance(each, SavedGame)]
        sequels = {(each.continues, each.continues_at): each.path.name for each in saves}
        for label, source in sources.items():
            checksum = source.checksum if isinstance(source, SavedGame) else None
            if sequel := sequels.get((label, checksum)) or sequels.get((label, None)):
                self.left_out[label] = f"its game goes on in {sequel}"
            else:
                self.add(label, source)

    def add(self, label: str, source: Game | SavedGame) -> None:
        if (seat := self._seat_in(source)) is None:
            who = "no person" if self.name is None else f"nobody called {self.name!r}"
            self.left_out[label] = f"{who} plays in it"
            return
        game, advice = (
            (source, Advice()) if isinstance(source, Game) else (source.game, source.advice)
        )
        turns = [turn for turn in advice.own_moves(game, seat) if has_several_moves(turn[0])]
        own = [Decision(state, action) for state, action in turns if action is not None]
        fresh = own if isinstance(source, Game) else [d for d in own if d not in self._counted]
        self._counted.update(fresh)
        if fresh:
            self.games.append(FoundGame(label, fresh, len(turns) - len(own)))
        elif own:
            self.left_out[label] = "an earlier file has all of its decisions"
        elif turns:
            self.left_out[label] = "every decision in it was made on advice"
        else:
            self.left_out[label] = "the player made no choice in it"

    def keep_latest(self, decisions: int) -> None:
        """Keep as few of the latest games as hold so many decisions."""
        spare = sum(len(game.decisions) for game in self.games) - decisions
        while self.games and len(self.games[0].decisions) <= spare:
            spare -= len((oldest := self.games.pop(0)).decisions)
            self.left_out[oldest.label] = f"it is older than the latest {decisions} decisions"

    def why_empty(self) -> str:
        known = {name.casefold() for name in self._names}
        if self.name is None or _plain(self.name) in known:
            cause = "there is nothing to judge: the player has made no choice of their own"
        elif known:
            cause = unknown("player", self.name, sorted(self._names))
        else:
            cause = "these games have no names: give a seat"
        return "\n".join([cause, *(f"Left out {n}: {why}" for n, why in self.left_out.items())])

    def _seat_in(self, source: Game | SavedGame) -> int | None:
        game, seats = (source, ()) if isinstance(source, Game) else (source.game, source.seats)
        self._names.update(names := seat_names(seats))
        if self.seat is not None:
            return whole_number("seat", self.seat, 0, game.state.players - 1)
        if self.name is not None:
            wanted = _plain(self.name)
            return next((i for i, name in enumerate(names) if name.casefold() == wanted), None)
        return next((i for i, seat in enumerate(seats) if seat.is_person), None) if seats else 0


def _plain(name: object) -> str:
    return str(name).strip().casefold()


def _is_tables(path: Path) -> bool:
    return path.name.startswith("game-")


def _read_each(games: object) -> Iterator[tuple[str, Game | SavedGame]]:
    sources = [games] if isinstance(games, Game | str | os.PathLike) else games
    if not isinstance(sources, Iterable):
        raise TypeError(f"games are Games, paths or a folder, not {reprlib.repr(games)}")
    for index, source in enumerate(sources):
        is_path = isinstance(source, str | os.PathLike)
        yield os.fsdecode(source) if is_path else f"games[{index}]", _read(source)


def _read(source: Game | FilePath) -> Game | SavedGame:
    if not isinstance(source, Game) and is_autosave(source):
        return read_saved(source)
    return read_game(source, deals="auto")
