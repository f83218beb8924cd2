"""The study board: `study` opens it, and `Study` has the results behind what it shows."""

import os
import reprlib
from collections.abc import Sequence

from .._analysis.compare import Comparison
from .._analysis.explain import Explanation
from .._analysis.history import copy_game, read_names
from .._analysis.review import GameReview
from .._analysis.reviewing import Review
from .._analysis.search_tree import Explorable
from .._analysis.sources import read_game
from .._bots.base import Bot
from .._rules.game import Game
from .._rules.state import State
from .._search.results import Analysis
from .._storage.files import FilePath
from .autosave import saved_names
from .board_view import View
from .screen import Screen
from .study_session import ANALYST, StudySession


def study(
    game: Game | State | Review | FilePath,
    spec: str | Bot = ANALYST,
    *,
    names: Sequence[str] | None = None,
) -> "Study":
    """Open the study board. As the last line of a notebook's cell, it shows itself.

    Args:
        game: A `Game`, a `State`, a `Review`, or the path of a saved game or position.
        spec: The search that ranks the moves. Its budget is for each position.
        names: What to call the players.
    """
    if isinstance(game, GameReview):
        return Study(game.game, read_names(names or game.names, len(game.names)), spec, game)
    if not isinstance(game, Game | State | str | os.PathLike):
        raise TypeError(f"study needs a Game, a State or a file's path, not {reprlib.repr(game)}")
    source = read_game(game, deals="auto")
    return Study(source, read_names(names or saved_names(game), source.state.players), spec)


class StudyScreen(Screen):
    """The results that the board shows now. Each is None where it has none."""

    _session: StudySession

    @property
    def state(self) -> State:
        """The position on the board."""
        with self._lock:
            return self._session.lines.state

    @property
    def game(self) -> Game:
        """A copy of the line that is open: the main one, or a variation."""
        with self._lock:
            return copy_game(self._session.lines.line.game)

    @property
    def analysis(self) -> Analysis | None:
        with self._lock:
            return self._session.pondering.analysis() if self._session.pondering else None

    @property
    def explanation(self) -> Explanation | None:
        """Of the best move."""
        with self._lock:
            analysis, explainer = self.analysis, self._session.explainer
            return (
                explainer.explain(analysis.moves[0], analysis) if analysis and explainer else None
            )

    @property
    def comparison(self) -> Comparison | None:
        with self._lock:
            return self._session.comparison

    @property
    def tree(self) -> Explorable | None:
        with self._lock:
            return self._session.browser.tree if self._session.browser else None

    @property
    def review(self) -> Review | None:
        with self._lock:
            return Review.of(self._session.review) if self._session.review else None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._session.lines.line.game!r}>"

    def _handle(self, message: View) -> None:
        self._session.handle(message)

    def _compose(self) -> View:
        return self._session.view()

    def _picture(self) -> str:
        return self._session.picture()


class Study(StudyScreen):
    """A game on the study board. `fivetowers.study` makes one."""

    def __init__(
        self,
        game: Game,
        names: Sequence[str],
        spec: str | Bot,
        review: GameReview | None = None,
    ) -> None:
        with self._lock:
            self._session = StudySession(self, game, names, spec)
            self._session.review = review
            self._session.open_tab("review" if review else "moves")
            super().__init__()
