"""The companion for a real table: a study board that is told each deal and move as it happens."""

from collections.abc import Sequence

from .._analysis.history import copy_game
from .._analysis.reading import read_game, read_move, read_names
from .._bots.base import Bot
from .._names import counted
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import FilePath
from .autosave import Autosave, read_folder, saved_names, unfinished_games
from .card_fields import CardFields
from .controls import Prompt, undo_control
from .position_form import PositionForm
from .presenter import Download, Event
from .seats import HUMAN, Seat
from .study import ANALYST, Study
from .study_view import StudyView

_TYPED = "Type a move"


class Companion(Study):
    """It takes the arguments of `fivetowers.companion`."""

    _grows = True

    def __init__(
        self,
        start: Game | State | FilePath | None = None,
        spec: str | Bot = ANALYST,
        *,
        names: Sequence[str] | None = None,
        autosave: FilePath | None = None,
    ) -> None:
        players = len(names) if isinstance(names, list | tuple) else 2
        game = read_game(State(players) if start is None else start, deals="manual")
        self._folder = read_folder(autosave)
        self._unfinished = unfinished_games(self._folder)[:1] if start is None else []
        super().__init__(game, spec, names=names or saved_names(start))
        self._form = PositionForm(game.state, self.names) if start is None else None

    def _open(self, game: Game, names: Sequence[str]) -> None:
        seats = [Seat(HUMAN, name) for name in names]
        super()._open(copy_game(game, deals="manual"), names)
        self._seats, self._form, self._autosave = seats, None, Autosave(self._folder)
        self._entry = CardFields({_TYPED: ""})

    def act(self, event: Event) -> Download | None:
        lines = self.lines
        match event:
            case {"do": "edit"}:
                self.rest()
                self._form = PositionForm(lines.state, self.names)
            case {"do": "cancel"}:
                self._form = None
                self.open_tab(self.tab)
            case {"do": "use"} if self._form:
                state, names = self._form.read()
                self._open(Game(start=state, seed=0, deals="manual"), names)
                self._unfinished = []
            case {"do": "resume"} if self._unfinished:
                path = self._unfinished.pop().path
                game = read_game(path, deals="manual")
                self._open(game, read_names(saved_names(path), game.state.players))
                self._autosave = Autosave(self._folder, continues=path.name)
            case _ if self._form:
                self._form.act(event)
            case {"do": "type", "text": str(text)}:
                self._entry.texts[_TYPED] = text
            case {"do": "pick", "card": str(card)} if lines.state.phase == "deal":
                self._entry.pick(card, _dealable(lines.state))
            case {"do": "enter"}:
                self._play(read_move(lines.state, self._entry.texts[_TYPED]))
                self._entry.texts[_TYPED] = ""
            case {"do": "undo"} if not (self._draft and self._draft.steps):
                lines.take_back()
                self._arrive()
            case _:
                return super().act(event)
        return None

    def compose(self) -> StudyView:
        view, lines, state = super().compose(), self.lines, self.lines.state
        if not any(view.tally):
            undo = undo_control(lines.index > 0 and lines.next_action is None)
            view.controls = [*(each for each in view.controls if each.label != undo.label), undo]
        if state.phase == "deal":
            how = "Click them in the deck, or type them, as in “candy 11 3, tree 0”."
            view.prompt = Prompt(f"Enter the deal: {counted(state.deal_size, 'card')}", how)
            view.deck = self._entry.deck_view(_dealable(state))
        elif state.phase == "bid":
            view.prompt.detail = "Enter the bid that was made, or click a move of the advice."
        view.companion = True
        view.entry = None if view.over else self._entry.texts[_TYPED]
        view.form = self._form.view() if self._form else None
        view.offer = self._unfinished[0].offer if self._unfinished else None
        view.notices += filter(None, [self._autosave.failure])
        return view

    def save(self) -> None:
        if self._form is None:
            self._autosave.update(self.lines.main.game, self._seats)


def _dealable(state: State) -> list[str]:
    """Discards come back at the reshuffle, and by the house rule for the last display."""
    short = len(state.draw_pile) < state.deal_size
    return state.draw_pile + (state.discard if short else [])
