"""The guided game, which teaches the rules and each power by doing."""

from ..._analysis.history import moves_of
from ..._names import card_number, spoken
from ..._rules.actions import Action, Bid, Build, Step
from ..._rules.game import Game
from ..._rules.state import PartialBuild
from ..board.board_view import Board, board_view
from ..board.coach import Coach, Why
from ..board.draft import after_click
from ..common.controls import Control, Prompt
from ..common.jobs import Jobs
from ..common.presenter import Event
from ..common.seats import HUMAN, Seat, level_words
from .bookmark import Bookmark
from .lessons import LESSONS
from .referee import Referee
from .table_view import Guide, TableView, table_view

_SEATS = (Seat(HUMAN, "You"), Seat(HUMAN, "Rival"))
_WHERE = {
    "place": "",
    "pay": " in your tower",
    "tear": " in your tower",
    "recover": " in your rubble",
}


class GuidedGame:
    def __init__(self, bookmark: Bookmark) -> None:
        self._bookmark = bookmark
        self._begin(bookmark.number)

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
        view.levels, view.focus, view.guide = [], 0, Guide(self._steps)
        if self._is_done:
            view.prompt = Prompt(title, lesson.outcome, yours=True)
            view.board, view.tally, view.controls = self._finished_board, [], [self._way_on]
        else:
            direction, cards = self._direction()
            view.prompt = Prompt(title, f"{lesson.task} {direction}", yours=True)
            view.controls = [c for c in view.controls if c.label not in ("Hint", "Suggest")]
            view.controls.append(self._way_on)
            view.lights = Why("", cards)
        for seat in view.board.seats:
            seat.welcome = None
        return view

    def _direction(self) -> tuple[str, list[str]]:
        """The one click that comes next, and its card if it has one."""
        lesson, draft = LESSONS[self._number], self._referee.draft
        if draft is None:
            return f"Press {str(lesson.action).capitalize()}.", []
        if lesson.is_puzzle:
            return "Click it in the display." if draft.owed else "Press Confirm.", []
        assert isinstance(lesson.action, Build)
        steps = _steps_to(lesson.action, draft)
        if steps is None:
            return "That leads elsewhere. Press Undo.", []
        if not steps:
            return "Press Confirm.", []
        step = steps[0]
        return f"Click {spoken(card_number(step.card))}{_WHERE[step.kind]}.", [step.card]

    @property
    def _steps(self) -> list[Control]:
        return [
            Control(
                str(number + 1),
                {"do": "lesson", "number": number},
                chosen=number == self._number,
                blurb=lesson.title,
            )
            for number, lesson in enumerate(LESSONS)
        ]

    def _begin(self, number: int) -> None:
        game = Game(start=LESSONS[number].state, seed=0, deals="manual")
        self._number, self._is_done, self._bookmark.number = number, False, number
        self._referee = Referee(game, _SEATS, Jobs(lambda error: None), lambda: None)

    def _try(self, action: Action) -> None:
        lesson, referee = LESSONS[self._number], self._referee
        if lesson.state.apply(action) != lesson.state.apply(lesson.action):
            referee.drafts = []
            raise ValueError("that is allowed, but it is not the move of this step: try again")
        referee.play(action)
        if referee.game.state.phase == "bid":
            referee.play(Bid(0))
        self._is_done, self._bookmark.number = True, (self._number + 1) % len(LESSONS)

    @property
    def _finished_board(self) -> Board:
        """With nothing left to click."""
        game = self._referee.game
        return board_view(game.state, [seat.name for seat in _SEATS], moves_of(game))

    @property
    def _way_on(self) -> Control:
        look = "primary" if self._is_done else "quiet"
        if self._number + 1 < len(LESSONS):
            label = "Next" if self._is_done else "Skip"
            return Control(label, {"do": "lesson", "number": self._number + 1}, look=look)
        return Control(f"Play {level_words(1)}", {"do": "rematch", "level": "beginner"}, look=look)


def _steps_to(build: Build, draft: PartialBuild) -> list[Step] | None:
    """Those that would make `draft` end as `build` does. None if it no longer can."""
    if not draft.owed and draft.finish() == build:
        return []
    for step in (each for each in build.steps if each in draft.legal_steps()):
        if (rest := _steps_to(build, draft.apply(step))) is not None:
            return [step, *rest]
    return None
