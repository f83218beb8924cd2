"""The study board and the companion in a notebook."""

from collections.abc import Sequence

from .._analysis.compare import Comparison
from .._analysis.explain import Explanation
from .._analysis.history import copy_game
from .._analysis.review.review import Review
from .._analysis.search_tree import Explorable
from .._bots.base import Bot
from .._play.companion import Companion
from .._play.study.study import ANALYST, Study
from .._rules.game import Game
from .._rules.state import State
from .._search.results import Analysis
from .._storage.files import FilePath
from .screen import Screen


class StudyWidget(Screen):
    """Its attributes are the results that the board shows now. Each is None where it has none."""

    def __init__(self, presenter: Study | Companion) -> None:
        self._board = presenter if isinstance(presenter, Study) else presenter.board
        super().__init__(presenter)

    @property
    def state(self) -> State:
        """The position on the board."""
        with self._lock:
            return self._board.lines.state

    @property
    def game(self) -> Game:
        """A copy of the line that is open: the main one, or a variation."""
        with self._lock:
            return copy_game(self._board.lines.line.game)

    @property
    def analysis(self) -> Analysis | None:
        with self._lock:
            return opinion.analysis if (opinion := self._board.opinion) else None

    @property
    def explanation(self) -> Explanation | None:
        """Of the best move."""
        with self._lock:
            opinion, analysis = self._board.opinion, self.analysis
            return opinion.explain(analysis.moves[0], analysis) if opinion and analysis else None

    @property
    def comparison(self) -> Comparison | None:
        with self._lock:
            return self._board.comparison

    @property
    def rollout(self) -> Analysis | None:
        with self._lock:
            return played_out.analysis if (played_out := self._board.played_out) else None

    @property
    def tree(self) -> Explorable | None:
        return browser.tree if (browser := self._board.browser) else None

    @property
    def review(self) -> Review | None:
        return self._board.review


def study(
    game: Game | State | Review | FilePath,
    spec: str | Bot = ANALYST,
    *,
    names: Sequence[str] | None = None,
) -> StudyWidget:
    """Open the study board. As the last line of a notebook's cell, it shows itself.

    Args:
        game: A `Game`, a `State`, a `Review`, or the path of a saved game or position.
        spec: The bot that ranks the moves, or one of your own. A budget is for each position.
        names: What to call the players.
    """
    return StudyWidget(Study(game, spec, names=names))


def companion(
    start: Game | State | FilePath | None = None,
    spec: str | Bot = ANALYST,
    *,
    names: Sequence[str] | None = None,
    autosave: FilePath | None = "saved-games/companion",
) -> StudyWidget:
    """Follow a game that is played with real cards, and get advice.

    Args:
        start: A `Game`, a `State` or a file of either. Without one, it asks for a position.
        spec: The bot that advises, which may be one of your own.
        names: What to call the players.
        autosave: The folder where the game is saved after every move, or None not to save.
    """
    return StudyWidget(Companion(start, spec, names=names, autosave=autosave))
