"""The companion for a real table: it is told each deal and move, and a study board advises."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..._analysis.history import must_pass
from ..._analysis.reading import read_game, read_names
from ..._analysis.shorthand import readings
from ..._bots.base import Bot
from ..._names import counted
from ..._rules.actions import Action, Deal
from ..._rules.game import Game
from ..._rules.state import State
from ..._storage.files import FilePath
from ..common.controls import Control, Prompt, undo_control
from ..common.presenter import Download, Event, Presenter
from ..common.seats import HUMAN, Seat, seat_names
from ..saves.autosave import Autosave, SavedGame, is_autosave, read_folder, read_saved, saved_names
from ..saves.ledger import Ledger
from ..saves.shelf import Offer, Shelf, ShelfView
from ..study.lines import Line, Lines
from ..study.study import ANALYST, Study
from ..study.study_view import StudyView
from .card_fields import DeckCard, cards_text
from .deals import dealable
from .entry_line import EntryLine, HandedText
from .position_form import FormView, PositionForm, doubts_about
from .scribe import UNDO, Scribe

_HOW_TO_ENTER = {
    "deal": "Click the cards, or type each as its row's letter and its value, as in “c11 t0 n7”.",
    "bid": "Type the bid, or p for a pass.",
    "build": "Type the cards that were taken, by value or by suit, or a for all. Or click them.",
}


@dataclass(kw_only=True)
class CompanionView(StudyView):
    companion: bool = True
    entry: HandedText | None = None
    deck: list[DeckCard] | None = None
    choices: Sequence[Control] = ()  # of builds, while it asks which was made
    form: FormView | None = None
    offer: Offer | None = None
    shelf: ShelfView | None = None


class Companion(Presenter[CompanionView]):
    """It takes the arguments of `fivetowers.companion`."""

    def __init__(
        self,
        start: Game | State | FilePath | None = None,
        spec: str | Bot = ANALYST,
        *,
        names: Sequence[str] | None = None,
        autosave: FilePath | None = None,
    ) -> None:
        super().__init__()
        players = len(names) if isinstance(names, list | tuple) else 2
        source: Any = State(players) if start is None else start
        saved = read_saved(source) if is_autosave(source) else None
        ledger = saved.ledger if saved else Ledger(read_game(source, deals="manual"))
        self._shelf, self._line = Shelf(read_folder(autosave)), EntryLine()
        self._form: PositionForm | None
        names = names or saved_names(source)
        self.board = Study(ledger.game, spec, names=names, jobs=self.jobs, on_move=self._play)
        self._begin(ledger, self.board.names, saved)
        if start is None:
            self._form = PositionForm(self.board.lines.state, self.board.names)
            self._shelf.offer_latest()

    def __repr__(self) -> str:
        return f"<Companion of {self.board.lines.line.game!r}>"

    @property
    def file(self) -> Path | None:
        return self._autosave.file

    def saved_content(self) -> dict[str, object]:
        return self._autosave.content(self._scribe.ledger, _people(self._scribe.names), {})

    def act(self, event: Event) -> Download | None:
        match event:
            case {"do": "export", "file": str(name)}:
                return self._shelf.download(name)
            case {"do": "shelf"}:
                self._shelf.act(event, self.file)
            case {"do": "resume" | "review" as wish, "file": str(name)}:
                saved = self._shelf.take(name)
                self._begin(saved.ledger, seat_names(saved.seats), saved)
                self.board.open_tab("review" if wish == "review" else "moves")
            case {"do": "edit"}:
                self.rest()
                self._form = PositionForm(self._scribe.ledger.game.state, self.board.names)
            case {"do": "cancel"}:
                self._form = None
                self.board.open_tab(self.board.tab)
            case {"do": "use"} if self._form:
                self._use(*self._form.read())
            case _ if self._form:
                self._form.act(event)
            case {"do": "type", "text": str(text)}:
                self._line.note(text)
            case {"do": "pick", "card": str(card)} if self.board.lines.state.phase == "deal":
                self._line.pick(card, dealable(self.board.lines.state))
            case {"do": "enter", "text": str(text)}:
                self._line.accept(text, event.get("seen"))
                self._enter(text)
            case {"do": "choose", "number": int(number)} if self._scribe.choices:
                self._enter(str(number))
            case {"do": "undo"}:
                self._undo()
            case {"do": "mend"} if (index := self._last_deal) is not None:
                self._scribe.mend_deal(index)
                self._show(replaces_text=True)
            case {"do": "forget"}:
                self._scribe.drop_waiting()
                self._show()
            case _:
                return self._pass_to_board(event)
        return None

    def compose(self) -> CompanionView:
        view, state = CompanionView(**vars(self.board.compose())), self.board.lines.state
        if self._is_on_main_line:
            view.round += state.phase == "deal"  # a deal begins the next round
            view.entry = self._line.handed
            view.prompt = self._prompt(view.prompt, view.round)
            view.controls = self._controls(view.controls)
            view.deck = self._line.deck_view(dealable(state)) if state.phase == "deal" else None
            view.tally = [] if self._scribe.choices else view.tally
            view.choices = [
                Control(f"{number}: {choice.words}", {"do": "choose", "number": number})
                for number, choice in enumerate(self._scribe.choices, 1)
            ]
        elif not self.board.puzzle:
            view.prompt.detail = "This is from before you edited the position. Main line goes back."
            view.controls = []
        view.form = self._form.view() if self._form else None
        view.offer, view.shelf = self._shelf.offer, self._shelf.view
        view.notices += filter(None, [self._autosave.failure, *self._doubts])
        return view

    def picture(self) -> str:
        return self.board.picture()

    def save(self) -> None:
        ledger = self._scribe.ledger
        if _has_cards(ledger.game.state) or ledger.game.earlier or self._autosave.has_file:
            self._autosave.update(ledger, _people(self._scribe.names), {})

    @property
    def _is_on_main_line(self) -> bool:
        return self.board.lines.line is self.board.lines.main

    def _begin(self, ledger: Ledger, names: Sequence[str], origin: SavedGame | None) -> None:
        self._check(ledger.game.state, names)
        self._scribe: Scribe = Scribe(ledger, names)
        self._autosave: Autosave = Autosave(self._shelf.folder, origin)
        self._autosave.skip(self._scribe.ledger, _people(names), {})
        self._last_game: tuple[Scribe, Autosave] | None = None  # that Undo would go back to
        self._form = None
        self._offered: Deal | None = None  # whose cards were handed to the line
        self._line.hand("")
        self._show()

    def _check(self, state: State, names: Sequence[str]) -> None:
        """Refuse names or an adviser that do not suit."""
        _people(read_names(names, state.players))
        self.board.check_players(state.players)

    def _use(self, state: State, names: Sequence[str]) -> None:
        """A form without cards begins a new game, in a file of its own."""
        self._check(state, names)
        scribe, autosave, present = self._scribe, self._autosave, self._scribe.ledger.game.state
        if _has_cards(present) and not _has_cards(state):
            self._begin(Ledger(read_game(state, deals="manual")), names, None)
            self._last_game = scribe, autosave
            return
        scribe.edit(state, names)
        self._form = None
        self._show()
        self._doubts = doubts_about(state, names) if state != present else []

    def _show(self, replaces_text: bool = False) -> None:
        """Bring the board and the line to where the scribe is."""
        game = self._scribe.ledger.game
        lines = Lines(Line(game))
        lines.index = self._scribe.index
        self.board.lines, self.board.names, self._doubts = lines, self._scribe.names, []
        self._shelf.close()
        self.board.arrive()
        self._offer_deal(replaces_text)
        if unplayed := self._scribe.take_unplayed():
            self._line.hand(unplayed, replaces=False)

    def _offer_deal(self, replaces: bool) -> None:
        """A deal's cards are in the line for just as long as it is being mended."""
        deal = self._scribe.deal_to_mend if self._is_on_main_line else None
        if deal != self._offered:
            self._line.hand(cards_text(deal.cards) if deal else "", replaces)
            self._offered = deal

    def _pass_to_board(self, event: Event) -> Download | None:
        lines = self.board.lines
        place = lines.line, lines.index
        download = self.board.act(event)
        if self.board.lines is lines and (lines.line, lines.index) != place:
            self._scribe.go(lines.index if self._is_on_main_line else len(lines.main.game.history))
            self._offer_deal(replaces=self._offered is not None)
            if unplayed := self._scribe.take_unplayed():
                self._line.hand(unplayed, replaces=False)
        return download

    def _play(self, action: Action) -> None:
        """A move that was clicked."""
        if not self._is_on_main_line:
            raise ValueError("this part of the game is closed: press Main line to go on")
        self.board.lines.state.apply(action)
        self._enter(str(action))

    def _enter(self, text: str) -> None:
        if text.strip().lower() in UNDO:
            self._undo(is_typed=True)
        elif self.board.puzzle:
            self._answer_puzzle(text)
        elif not self._is_on_main_line:
            raise ValueError("this part of the game is closed: press Main line to go on")
        else:
            self._take_down(text)

    def _take_down(self, text: str) -> None:
        scribe = self._scribe
        place = scribe.ledger, scribe.index
        try:
            scribe.enter(text)
        except ValueError as refusal:
            unplayed = scribe.take_unplayed()
            if (scribe.ledger, scribe.index) != place:
                self._show()
            self._line.refuse(unplayed, refusal)
            raise
        self._show()

    def _answer_puzzle(self, text: str) -> None:
        action, *others = readings(self.board.lines.state, text)
        if others:
            raise ValueError("those words allow several builds: click the cards")
        self.board.play(action)

    def _undo(self, is_typed: bool = False) -> None:
        if self.board.has_clicks:
            self.board.act({"do": "undo"})
            return
        if self._scribe.can_undo:
            self._scribe.undo()
        elif self._last_game:
            (self._scribe, self._autosave), self._last_game = self._last_game, None
        # Whoever types may be ahead of the screen, and keeps what they have typed since.
        replaces, self._offered = not is_typed and self._offered is not None, None
        self._line.hand("", replaces)
        self._show(replaces)

    @property
    def _last_deal(self) -> int | None:
        """The index of the deal that is on the board."""
        lines = self.board.lines
        if not self._is_on_main_line or not lines.state.display:
            return None
        deals = (i for i in reversed(range(lines.index)) if isinstance(lines.moves[i].action, Deal))
        return next(deals, None)

    def _prompt(self, usual: Prompt, round_: int) -> Prompt:
        scribe, state = self._scribe, self.board.lines.state
        if state.phase == "over" or self.board.puzzle:
            return usual
        title, detail = usual.title, _HOW_TO_ENTER[state.phase]
        if state.to_move is None:
            title = f"Enter the deal: {counted(state.deal_size, 'card')}"
        elif scribe.choices:
            title = f"Which build did {scribe.names[state.to_move]} make?"
            return Prompt(title, "Click it, or type its number. Towers are from the bottom up.")
        elif must_pass(state):
            title, detail = f"{scribe.names[state.to_move]} must pass", "Type p, or press Pass."
        if self.board.has_clicks:
            detail = usual.detail
        elif isinstance(scribe.next_action, Deal):
            title, detail = f"Mend the deal of round {round_}", "Change its cards, and press Deal."
        elif scribe.next_action:
            detail = f"What you enter here replaces “{scribe.next_action}”."
            detail += "" if scribe.news else " Later entries are kept."
        elif scribe.ledger.turn in scribe.ledger.waiting:
            detail = ""
        return Prompt(title, " ".join(filter(None, [scribe.news, detail, scribe.note])))

    def _controls(self, usual: Sequence[Control]) -> list[Control]:
        scribe = self._scribe
        undo = undo_control(self.board.has_clicks or scribe.can_undo or bool(self._last_game))
        if scribe.choices and not self.board.has_clicks:
            return [replace(undo, key=None)]
        controls = [each for each in usual if each.label != undo.label]
        if self._last_deal is not None:
            controls.append(Control("Mend deal", {"do": "mend"}, look="quiet"))
        if scribe.next_action:
            to_the_end = {"do": "by", "steps": len(scribe.ledger.game.history)}
            controls.append(Control("Back to now", to_the_end, look="quiet"))
        if scribe.ledger.waiting:
            controls.append(Control("Drop later entries", {"do": "forget"}, look="quiet"))
        # Keys go to the line of entries, so no button has one.
        return [replace(each, key=None) for each in (*controls, undo)]


def _people(names: Sequence[str]) -> list[Seat]:
    return [Seat(HUMAN, name) for name in names]


def _has_cards(state: State) -> bool:
    return state.draw_pile != State(state.players).draw_pile
