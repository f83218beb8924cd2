"""`review`, and the result that can show itself."""

from collections.abc import Sequence
from typing import Self

from .._bots.base import Bot
from .._rules.game import Game
from .._storage.files import FilePath, write_bytes
from .pictures import review_picture
from .report import review_page
from .review import GameReview
from .reviewer import REVIEWER, review_game


class Review(GameReview):
    """A game's graded `moves`, and its `players` with their luck and skill."""

    __module__ = "fivetowers"

    @classmethod
    def of(cls, figures: GameReview) -> Self:
        return cls(figures.game, figures.moves, figures.players, figures.evaluator)

    def to_html(self) -> str:
        """One page that needs no other file."""
        return review_page(self)

    def save_html(self, path: FilePath) -> None:
        write_bytes(path, self.to_html().encode())

    def _repr_svg_(self) -> str:
        return review_picture(self).svg("A game's review")


def review(
    game: Game,
    spec: str | Bot = REVIEWER,
    *,
    names: Sequence[str] | None = None,
    progress: bool = True,
) -> Review:
    """Grade every move, and split each result into luck and skill. It uses all cores.

    Args:
        game: Finished or not.
        spec: `mcts`, with its budget for each decision.
        names: What to call the players.
        progress: Whether to show a progress bar.
    """
    from tqdm.auto import tqdm  # slow to import

    form = "Reviewing {percentage:3.0f}%|{bar}|"
    with tqdm(total=1, bar_format=form, leave=False, disable=not progress) as bar:
        return Review.of(review_game(game, spec, names, lambda share: bar.update(share - bar.n)))
