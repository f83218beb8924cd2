"""Finding one player's games, for their track record."""

import os
import reprlib
from collections.abc import Iterable, Iterator

from ..._analysis.reading import read_game
from ..._analysis.track_record import TrackRecord, judged_moves
from ..._checks import whole_number
from ..._names import unknown
from ..._progress import progress_bar
from ..._rules.game import Game
from ..._storage.files import FilePath, users_path
from ..common.seats import seat_names
from ..saves.autosave import SavedGame, is_autosave, read_saved
from ..saves.shelf import saved_games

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
    sources = _read_all(games)
    places = list(places_of(sources, seat, name))
    names = {n for each in sources if isinstance(each, SavedGame) for n in seat_names(each.seats)}
    if name is not None and not places:
        nameless = "these games have no names: give a seat"
        raise ValueError(unknown("player", name, sorted(names)) if names else nameless)
    bar = progress_bar(places, unit="game", leave=False, disable=not progress)
    if not (judged := tuple(filter(None, (judged_moves(*place) for place in bar)))):
        raise ValueError("there is nothing to judge: the player has made no choice in these games")
    return TrackRecord(judged)


def places_of(
    sources: Iterable[Game | SavedGame], seat: int | None, name: str | None
) -> Iterator[tuple[Game, int]]:
    """Each game that the player was in, and their seat."""
    for source in sources:
        game, seats = (source, ()) if isinstance(source, Game) else (source.game, source.seats)
        if seat is not None:
            yield game, whole_number("seat", seat, 0, game.state.players - 1)
        elif name is not None:
            names = [each.casefold() for each in seat_names(seats)]
            if (wanted := str(name).strip().casefold()) in names:
                yield game, names.index(wanted)
        elif people := [index for index, each in enumerate(seats) if each.is_person]:
            yield game, people[0]
        elif not seats:
            yield game, 0


def _read_all(games: object) -> list[Game | SavedGame]:
    if isinstance(games, str | os.PathLike) and (folder := users_path(games)).is_dir():
        by_hand = sorted(path for path in folder.glob("*.json") if not path.match("game-*"))
        others = [path for path in by_hand if path.name != DRILLS_FILE]
        return [*map(_read, others), *reversed(list(saved_games(folder)))]
    if isinstance(games, Game | str | os.PathLike):
        return [_read(games)]
    if not isinstance(games, Iterable):
        raise TypeError(f"games are Games, paths or a folder, not {reprlib.repr(games)}")
    return [_read(each) for each in games]


def _read(source: Game | FilePath) -> Game | SavedGame:
    if not isinstance(source, Game) and is_autosave(source):
        return read_saved(source)
    return read_game(source, deals="auto")
