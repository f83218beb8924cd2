"""A review as `static/review.js` draws it, and its costliest moments as puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass

from .._analysis.grades import THRESHOLDS, Verdict, quick_verdict, ranking_of
from .._analysis.pictures import win_curve
from .._analysis.report import SPLIT_NOTE
from .._analysis.review import GameReview, ReviewedMove
from .._planning.evaluator import Evaluator
from .._rules.actions import Action
from .board_view import View
from .controls import control
from .log import action_words


def review_view(review: GameReview, puzzles: Sequence[ReviewedMove]) -> View:
    return {
        "curve": [{"index": index, "wins": wins} for index, wins in win_curve(review)],
        "players": [
            {"name": name, "win": [*win, win.result], "margin": [*margin, margin.result]}
            for name, win, margin in review.players
        ],
        "note": SPLIT_NOTE,
        "moves": [_move_view(review, move) for move in review.moves if move.grade != "forced"],
        "puzzles": [
            _move_view(review, move) | {"message": {"do": "puzzle", "number": number}}
            for number, move in enumerate(puzzles)
        ],
    }


def _move_view(review: GameReview, move: ReviewedMove) -> View:
    return {
        "index": move.index,
        "round": move.round,
        "seat": move.seat,
        "name": review.names[move.seat],
        "words": action_words(move.action),
        "grade": move.grade,
        "poor": move.grade in THRESHOLDS,
        "win": move.played.win,
        "win_lost": move.win_lost,
        "points_lost": move.points_lost,
        "cost": move.cost,
        "message": {"do": "go", "index": move.index, "line": 0},
    }


@dataclass
class Puzzle:
    """A costly moment, with the answer hidden."""

    number: int
    count: int
    move: ReviewedMove
    attempt: Verdict | None = None

    def answer(self, action: Action) -> None:
        state, analysis = self.move.state, self.move.analysis
        state.apply(action)
        known = ranking_of(action, analysis)
        self.attempt = (
            Verdict(state, analysis, known) if known else quick_verdict(state, action, Evaluator())
        )

    def view(self, names: Sequence[str]) -> View:
        move, attempt = self.move, self.attempt
        solved = attempt is not None and attempt.grade not in THRESHOLDS
        if attempt is None:
            reply = None
        elif solved:
            reply = (
                f"Solved: that is {'' if attempt.grade == 'best' else 'close to '}the best move."
            )
        else:
            again = "That is the move from the game" if attempt.action == move.action else "Not yet"
            reply = f"{again}: it costs {attempt.cost}."
        following = {"do": "puzzle", "number": self.number + 1}
        return {
            "title": f"Puzzle {self.number + 1} of {self.count}",
            "name": names[move.seat],
            "words": action_words(move.action),
            "question": f"It cost {move.cost}. Find a better move, and play it on the board.",
            "attempt": attempt and action_words(attempt.action),
            "reply": reply,
            "solved": solved,
            "controls": [
                control("Show why" if solved else "Show answer", True, {"do": "by", "steps": 0}),
                control("Next puzzle", self.number + 1 < self.count, following),
            ],
        }
