"""What a tournament shows of each entrant."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..._names import counted
from ..results.match_result import MatchResult
from ..results.tables import milliseconds, with_interval

ON_FORFEITS = "Every figure counts a forfeit as a loss for that bot, and as a win for its rivals."


class Standing(NamedTuple):
    """One entrant's row. A figure for which it played no games is NaN."""

    name: str
    elo: float
    low: float
    high: float
    games: int
    win_share: float
    forfeits: int
    seconds_per_move: float
    error: str | None  # why it could not be loaded
    fault: str | None  # why it first forfeited
    plays_as: str | None  # which bot of its file was taken
    notes: tuple[str, ...]  # what of its file failed, or was not run

    @property
    def trouble(self) -> str | None:
        if self.error:
            return f"could not be loaded: it {self.error}"
        games = counted(self.forfeits, "game") + (". In the first," if self.forfeits > 1 else ":")
        return self.fault and f"forfeited {games} it {self.fault}"


class Board(NamedTuple):
    """All that is shown, in the entrants' order."""

    standings: Sequence[Standing]
    crosstable: Sequence[Sequence[float]]
    matches: Mapping[tuple[int, ...], MatchResult]
    anchor: str
    is_kept: bool
    unread: Sequence[str]  # a line for each file that gave no entrant
    adjusted: float  # the share of the matches whose luck-adjusted wins the ratings rest on

    @property
    def luck_note(self) -> str | None:
        if not self.adjusted:
            return None
        but = ", but for matches too one-sided to adjust" * (self.adjusted < 1)
        return f"Elo is luck-adjusted{but}. Wins are raw."

    def ranking(self) -> list[int]:
        def place(bot: int) -> tuple[bool, float]:
            standing = self.standings[bot]
            return standing.games == 0, math.inf if math.isnan(standing.elo) else -standing.elo

        return sorted(range(len(self.standings)), key=place)

    def rows(self) -> list[list[str]]:
        figures = ["luck-adjusted Elo", "raw wins"] if self.adjusted else ["Elo", "wins"]
        rows = [["bot", *figures, "games", "forfeits", "ms a move"]]
        for each in (self.standings[bot] for bot in self.ranking()):
            if each.games:
                elo = with_interval(each.elo, each.low, each.high, "+z.0f")
                counts = f"{each.win_share:.1%}", f"{each.games:,}", f"{each.forfeits:,}"
                rows.append([each.name, elo, *counts, milliseconds(each.seconds_per_move)])
            else:
                rows.append([each.name, "not loaded" if each.error else "no games", *[""] * 4])
        if any(each.plays_as for each in self.standings):
            kinds = ["plays as", *(self.standings[bot].plays_as or "" for bot in self.ranking())]
            rows = [[*row, kind] for row, kind in zip(rows, kinds, strict=True)]
        return rows

    def notes(self) -> Iterator[str]:
        for each in (self.standings[bot] for bot in self.ranking()):
            if each.trouble:
                yield f"{each.name} {each.trouble}"
            yield from (f"{each.name}: {note}" for note in each.notes)
        yield from self.unread
        if any(each.forfeits for each in self.standings):
            yield ON_FORFEITS
        if self.luck_note and self.adjusted < 1:
            yield self.luck_note
