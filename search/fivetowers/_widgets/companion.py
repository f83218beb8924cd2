"""The companion for a real table: a study board that is told each deal and move as it happens."""

import os
import reprlib
from collections.abc import Sequence
from pathlib import Path

from .._analysis.history import copy_game, read_names
from .._analysis.sources import read_game
from .._analysis.typed import read_move
from .._bots.base import Bot
from .._names import counted
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import FilePath
from .autosave import Autosave, read_folder, saved_names, unfinished_games
from .board_view import View
from .card_fields import CardFields
from .controls import control
from .position_form import PositionForm
from .seats import HUMAN, Seat
from .study import StudyScreen
from .study_session import ANALYST, StudySession

_TYPED = "Type a move"


def companion(
    start: Game | State | FilePath | None = None,
    spec: str | Bot = ANALYST,
    *,
    names: Sequence[str] | None = None,
    autosave: FilePath | None = "saved-games/companion",
) -> "Companion":
    """Follow a game that is played with real cards, and get advice.

    Args:
        start: A `Game`, a `State` or a file of either. Without one, it asks for a position.
        spec: The search that advises.
        names: What to call the players.
        autosave: The folder where the game is saved after every move, or None not to save.
    """
    if not isinstance(start, Game | State | str | os.PathLike | None):
        raise TypeError(f"start is a Game, a State or a file's path, not {reprlib.repr(start)}")
    players = len(names) if isinstance(names, list | tuple) else 2
    game = read_game(State(players) if start is None else start, deals="manual")
    names = read_names(names or saved_names(start), game.state.players)
    return Companion(game, names, spec, read_folder(autosave), asks=start is None)


class Companion(StudyScreen):
    """A real game in a notebook. `fivetowers.companion` makes one."""

    def __init__(
        self, game: Game, names: Sequence[str], spec: str | Bot, folder: Path | None, asks: bool
    ) -> None:
        self._spec, self._folder = spec, folder
        self._unfinished = unfinished_games(folder)[:1] if folder and asks else []
        with self._lock:
            self._follow(game, names)
            self._form = PositionForm(game.state, names) if asks else None
            super().__init__()

    def _follow(self, game: Game, names: Sequence[str], continues: str | None = None) -> None:
        seats = [Seat(HUMAN, name) for name in names]
        self._background.stop()
        session = StudySession(self, copy_game(game, deals="manual"), names, self._spec, grows=True)
        session.open_tab("moves")
        self._session, self._seats, self._form = session, seats, None
        self._autosave = self._folder and Autosave(self._folder, continues)
        self._written: View | None = None
        self._entry = CardFields({_TYPED: ""})

    def _handle(self, message: View) -> None:
        lines = self._session.lines
        match message:
            case {"do": "edit"}:
                self._background.stop()
                self._form = PositionForm(lines.state, self._session.names)
            case {"do": "cancel"}:
                self._form = None
            case {"do": "use"} if self._form:
                state, names = self._form.read()
                self._follow(Game(start=state, seed=0, deals="manual"), names)
                self._unfinished = []
            case {"do": "resume"} if self._unfinished:
                path = self._unfinished.pop().path
                game = read_game(path, deals="manual")
                self._follow(game, read_names(saved_names(path), game.state.players), path.name)
            case _ if self._form:
                self._form.handle(message)
            case {"do": "type", "text": str(text)}:
                self._entry.texts[_TYPED] = text
            case {"do": "pick", "card": str(card)} if lines.state.phase == "deal":
                self._entry.pick(card, _dealable(lines.state))
            case {"do": "enter"}:
                self._session.play(read_move(lines.state, self._entry.texts[_TYPED]))
                self._entry.texts[_TYPED] = ""
            case {"do": "undo"} if not (self._session.draft and self._session.draft.steps):
                lines.take_back()
                self._session.arrive()
            case _:
                self._session.handle(message)

    def _compose(self) -> View:
        view, lines = self._session.view(), self._session.lines
        state = lines.state
        if not any(view["tally"]):
            can_undo = lines.index > 0 and lines.next_action is None
            undo = control("Undo", can_undo, {"do": "undo"}, key="U", look="quiet")
            view["controls"] = [*(c for c in view["controls"] if c["label"] != "Undo"), undo]
        if state.phase == "deal":
            view["prompt"] |= {
                "title": f"Enter the deal: {counted(state.deal_size, 'card')}",
                "detail": "Click them in the deck, or type them, as in “candy 11 3, tree 0”.",
            }
            view["deck"] = self._entry.deck_view(_dealable(state))
        elif state.phase == "bid":
            view["prompt"]["detail"] = "Enter the bid that was made, or click a move of the advice."
        offers = [{"file": each.path.name, "summary": each.summary} for each in self._unfinished]
        return view | {
            "companion": True,
            "entry": None if state.phase == "over" else {"field": _TYPED, **self._entry.texts},
            "form": self._form and self._form.view(),
            "offer": offers[0] if offers else None,
            "notices": self._save(),
        }

    def _save(self) -> list[str]:
        """Returns what went wrong."""
        game = self._session.lines.main.game
        if self._autosave and self._form is None and game.to_dict() != self._written:
            try:
                self._autosave.write(game, self._seats)
            except (OSError, ValueError) as error:
                return [f"The game could not be saved, but you can go on. {error}"]
            self._written = game.to_dict()
        return []


def _dealable(state: State) -> list[str]:
    """Discards come back at the reshuffle, and by the house rule for the last display."""
    short = len(state.draw_pile) < state.deal_size
    return state.draw_pile + (state.discard if short else [])
