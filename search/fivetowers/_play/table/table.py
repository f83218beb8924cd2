"""The table: a referee's game, with the coach, the new-game panel and the autosave around it."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..._analysis.history import copy_game
from ..._bots.ladder import RUNGS
from ..._drawing.position import state_svg
from ..._names import unknown
from ..._rules.actions import Action, Bid, Build
from ..._rules.game import Game
from ..._rules.state import PartialBuild, State, partial_build_from_steps
from ..._storage.files import FilePath
from ..board.coach import Coach
from ..board.draft import after_click
from ..common.presenter import Download, Event, Presenter, sentence
from ..common.seats import HUMAN, Seat, Seating, read_seats, seat_names
from ..progress.drills import Drills
from ..progress.progress import Progress
from ..saves.autosave import Autosave, SavedGame, has_persons_move, read_folder, read_saved
from ..saves.ledger import Ledger
from ..saves.shelf import Shelf
from ..study.study import Study
from ..study.study_view import StudyView
from .bookmark import Bookmark
from .guided_game import GuidedGame
from .referee import Referee
from .setup_view import read_form
from .table_view import TableView, table_view

_SAVED_EVENTS = ("level", "coach", "bid", "confirm", "play_on", "undo")


class Table(Presenter[TableView | StudyView]):
    """It takes the arguments of `fivetowers.play`. Its view is a study's in a review or a drill."""

    def __init__(
        self,
        seats: Seating | None = None,
        *,
        powers: Iterable[str] | None = None,
        house: Iterable[str] | None = None,
        seed: int | None = None,
        start: Game | State | FilePath | None = None,
        coach: bool = False,
        autosave: FilePath | None = None,
    ) -> None:
        super().__init__()
        self._shelf = Shelf(read_folder(autosave))
        self._bookmark = Bookmark(self._shelf.folder)
        if not isinstance(coach, bool):
            raise ValueError(f"coach is True or False, not {reprlib.repr(coach)}")
        self._coach = Coach(coach)
        self._study: Study | None = None  # of the game that was reviewed last
        self._visit: Study | Drills | GuidedGame | None = None  # what is shown in the game's place
        self._progress: Progress | None = None  # while it is open
        seated = None if seats is None else read_seats(seats)
        if start is None or isinstance(start, State):
            game = Game(len(seated) if seated else None, seed, powers, start, house=house)
            self._seat(game, seated or read_seats(game.state.players))
        elif not isinstance(start, Game | str | os.PathLike):
            raise ValueError(
                f"start is a Game, a State or a saved game's path, not {reprlib.repr(start)}"
            )
        elif powers is not None or house is not None or seed is not None:
            raise ValueError(
                "a game has its own powers and seed, and house rules: leave them out, "
                "or pass game.state"
            )
        elif isinstance(start, Game):
            self._seat(copy_game(start), seated or read_seats(start.state.players))
        else:
            saved = read_saved(start)
            saved = replace(saved, seats=seated, own_bots={}) if seated else saved
            saved = replace(saved, coach={}) if coach else saved
            self._seat(saved.game, saved.seats, saved)
        if not isinstance(start, str | os.PathLike):
            self._shelf.offer_latest()
        self._invites = start is None and self._shelf.is_empty

    @property
    def game(self) -> Game:
        """A copy of the game as it stands."""
        return copy_game(self._referee.game)

    @property
    def seats(self) -> Sequence[Seat]:
        return tuple(self._referee.seats)

    @property
    def board(self) -> Study | None:
        """The study board that a review or a drill shows in the game's place."""
        shown = self._visit.board if isinstance(self._visit, Drills) else self._visit
        return shown if isinstance(shown, Study) else None

    @property
    def file(self) -> Path | None:
        return self._autosave.file

    def saved_content(self) -> dict[str, object]:
        return self._autosave.content(Ledger(self.game), self.seats, self._coach.switches)

    def note_advice(self) -> None:
        """A person who is to move has been advised, here or on another screen."""
        if self._referee.person_to_move:
            self._autosave.advice.note(self._referee.game)
            self._is_touched = True

    def __repr__(self) -> str:
        return f"<Table with {self._referee.game!r}>"

    def act(self, event: Event) -> Download | None:
        self._setup_error: str | None = None
        match event:
            case {"do": "leave"}:
                self.rest()
                self._visit = None
            case {"do": "rematch", "level": str(level)}:
                self._rematch(level)
            case _ if self._visit:
                return self._visit.act(event)
            case {"do": "learn"}:
                self._visit = GuidedGame(self._bookmark)
            case {"do": "progress", "open": bool(is_wanted)}:
                self._show_progress(is_wanted)
            case {"do": "drill"} if self._progress:
                self._visit = self._progress.drills()
            case {"do": "export", "file": str(name)}:
                return self._shelf.download(name)
            case {"do": "shelf"}:
                self._shelf.act(event, self.file)
            case {"do": "review", "file": str(name)}:
                saved = self._shelf.take(name)
                self._review(saved.game, saved.seats)
            case {"do": "review"} if self._referee.game.state.phase == "over":
                self._review(self._referee.game, self._referee.seats)
            case {"do": "new"}:
                try:
                    self._seat(*read_form(event, self._referee.seats))
                except ValueError as error:
                    self._setup_error = sentence(str(error))
            case {"do": "resume", "file": str(name)}:
                saved = self._shelf.take(name)
                self._seat(saved.game, _with_own_bots(saved, self._referee.seats), saved)
            case {"do": "level", "level": str(level)}:
                self._referee.set_level(level)
                self._stand_ins: list[str] = []
            case {"do": "coach"}:
                self._coach.switch(event)
            case _:
                self._move(event)
        self._is_touched |= event["do"] in _SAVED_EVENTS
        return None

    def compose(self) -> TableView | StudyView:
        if self._visit:
            return replace(self._visit.compose(), leave={"do": "leave"})
        view = table_view(self._referee, self._coach)
        notices = (self._referee.failure, self._autosave.failure, *self._stand_ins)
        view.notices, view.setup_error = list(filter(None, notices)), self._setup_error
        view.offer, view.shelf = self._shelf.offer, self._shelf.view
        view.progress = self._progress.view() if self._progress else None
        view.invites = self._invites and view.focus is not None
        return view

    def save(self) -> None:
        """A game in which only bots have moved is not saved before its end."""
        game, seats = self._referee.game, self._referee.seats
        is_played = self._is_touched and has_persons_move(game, seats)
        if self._autosave.has_file or is_played or game.state.phase == "over":
            self._autosave.update(Ledger(game), seats, self._coach.switches)
        try:
            self._bookmark.save()
        except (OSError, ValueError) as error:
            self._error = f"Your place in the guided game could not be saved. {error}"
        if self._progress:
            try:
                self._progress.save()
            except (OSError, ValueError) as error:
                self._error = f"The solved drills could not be saved. {error}"

    @property
    def is_worth_a_picture(self) -> bool:
        """Only at the end, since a new picture leaves the notebook unsaved."""
        return self._referee.game.state.phase == "over" and super().is_worth_a_picture

    def picture(self) -> str:
        if self.board:
            return self.board.picture()
        return state_svg(self._referee.game.state, seat_names(self._referee.seats))

    def _seat(self, game: Game, seats: Sequence[Seat], origin: SavedGame | None = None) -> None:
        """Begin a game, or raise ValueError and leave the present one as it is."""
        if game.to_dict()["deals"] != "auto":
            raise ValueError("the table deals by itself, and this game does not: pass game.state")
        self._referee: Referee = Referee(game, seats, self.jobs, self._revise)
        self._games += 1
        self._coach.restore(origin.coach if origin else {})
        self._autosave, self._is_touched = Autosave(self._shelf.folder, origin), False
        self._autosave.skip(Ledger(game), seats, self._coach.switches)
        self._setup_error = self._coach.held = None
        self._stand_ins = [
            f"A saved game cannot hold your own {kind} bot, so {seats[index].kind} plays for it."
            for index, kind in (origin.own_bots.items() if origin else ())
            if isinstance(seats[index].player, str)
        ]
        self._shelf.close()
        self._visit = self._progress = None
        self._invites = False
        self.jobs.cancel()
        self._referee.wake()

    def _revise(self) -> None:
        self._revision += 1

    def _rematch(self, level: str) -> None:
        """A new game like the present one, with this level for each bot that has a spec."""
        if level not in RUNGS:
            raise ValueError(unknown("level", level, RUNGS))
        present, state = self._referee.seats, self._referee.game.state
        seats = [Seat(level, seat.name) if seat.bot_name else seat for seat in present]
        if not any(seat.bot_name for seat in present) or not any(s.is_person for s in present):
            seats = [next((s for s in present if s.is_person), Seat(HUMAN)), Seat(level)]
        self._seat(Game(len(seats), None, state.powers, house=state.house), seats)

    def _show_progress(self, is_wanted: bool) -> None:
        """That of the table's first person."""
        self.rest()
        self._progress = self._shelf.view = None
        if is_wanted:
            seats = self._referee.seats
            people = (n for n, seat in zip(seat_names(seats), seats, strict=True) if seat.is_person)
            self._progress = Progress(self._shelf.folder, next(people, "You"), self.jobs)

    def _review(self, game: Game, seats: Sequence[Seat]) -> None:
        if self._study is None or self._study.lines.main.game.to_dict() != game.to_dict():
            self.rest()
            self._study = Study(game, names=seat_names(seats), jobs=self.jobs)
            self._study.learners = [index for index, seat in enumerate(seats) if seat.is_person]
        self._visit = self._study
        self._study.open_tab("review")

    def _move(self, event: Event) -> None:
        referee, draft = self._referee, self._referee.draft
        held, self._coach.held = self._coach.held, None
        match event:
            case {"do": "play_on"} if held:
                referee.play(held.action)
            case {"do": "undo"} if held:
                self._coach.keep_objection(held)
            case {"do": "bid", "amount": int(amount)} if referee.person_to_move:
                self._play_unless_costly(Bid(amount))
            case {"do": "step" | "take_back"} if draft:
                referee.revise(after_click(draft, event))
            case {"do": "hint"} if referee.person_to_move:
                self.note_advice()
                self._coach.give_hint(referee.game.state, seat_names(referee.seats))
            case {"do": "suggest"} if draft:
                self.note_advice()
                self._suggest(draft)
            case {"do": "confirm"} if draft:
                self._play_unless_costly(draft.finish())
            case {"do": "undo"}:
                referee.undo()
            case {"do": "retry" | "replace_bot" as choice} if referee.failure and not draft:
                referee.retry(replace_bot=choice == "replace_bot")
            case _:
                raise ValueError("that cannot be done now")
        self._shelf.offer, self._stand_ins, self._invites = None, [], False

    def _suggest(self, draft: PartialBuild) -> None:
        """A hint's build comes first, so that the two never disagree."""
        if isinstance(build := self._coach.advised(draft.state), Build):
            self._referee.revise(partial_build_from_steps(draft.state, build.steps))
        else:
            self._referee.suggest()

    def _play_unless_costly(self, action: Action) -> None:
        game = self._referee.game
        if self._coach.objects_to(game.state, action, seat_names(self._referee.seats)):
            self._autosave.advice.note(game, own=action)
        else:
            self._referee.play(action)


def _with_own_bots(saved: SavedGame, present: Sequence[Seat]) -> list[Seat]:
    """The saved seats, with each user's object that the table has in the same seat."""
    seats = list(saved.seats)
    for index, seat in enumerate(present):
        if not isinstance(seat.player, str) and saved.own_bots.get(index) == seat.kind:
            seats[index] = replace(seat, name=seats[index].name)
    return seats
