"""The table: `play` opens it, and `Table` joins a referee to the browser and to a file."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from .._analysis.history import copy_game
from .._drawing.position import state_svg
from .._rules.actions import Action, Bid
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import FilePath
from .autosave import Autosave, SavedGame, read_folder, read_saved, unfinished_games
from .board_view import View
from .build_view import sentence
from .coach import Coach
from .draft import after_click
from .referee import Referee
from .screen import Screen
from .seats import Seat, Seating, read_seats, seat_names
from .setup_view import read_form, setup_view
from .study_session import StudySession
from .table_view import game_view


def play(
    seats: Seating | None = None,
    *,
    powers: Iterable[str] | None = None,
    house: Iterable[str] | None = None,
    seed: int | None = None,
    start: Game | State | FilePath | None = None,
    coach: bool = False,
    autosave: FilePath | None = "saved-games",
) -> "Table":
    """Open a table. As the last line of a notebook's cell, it shows itself.

    Args:
        seats: 2 to 5 players, each "human", a bot's spec or an object with `choose(state)`: in
            a list, or in a dict by name. A number seats you and `casual` bots. The default is
            2, or as many as `start` has.
        powers: Any of "tree", "scrap", "sand" and "pairs". The default is all four.
        house: Any of "starter_rotates" and "full_last_display". The default is neither.
        seed: Fixes the deck, and the randomness of each bot whose spec has no seed.
        start: A `Game`, a `State` or a saved game's path, to play on from. It is not changed.
        coach: Whether to begin with the win-chance bar and the warnings switched on.
        autosave: The folder where the game is saved after every move, or None not to save.
    """
    folder = read_folder(autosave)
    if not isinstance(coach, bool):
        raise ValueError(f"coach is True or False, not {reprlib.repr(coach)}")
    seated = None if seats is None else read_seats(seats)
    if start is None or isinstance(start, State):
        game = Game(len(seated) if seated else None, seed, powers, start, house=house)
        return Table(game, seated or read_seats(game.state.players), folder, coach)
    if not isinstance(start, Game | str | os.PathLike):
        raise ValueError(
            f"start is a Game, a State or a saved game's path, not {reprlib.repr(start)}"
        )
    if powers is not None or house is not None or seed is not None:
        raise ValueError(
            "a game has its own powers and seed, and house rules: leave them out, "
            "or pass game.state"
        )
    if isinstance(start, Game):
        return Table(copy_game(start), seated or read_seats(start.state.players), folder, coach)
    saved = read_saved(start)
    if seated:
        saved = saved._replace(seats=seated, own_bots={})
    return Table(saved.game, saved.seats, folder, coach, saved)


class Table(Screen):
    """A game of 5 Towers in a notebook. `fivetowers.play` makes one."""

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        folder: Path | None,
        coach: bool,
        origin: SavedGame | None = None,
    ) -> None:
        self._folder = folder
        self._coach = Coach(bar=coach, warns=coach)
        self._study: StudySession | None = None  # of the finished game
        self._reviewing = False
        self._seat(game, seats, origin)
        self._unfinished = [] if folder is None else unfinished_games(folder)
        super().__init__()
        with self._lock:
            self._referee.wake()

    @property
    def game(self) -> Game:
        """A copy of the game as it stands."""
        with self._lock:
            return copy_game(self._referee.game)

    def __repr__(self) -> str:
        return f"<Table with {self._referee.game!r}>"

    def _seat(self, game: Game, seats: Sequence[Seat], origin: SavedGame | None) -> None:
        """Begin a game, or raise ValueError and leave the present one as it is."""
        if game.to_dict()["deals"] != "auto":
            raise ValueError("the table deals by itself, and this game does not: pass game.state")
        referee = Referee(game, seats, self._lock, self._publish)
        if self._games:
            self._referee.stop()
        self._referee: Referee = referee
        self._games += 1
        continues = None if origin is None else origin.path.name
        self._autosave = None if self._folder is None else Autosave(self._folder, continues)
        self._written = game.history, _specs(seats)
        self._save_error: str | None = None
        self._setup_error: str | None = None
        self._stand_ins = [
            f"A saved game cannot hold your own {kind} bot, so {seats[index].kind} plays for it."
            for index, kind in (origin.own_bots.items() if origin else ())
            if isinstance(seats[index].player, str)
        ]
        self._offering = self._games == 1 and origin is None

    def _stop(self) -> None:
        super()._stop()
        self._referee.stop()

    def _handle(self, message: View) -> None:
        self._setup_error = None
        match message.get("do"):
            case "leave":
                self._background.stop()
                self._reviewing = False
            case _ if self._study and self._reviewing:
                self._study.handle(message)
            case "review":
                self._review()
            case "new":
                try:
                    self._set_up(message)
                except ValueError as error:
                    self._setup_error = sentence(str(error))
            case "resume":
                self._set_up(message)
            case "level":
                self._set_level(message)
            case "coach":
                self._coach.switch(message)
            case _:
                self._move(message)

    def _review(self) -> None:
        game, seats = self._referee.game, self._referee.seats
        if game.state.phase != "over":
            raise ValueError("the game is not over")
        if self._study is None or self._study.lines.main.game.to_dict() != game.to_dict():
            people = [index for index, seat in enumerate(seats) if seat.is_person]
            self._study = StudySession(self, game, seat_names(seats), learners=people)
        self._reviewing = True
        self._study.open_tab("review")

    def _set_up(self, message: View) -> None:
        present = self._referee.seats
        if message["do"] == "new":
            self._seat(*read_form(message, present), origin=None)
        else:
            paths = {saved.path.name: saved.path for saved in self._unfinished}
            if message["file"] not in paths:
                raise ValueError("that saved game is not on offer")
            # Read afresh: another table may have played on since the offer was made.
            saved = read_saved(paths[message["file"]])
            self._seat(saved.game, _with_own_bots(saved, present), saved)
        if self._folder is not None:
            self._unfinished = unfinished_games(self._folder)
        self._referee.wake()

    def _set_level(self, message: View) -> None:
        if self._referee.game.state.phase == "over":
            raise ValueError("the game is over: choose the next one's level under Play again")
        self._referee.set_level(str(message.get("level")))
        self._stand_ins = []

    def _move(self, message: View) -> None:
        referee, draft = self._referee, self._referee.draft
        held, self._coach.held = self._coach.held, None
        match message:
            case {"do": "play_on"} if held:
                referee.play(held.action)
            case {"do": "reconsider"} if held:
                pass
            case {"do": "bid", "amount": amount} if referee.person_to_move:
                self._play_unless_costly(Bid(amount))
            case {"do": "step" | "take_back"} if draft:
                referee.revise(after_click(draft, message))
            case {"do": "hint"} if referee.person_to_move:
                self._coach.give_hint(referee)
            case {"do": "suggest"} if draft:
                referee.suggest()
            case {"do": "confirm"} if draft:
                self._play_unless_costly(draft.finish())
            case {"do": "undo"}:
                referee.undo()
            case {"do": "retry" | "replace_bot" as choice} if referee.failure and not draft:
                referee.retry(replace_bot=choice == "replace_bot")
            case _:
                raise ValueError("that cannot be done now")
        self._offering = False
        self._stand_ins = []

    def _play_unless_costly(self, action: Action) -> None:
        if not self._coach.objects_to(self._referee.game.state, action):
            self._referee.play(action)

    def _save(self) -> None:
        game, seats = self._referee.game, self._referee.seats
        history, specs = self._written
        # A change of level alone does not make a game worth offering back.
        begun = any(move.before.to_move is not None for move in self._referee.moves)
        changed = game.history != history or (begun and _specs(seats) != specs)
        if self._autosave is None or not (changed or self._save_error):
            return
        try:
            self._autosave.write(game, seats)
        except (OSError, ValueError) as error:
            self._save_error = f"The game could not be saved, but you can play on. {error}"
        else:
            self._written, self._save_error = (game.history, _specs(seats)), None

    def _picture(self) -> str | None:
        """Redrawn only at the end, since a new picture leaves the notebook unsaved."""
        state = self._referee.game.state
        if self._study and self._reviewing:
            return self._study.picture()
        if self._still is not None and state.phase != "over":
            return None
        return state_svg(state, seat_names(self._referee.seats))

    def _compose(self) -> View:
        if self._study and self._reviewing:
            return self._study.view() | {"leave": {"do": "leave"}}
        self._save()
        referee = self._referee
        notices = (referee.failure, self._save_error, *self._stand_ins)
        saved = [{"file": each.path.name, "summary": each.summary} for each in self._unfinished]
        return self._coach.add_to(game_view(referee), referee) | {
            "notices": [notice for notice in notices if notice],
            "setup": setup_view(referee.game, referee.seats),
            "setup_error": self._setup_error,
            "saved": saved,
            "offer": saved[0] if saved and self._offering else None,
        }


def _specs(seats: Sequence[Seat]) -> list[str | None]:
    return [seat.player if isinstance(seat.player, str) else None for seat in seats]


def _with_own_bots(saved: SavedGame, present: Sequence[Seat]) -> list[Seat]:
    """The saved seats, with each user's object that the table has in the same seat."""
    seats = list(saved.seats)
    for index, seat in enumerate(present):
        if not isinstance(seat.player, str) and saved.own_bots.get(index) == seat.kind:
            seats[index] = replace(seat, name=seats[index].name)
    return seats
