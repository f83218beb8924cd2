"""A finished review, and the forms in which it can be read."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..._drawing.svg import clipped
from ..._planning.evaluator import Evaluator
from ..._rules.game import Game
from ..._storage.files import FilePath, write_bytes
from ..grades import THRESHOLDS
from .figures import PlayerReview, ReviewedMove
from .graph import review_svg
from .page import review_page

if TYPE_CHECKING:
    import pandas as pd

PUZZLES = 3


@dataclass(frozen=True, repr=False)
class Review:
    """A game's graded `moves`, and its `players` with their luck and skill."""

    game: Game
    moves: tuple[ReviewedMove, ...]
    players: tuple[PlayerReview, ...]
    evaluator: Evaluator = field(default=Evaluator(), compare=False)  # that gave the figures

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    def costliest(self, *seats: int) -> list[ReviewedMove]:
        """The three moves that lost most, of these seats or of all. Good moves are left out."""
        poor = [m for m in self.moves if m.grade in THRESHOLDS and (m.seat in seats or not seats)]
        return sorted(poor, key=_seriousness, reverse=True)[:PUZZLES]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each bid and build."""
        import pandas as pd  # slow to import

        return pd.DataFrame(move_rows(self))

    def split_frame(self) -> "pd.DataFrame":
        """A row for each player and measure, in which start + luck + skill + error = result."""
        import pandas as pd

        return pd.DataFrame(split_rows(self))

    def to_html(self) -> str:
        """One page that needs no other file."""
        return review_page(self.game, self.moves, self.players, self.costliest(), self.evaluator)

    def save_html(self, path: FilePath) -> None:
        write_bytes(path, self.to_html().encode())

    def _repr_svg_(self) -> str:
        return review_svg(self.moves, self.players)

    def __repr__(self) -> str:
        unit = self.players[0].unit.lower()
        lines = [f"{unit:<16}{'start':>8}{'luck':>8}{'skill':>8}{'error':>8}{'result':>8}"]
        for player in self.players:
            name, split = player.name, player.shown
            parts = (split.start, split.luck, split.skill, split.error, split.result)
            lines.append(f"{clipped(name, 15):<16}" + "".join(f"{part:+z8.1f}" for part in parts))
        for move in self.costliest():
            lines.append(
                f"Round {move.round}, {self.names[move.seat]}: {move.grade}, '{move.action}' "
                f"cost {move.cost}. Better: '{move.best.action}'."
            )
        return "\n".join(lines)


def move_rows(review: Review) -> list[dict[str, object]]:
    return [
        {
            "index": move.index,
            "round": move.round,
            "seat": move.seat,
            "move": str(move.action),
            "grade": move.grade,
            "win": move.played.win,
            "win_lost": move.win_lost,
            "points_lost": move.points_lost,
            "best": str(move.best.action),
            "proven": move.analysis.proven,
        }
        for move in review.moves
    ]


def split_rows(review: Review) -> list[dict[str, object]]:
    return [
        {"seat": seat, "name": player.name, "measure": measure}
        | split._asdict()
        | {"skill": split.skill, "result": split.result}
        for seat, player in enumerate(review.players)
        for measure, split in (("win", player.win), ("margin", player.margin))
        if measure == "win" or player.in_points
    ]


def _seriousness(move: ReviewedMove) -> tuple[int, float]:
    point = THRESHOLDS["mistake"][0] / THRESHOLDS["mistake"][1]
    lost = max(move.win_lost, point * move.points_lost) if move.in_points else move.win_lost
    return -list(THRESHOLDS).index(move.grade), lost
