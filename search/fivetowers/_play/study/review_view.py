"""A review as `static/study/review.js` draws it, and its costliest moments as puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..._analysis.explain import reasons_against
from ..._analysis.grades import THRESHOLDS, Verdict, quick_verdict, ranking_of
from ..._analysis.review.figures import SPLIT_HEADS, ReviewedMove
from ..._analysis.review.graph import WinCurve, win_curve
from ..._analysis.review.page import split_note
from ..._analysis.review.review import Review
from ..._planning.evaluator import Evaluator
from ..._rules.actions import Action
from ..board.coach import Why
from ..board.log import Words, action_words
from ..common.controls import Control
from ..common.presenter import Event


@dataclass
class SplitRow:
    name: str
    parts: list[float]  # the parts of a `Split`, and then the result


@dataclass
class GradedMove:
    index: int
    round: int
    seat: int
    name: str
    words: Words
    grade: str
    poor: bool
    win: float
    win_lost: float
    cost: str
    message: Event


@dataclass
class ReviewPanel:
    curve: WinCurve
    players: list[SplitRow]
    moves: list[GradedMove]
    puzzles: list[GradedMove]
    unit: str
    note: str
    heads: Sequence[str] = SPLIT_HEADS
    controls: Sequence[Control] = (Control("Export as HTML", {"do": "export"}),)


@dataclass
class ProgressPanel:
    progress: float
    running: bool
    controls: list[Control]


@dataclass
class PuzzlePanel:
    title: str
    name: str
    words: Words
    question: str
    attempt: Words | None
    reply: str | None
    solved: bool
    answer: Why | None
    controls: list[Control]


def review_panel(review: Review, puzzles: Sequence[ReviewedMove]) -> ReviewPanel:
    players = [SplitRow(each.name, [*each.shown, each.shown.result]) for each in review.players]
    choices = [move for move in review.moves if move.grade != "forced"]
    moves = [_graded(review, m, {"do": "go", "move": m.index}) for m in choices]
    replays = [_graded(review, m, {"do": "puzzle", "number": n}) for n, m in enumerate(puzzles)]
    unit, note = review.players[0].unit, split_note(review.game, review.players)
    return ReviewPanel(win_curve(review.moves), players, moves, replays, unit, note)


def progress_panel(share: float, running: bool) -> ProgressPanel:
    again = Control("Review again", {"do": "tab", "tab": "review"})
    return ProgressPanel(share, running, [Control("Stop", {"do": "stop"}) if running else again])


def _graded(review: Review, move: ReviewedMove, message: Event) -> GradedMove:
    return GradedMove(
        *(move.index, move.round, move.seat, review.names[move.seat], action_words(move.action)),
        grade=move.grade,
        poor=move.grade in THRESHOLDS,
        win=move.played.win,
        win_lost=move.win_lost,
        cost=move.cost,
        message=message,
    )


@dataclass
class Puzzle:
    """A costly moment, with the answer hidden."""

    number: int
    count: int
    move: Verdict
    evaluator: Evaluator
    attempt: Verdict | None = None
    revealed: Why | None = None
    is_unaided: bool = True  # the attempt came before the answer was shown

    def reveal(self, names: Sequence[str]) -> None:
        self.revealed = Why.of(*reasons_against(self.move, names, self.evaluator))

    def answer(self, action: Action) -> None:
        state, analysis = self.move.state, self.move.analysis
        state.apply(action)
        known, self.is_unaided = ranking_of(action, analysis), self.revealed is None
        self.attempt = (
            replace(self.move, played=known)
            if known
            else quick_verdict(state, action, self.evaluator)
        )

    def panel(self, names: Sequence[str]) -> PuzzlePanel:
        move, attempt = self.move, self.attempt
        solved = attempt is not None and attempt.grade not in THRESHOLDS
        if attempt is None:
            reply = None
        elif solved:
            nearly = "" if attempt.grade == "best" else "close to "
            verdict = "Solved" if self.is_unaided else "With the answer shown"
            reply = f"{verdict}: that is {nearly}the best move."
        else:
            again = "That is the move from the game" if attempt.action == move.action else "Not yet"
            reply = f"{again}: it costs {attempt.cost}."
        reveal = Control("Show why" if solved else "Show answer", {"do": "reveal"})
        following = {"do": "puzzle", "number": self.number + 1}
        return PuzzlePanel(
            title=f"Puzzle {self.number + 1} of {self.count}",
            name=names[move.seat],
            words=action_words(move.action),
            question=f"It cost {move.cost}. Find a better move, and play it on the board.",
            attempt=action_words(attempt.action) if attempt else None,
            reply=reply,
            solved=solved and self.is_unaided,
            answer=self.revealed,
            controls=[
                Control("All moves", {"do": "by", "steps": 0}) if self.revealed else reveal,
                Control("Next puzzle", following, self.number + 1 < self.count),
            ],
        )
