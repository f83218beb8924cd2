"""Which of a tournament's games were played to the end, and which were forfeited."""

from collections import Counter

from ..results.match_result import MatchResult
from .standings import Board


class Played:
    def __init__(self, board: Board) -> None:
        self.forfeited = 0  # games, in all
        self.finished = Counter[int]()  # games, by bot
        self.rivals_forfeits = Counter[int]()
        for table, match in board.matches.items():
            self._add(table, match)

    def _add(self, table: tuple[int, ...], match: MatchResult) -> None:
        forfeited = 0
        if any(each.failures for each in match.bots):
            seats = match.games_frame()
            forfeited = seats.game[seats.failure.notna()].nunique()
        self.forfeited += forfeited
        for bot, result in zip(table, match.bots, strict=True):
            self.finished[bot] += match.games - forfeited
            self.rivals_forfeits[bot] += forfeited - result.failures


def crosstable_axes(board: Board) -> tuple[list[int], list[int]]:
    """Its rows and its columns, best first. In a gauntlet, the columns are the fixed rivals."""
    bots = [bot for bot in board.ranking() if board.standings[bot].games]
    firsts, lasts = ({table[end] for table in board.matches} for end in (0, -1))
    is_in_pairs = all(len(table) == 2 for table in board.matches)
    if is_in_pairs and firsts.isdisjoint(lasts):
        return [bot for bot in bots if bot in firsts], [bot for bot in bots if bot in lasts]
    return bots, bots
