"""A tournament's standings and crosstable."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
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


class Report(NamedTuple):
    """What running an entrant showed."""

    error: str | None
    fault: str | None
    plays_as: str | None
    notes: tuple[str, ...]
    files: tuple[str, ...]  # that it read


@dataclass(frozen=True, repr=False)
class TournamentResult:
    """`ratings` are in the order given. `matches` are by the places of their bots in that order."""

    __module__ = "fivetowers"
    ratings: tuple[Rating, ...]
    matches: dict[tuple[int, ...], MatchResult]
    seed: int = 0
    unread: tuple[str, ...] = ()  # a line for each file that gave no entrant
    _anchor: int = field(kw_only=True)
    _reports: tuple[Report, ...] = field(kw_only=True)
    _is_kept: bool = field(kw_only=True)  # whether the matches' files outlast it
    _adjusted: float = field(kw_only=True)  # the share of the rated matches that are luck-adjusted

    @property
    def games(self) -> int:
        return sum(match.games for match in self.matches.values())

    @property
    def standings(self) -> tuple[Standing, ...]:
        """In the order given."""
        seats = defaultdict[int, list[tuple[MatchResult, int]]](list)
        for table, match in self.matches.items():
            for place, bot in enumerate(table):
                seats[bot].append((match, place))
        return tuple(self._standing(bot, seats[bot]) for bot in range(len(self.ratings)))

    def match(self, *names: str) -> MatchResult:
        """The first match in which all of these played."""
        wanted = tuple(map(self._place_of, names))
        for table in (wanted, *self.matches):
            if table in self.matches and set(wanted) <= set(table):
                return self.matches[table]
        raise ValueError(f"no match was played by {' and '.join(names)}")

    def crosstable(self) -> "pd.DataFrame":
        """Each cell is row's wins / (row's wins + column's wins), in the games where they met."""
        import pandas as pd  # slow to import

        names = [rating.spec for rating in self.ratings]
        return pd.DataFrame(self._crosstable(), names, names)

    def to_dict(self) -> dict[str, Any]:
        """What `fivetowers tournament --json` prints."""
        bots = [each._asdict() for each in self.standings]
        run = {"seed": self.seed, "luck_adjusted": self._adjusted > 0, "unread": self.unread}
        return as_json({"games": self.games, "bots": bots} | run)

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

        return ratings_figure(self.ratings, self.ratings[self._anchor].spec, self._adjusted > 0)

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
        figures = self.standings, self._crosstable(), self.matches
        return Board(*figures, anchor, self._is_kept, self.unread, self._adjusted)

    def _rows(self) -> Iterator[dict[str, Any]]:
        for rating, standing in zip(self.ratings, self.standings, strict=True):
            yield rating._asdict() | standing._asdict()

    def _place_of(self, name: str) -> int:
        """A file in a folder may also go by the end of its name, as "Cy" for "late/Cy"."""
        known = [rating.spec for rating in self.ratings]
        if name in known:
            return known.index(name)
        if len(alike := [each for each in known if each.endswith(f"/{name}")]) == 1:
            return known.index(alike[0])
        raise ValueError(unknown("bot", name, known))

    def _standing(self, bot: int, seats: list[tuple[MatchResult, int]]) -> Standing:
        games = forfeits = moves = 0
        wins = seconds = 0.0
        for match, place in seats:
            result, tally = match.bots[place], tallies_of(match)[place]
            games += match.games
            wins += match.games * result.win_share
            forfeits += result.failures
            moves += tally.moves
            seconds += tally.moves * result.seconds_per_move
        win_share, pace = (
            wins / games if games else math.nan,
            seconds / moves if moves else math.nan,
        )
        return Standing(
            *self.ratings[bot], games, win_share, forfeits, pace, *self._reports[bot][:-1]
        )

    def _crosstable(self) -> list[list[float]]:
        won = defaultdict[tuple[int, int], float](float)  # by a seat of one, at the other's tables
        for table, match in self.matches.items():
            for bot, result in zip(table, match.bots, strict=True):
                for other in set(table) - {bot}:
                    won[bot, other] += match.games * result.win_share

        shares = [[math.nan] * len(self.ratings) for _ in self.ratings]
        for (bot, other), wins in won.items():
            if both := wins + won[other, bot]:
                shares[bot][other] = wins / both
        return shares


def files_read_by(result: TournamentResult, bot: int) -> tuple[str, ...]:
    return result._reports[bot].files  # noqa: SLF001
