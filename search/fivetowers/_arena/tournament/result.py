"""A tournament's standings and crosstable."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._drawing.svg import printable
from ..._names import counted, unknown
from ..._storage.files import FilePath, write_bytes
from ..._storage.kinds import STANDINGS, TOURNAMENT_PAGE
from ..results.csv_file import write_csv
from ..results.match_result import MatchResult, tallies_of
from ..results.ratings import Rating
from ..results.tables import aligned, as_json, html_table
from .csv_columns import csv_rows
from .standings import Board, Standing

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Remarks(NamedTuple):
    error: str | None = None
    fault: str | None = None
    plays_as: str | None = None


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """`ratings` are in the order given. `matches` are by the places of their bots in that order."""

    __module__ = "fivetowers"
    ratings: tuple[Rating, ...]
    matches: dict[tuple[int, ...], MatchResult]
    _anchor: int
    _remarks: tuple[Remarks, ...]
    _is_kept: bool  # whether the matches' files outlast it

    @property
    def games(self) -> int:
        return sum(match.games for match in self.matches.values())

    @property
    def standings(self) -> tuple[Standing, ...]:
        """In the order given."""
        return tuple(map(self._standing, range(len(self.ratings))))

    def match(self, *names: str) -> MatchResult:
        """The first match in which all of these played."""
        known = [rating.spec for rating in self.ratings]
        for name in names:
            if name not in known:
                raise ValueError(unknown("bot", name, known))
        wanted = tuple(map(known.index, names))
        for table in (wanted, *self.matches):
            if table in self.matches and set(wanted) <= set(table):
                return self.matches[table]
        raise ValueError(f"no match was played by {' and '.join(names)}")

    def crosstable(self) -> "pd.DataFrame":
        """Of the games that the row's bot or the column's won at one table, the row's share."""
        import pandas as pd  # slow to import

        names = [rating.spec for rating in self.ratings]
        return pd.DataFrame(self._crosstable(), names, names)

    def to_dict(self) -> dict[str, Any]:
        """What `fivetowers tournament --json` prints."""
        return as_json({"games": self.games, "bots": [each._asdict() for each in self.standings]})

    def to_frame(self) -> "pd.DataFrame":
        """A row for each bot."""
        import pandas as pd

        return pd.DataFrame(self._rows())

    def to_csv(self, path: FilePath) -> None:
        """Write `to_frame`, with the crosstable to its right."""
        write_csv(path, STANDINGS, csv_rows(self._board()))

    def save_html(self, path: FilePath) -> None:
        """Write one page that needs no other file."""
        from .board_page import board_page

        TOURNAMENT_PAGE.refuse_others(path)
        write_bytes(path, board_page(self._board()).encode(errors="replace"))

    def plot(self) -> "Figure":
        from ..results.plots import ratings_figure  # slow to import

        return ratings_figure(self.ratings, self.ratings[self._anchor].spec)

    def __repr__(self) -> str:
        board = self._board()
        return "\n".join([self._title(), aligned(board.rows()), *map(printable, board.notes())])

    def _repr_html_(self) -> str:
        board = self._board()
        return html_table(self._title(), board.rows(), board.notes())

    def _title(self) -> str:
        return f"{counted(self.games, 'game')}, with 95% intervals"

    def _board(self) -> Board:
        anchor = self.ratings[self._anchor].spec
        return Board(self.standings, self._crosstable(), self.matches, anchor, self._is_kept)

    def _rows(self) -> Iterator[dict[str, Any]]:
        for rating, standing in zip(self.ratings, self.standings, strict=True):
            yield rating._asdict() | standing._asdict()

    def _standing(self, bot: int) -> Standing:
        games = forfeits = moves = 0
        wins = seconds = 0.0
        for table, match in self.matches.items():
            if bot in table:
                result, tally = match.bots[table.index(bot)], tallies_of(match)[table.index(bot)]
                games += match.games
                wins += match.games * result.win_share
                forfeits += result.failures
                moves += tally.moves
                seconds += tally.moves * result.seconds_per_move
        remarks = self._remarks[bot]
        win_share, pace = (
            wins / games if games else math.nan,
            seconds / moves if moves else math.nan,
        )
        return Standing(*self.ratings[bot], games, win_share, forfeits, pace, *remarks)

    def _crosstable(self) -> list[list[float]]:
        won = defaultdict[tuple[int, int], float](float)  # by a seat of one, at the other's tables
        for table, match in self.matches.items():
            for bot, result in zip(table, match.bots, strict=True):
                for other in set(table) - {bot}:
                    won[bot, other] += match.games * result.win_share

        def share(bot: int, other: int) -> float:
            both = won[bot, other] + won[other, bot]
            return won[bot, other] / both if both else math.nan

        bots = range(len(self.ratings))
        return [[share(bot, other) for other in bots] for bot in bots]
