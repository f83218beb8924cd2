"""The guided game, which teaches the rules and each power by doing."""

from ..._analysis.history import moves_of
from ..._rules.actions import Action, Bid, Build
from ..._rules.game import Game
from ..board.board_view import Board, board_view
from ..board.coach import Coach, Why
from ..board.draft import after_click
from ..common.controls import Control, Prompt
from ..common.jobs import Jobs
from ..common.presenter import Event
from ..common.seats import HUMAN, Seat, level_words
from .lessons import LESSONS
from .referee import Referee
from .table_view import TableView, table_view

_SEATS = (Seat(HUMAN, "You"), Seat(HUMAN, "Rival"))


class GuidedGame:
    def __init__(self) -> None:
        self._begin(0)

    def act(self, event: Event) -> None:
        referee, draft = self._referee, self._referee.draft
        match event:
            case {"do": "lesson", "number": int(number)} if 0 <= number < len(LESSONS):
                self._begin(number)
            case {"do": "undo"}:
                del referee.drafts[-1:]
            case {"do": "bid", "amount": int(amount)} if not self._is_done:
                self._try(Bid(amount))
            case {"do": "step" | "take_back"} if draft and not self._is_done:
                referee.revise(after_click(draft, event))
            case {"do": "confirm"} if draft and not self._is_done:
                self._try(draft.finish())
            case _:
                raise ValueError("that cannot be done now")

    def compose(self) -> TableView:
        lesson, view = LESSONS[self._number], table_view(self._referee, Coach(is_on=False))
        title = f"{self._number + 1} of {len(LESSONS)}: {lesson.title}"
        view.prompt = Prompt(title, lesson.outcome if self._is_done else lesson.task, yours=True)
        view.controls = [each for each in view.controls if each.label not in ("Hint", "Suggest")]
        view.levels, view.focus = [], 0
        if self._is_done:
            view.board, view.tally = self._finished_board, []
            view.controls = [self._way_on]
        elif (
            isinstance(move := lesson.state.parse(lesson.move), Build) and lesson is not LESSONS[-1]
        ):
            view.lights = Why("", [step.card for step in move.steps])
        for seat in view.board.seats:
            seat.welcome = None
        return view

    def _begin(self, number: int) -> None:
        game = Game(start=LESSONS[number].state, seed=0, deals="manual")
        self._number, self._is_done = number, False
        self._referee = Referee(game, _SEATS, Jobs(lambda error: None), lambda: None)

    def _try(self, action: Action) -> None:
        lesson, referee = LESSONS[self._number], self._referee
        if lesson.state.apply(action) != lesson.state.apply(lesson.state.parse(lesson.move)):
            referee.drafts = []
            raise ValueError("that is allowed, but it is not the move of this step: try again")
        referee.play(action)
        if referee.game.state.phase == "bid":
            referee.play(Bid(0))
        self._is_done = True

    @property
    def _finished_board(self) -> Board:
        """With nothing left to click."""
        game = self._referee.game
        return board_view(game.state, [seat.name for seat in _SEATS], moves_of(game))

    @property
    def _way_on(self) -> Control:
        if self._number + 1 < len(LESSONS):
            return Control("Next", {"do": "lesson", "number": self._number + 1}, look="primary")
        return Control(
            f"Play {level_words(1)}", {"do": "rematch", "level": "beginner"}, look="primary"
        )
