"""The companion for a real table: it is told each deal and move, and a study board advises."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..._analysis.history import copy_game, moves_of, must_pass
from ..._analysis.reading import read_game, read_names
from ..._analysis.shorthand import read_move, spelt_out
from ..._bots.base import Bot
from ..._names import card_number, counted, read_cards, split_card, spoken
from ..._rules.actions import Action, Bid, Deal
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
from .entry_line import EntryLine, HandedText
from .position_form import FormView, PositionForm, doubts_about

_PASSES = ("p", "pass", "0", "bid 0")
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

    def act(self, event: Event) -> Download | None:
        lines = self.board.lines
        match event:
            case {"do": "shelf"}:
                self._shelf.act(event)
            case {"do": "resume" | "review" as wish, "file": str(name)}:
                saved = self._shelf.take(name)
                self._begin(saved.ledger, seat_names(saved.seats), saved)
                self.board.open_tab("review" if wish == "review" else "moves")
            case {"do": "edit"}:
                self.rest()
                self._form = PositionForm(self._ledger.game.state, self.board.names)
            case {"do": "cancel"}:
                self._form = None
                self.board.open_tab(self.board.tab)
            case {"do": "use"} if self._form:
                self._use(*self._form.read())
            case _ if self._form:
                self._form.act(event)
            case {"do": "type", "text": str(text)}:
                self._line.note(text)
            case {"do": "pick", "card": str(card)} if lines.state.phase == "deal":
                self._line.pick(card, _dealable(lines.state))
            case {"do": "enter", "text": str(text)}:
                self._line.submit(text, event.get("seen"), self._enter)
            case {"do": "undo"} if not self.board.has_clicks:
                self._undo()
            case {"do": "mend"} if (index := self._last_deal) is not None:
                lines.index = index
                self.board.arrive()
                self._line.hand(cards_text(lines.moves[index].after.display))
            case {"do": "forget"}:
                self._record(replace(self._ledger, waiting={}))
            case _:
                return self.board.act(event)
        return None

    def compose(self) -> CompanionView:
        view, state = CompanionView(**vars(self.board.compose())), self.board.lines.state
        if self.board.lines.line is self.board.lines.main:
            view.entry = self._line.handed
            view.prompt = self._prompt(view.prompt)
            view.controls = self._controls(view.controls)
            view.deck = self._line.deck_view(_dealable(state)) if state.phase == "deal" else None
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
        game = self._ledger.game
        has_cards = game.state.draw_pile != State(game.state.players).draw_pile
        if has_cards or game.earlier or self._autosave.has_file:
            self._autosave.update(self._ledger, self._seats, {})

    def _begin(self, ledger: Ledger, names: Sequence[str], origin: SavedGame | None) -> None:
        ledger = replace(ledger, game=copy_game(ledger.game, deals="manual"))
        self._name(ledger.game.state, names)
        self._form = None
        self._undone_to: list[tuple[Ledger, Sequence[str]]] = []
        self._autosave = Autosave(self._shelf.folder, origin)
        self._autosave.skip(ledger, self._seats, {})
        self._line.hand("")
        self._show(ledger)

    def _name(self, state: State, names: Sequence[str]) -> None:
        """Raises ValueError, and changes nothing, if the names or the adviser do not suit."""
        seats = [Seat(HUMAN, name) for name in read_names(names, state.players)]
        self.board.check_players(state.players)
        self._seats, self.board.names = seats, names

    def _use(self, state: State, names: Sequence[str]) -> None:
        ledger, before = self._ledger.edited(state), (self._ledger, self.board.names)
        self._name(state, names)
        self._undone_to.append(before)
        self._form = None
        self._show(ledger)
        self._doubts = doubts_about(state, names) if ledger is not before[0] else []

    def _record(self, ledger: Ledger) -> None:
        self._undone_to.append((self._ledger, self.board.names))
        self._show(ledger)

    def _show(self, ledger: Ledger) -> None:
        """Go to the end of the game, where the next entry belongs."""
        lines = Lines(Line(ledger.game))
        lines.go(len(ledger.game.history), lines.main)
        self._ledger, self.board.lines = ledger, lines
        self._doubts, self._news, self._unasked_passes = [], "", 0
        self._shelf.close()
        self.board.arrive()

    def _enter(self, text: str) -> None:
        if text.lower() in ("u", "undo"):
            self.act({"do": "undo"})
        elif text.lower() in _PASSES and self._is_needless_pass(text):
            self._unasked_passes -= 1
        else:
            self._check_deal(text)
            self.board.play(read_move(self.board.lines.state, text))

    def _is_needless_pass(self, text: str) -> bool:
        """Whether it was keyed for a player who has been passed already."""
        state = self.board.lines.state
        is_card = text == "0" and state.phase == "build" and max(state.bids) == 1
        return self._unasked_passes > 0 and self.board.lines.next_action is None and not is_card

    def _check_deal(self, text: str) -> None:
        """Say where a card is that cannot be dealt."""
        state, cards = self.board.lines.state, []
        with suppress(ValueError):
            cards = read_cards(spelt_out(text)) if state.phase == "deal" else []
        for card in Counter(cards) - Counter(_dealable(state)):
            places = ["this deal"] * cards.count(card) + _places_of(card, state, self.board.names)
            where = " and in ".join(dict.fromkeys(places))
            twice = "twice " if cards.count(card) > 1 else ""
            raise ValueError(f"{spoken(card_number(card))} is {twice}in {where}")

    def _play(self, action: Action) -> None:
        lines, before = self.board.lines, self._ledger
        if lines.line is not lines.main:
            raise ValueError("this part of the game is closed: press Main line to go on")
        index, state = lines.index, lines.state
        if action == lines.next_action:
            lines.go(index + 1, lines.main)
            self.board.arrive()
            return
        self._record(before.entered(index, action))
        following = moves_of(self._ledger.game)[index + 1 :]
        if index < len(before.game.history) or before.waiting:
            kept = f" {_later_entries(len(following))} kept." if following else ""
            self._news = f"Corrected.{kept}" if index < len(before.game.history) else kept.strip()
        elif state.phase != "build":
            self._unasked_passes = sum(isinstance(move.action, Bid) for move in following)

    def _undo(self) -> None:
        before = self._ledger
        if self._undone_to:
            ledger, names = self._undone_to.pop()
            self._name(ledger.game.state, names)
            self._show(ledger)
        elif self._can_shorten:
            self._show(before.shortened())
        history, kept = before.game.history, self._ledger.game.history
        if history[: len(kept)] == kept and len(history) > len(kept):
            undone = history[len(kept)]
            self._line.hand(cards_text(undone.cards) if isinstance(undone, Deal) else "", False)

    @property
    def _can_shorten(self) -> bool:
        game, earlier = self._ledger.game, self._ledger.game.earlier
        return bool(game.history or (earlier and earlier[-1].state.players == game.state.players))

    @property
    def _last_deal(self) -> int | None:
        """The index of the deal that is on the board."""
        lines = self.board.lines
        if lines.line is not lines.main or not lines.state.display:
            return None
        deals = (i for i in reversed(range(lines.index)) if isinstance(lines.moves[i].action, Deal))
        return next(deals, None)

    def _prompt(self, usual: Prompt) -> Prompt:
        state, ledger = self.board.lines.state, self._ledger
        if state.phase == "over" or self.board.puzzle:
            return usual
        title, detail = usual.title, _HOW_TO_ENTER[state.phase]
        if state.phase == "deal":
            title = f"Enter the deal: {counted(state.deal_size, 'card')}"
        elif state.to_move is not None and must_pass(state):
            title, detail = f"{self.board.names[state.to_move]} must pass", "Type p, or press Pass."
        if self.board.has_clicks:
            detail = usual.detail
        elif self.board.lines.next_action is not None:
            detail = "What you enter here corrects the game. Later entries are kept."
        elif ledger.turn in ledger.waiting:
            detail = f"You had entered “{ledger.waiting[ledger.turn]}”, which no longer fits."
        if waiting := len(ledger.waiting.keys() - {ledger.turn}):
            detail += f" {_later_entries(waiting)} waiting for this one."
        return Prompt(title, f"{self._news} {detail}".strip())

    def _controls(self, usual: Sequence[Control]) -> list[Control]:
        undo = undo_control(self.board.has_clicks or bool(self._undone_to) or self._can_shorten)
        controls = [each for each in usual if each.label != undo.label]
        if self._last_deal is not None:
            controls.append(Control("Mend deal", {"do": "mend"}, look="quiet"))
        if self._ledger.waiting:
            controls.append(Control("Drop later entries", {"do": "forget"}, look="quiet"))
        # Keys go to the line of entries, so no button has one.
        return [replace(each, key=None) for each in (*controls, undo)]


def _later_entries(count: int) -> str:
    return "1 later entry is" if count == 1 else f"{count} later entries are"


def _dealable(state: State) -> list[str]:
    """Discards come back at the reshuffle, and by the house rule for the last display."""
    short = len(state.draw_pile) < state.deal_size
    return state.draw_pile + (state.discard if short else [])


def _places_of(card: str, state: State, names: Sequence[str]) -> list[str]:
    suit, value = split_card(card)
    places = ["the discards"] * (card in state.discard)
    for seat, name in enumerate(names):
        places += [f"{name}'s tower"] * (value in state.towers(seat)[suit])
        places += [f"{name}'s rubble"] * (card in state.rubble(seat))
    return places
