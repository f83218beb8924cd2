"""What a tournament's bots won by playing, apart from what their rivals' forfeits gave them."""

import math
from collections import Counter, defaultdict

from ..results.match_result import MatchResult
from .standings import Board


class Played:
    def __init__(self, board: Board) -> None:
        self.forfeited = 0  # games, in all
        self.finished = Counter[int]()  # games, by bot
        self.rivals_forfeits = Counter[int]()
        self._board = board
        self._wins = defaultdict[int, float](float)
        self._wins_against = defaultdict[tuple[int, int], float](float)
        for table, match in board.matches.items():
            self._add(table, match)

    def games(self, bot: int) -> int:
        """Those that it finished, or forfeited itself."""
        return self._board.standings[bot].games - self.rivals_forfeits[bot]

    def win_share(self, bot: int) -> float:
        return self._wins[bot] / self.games(bot) if self.games(bot) else math.nan

    def share(self, bot: int, other: int) -> float:
        """Of the finished games that one of the two won when they met, the share of `bot`."""
        both = self._wins_against[bot, other] + self._wins_against[other, bot]
        return self._wins_against[bot, other] / both if both else math.nan

    def _add(self, table: tuple[int, ...], match: MatchResult) -> None:
        finished, wins = match.games, [match.games * each.win_share for each in match.bots]
        if any(each.failures for each in match.bots):
            seats = match.games_frame()
            is_finished = ~seats.game.isin(seats.game[seats.failure.notna()])
            finished = seats.game[is_finished].nunique()
            # A bot that fills several seats wins the mean of what they do.
            means = seats[is_finished].groupby("bot").win.mean()
            wins = [finished * means.get(place, 0) for place in range(len(table))]
        self.forfeited += match.games - finished
        for bot, result, won in zip(table, match.bots, wins, strict=True):
            self.finished[bot] += finished
            self.rivals_forfeits[bot] += match.games - finished - result.failures
            self._wins[bot] += won
            for other in set(table) - {bot}:
                self._wins_against[bot, other] += won


def crosstable_axes(board: Board) -> tuple[list[int], list[int]]:
    """Its rows and its columns, best first. In a gauntlet, the columns are the fixed rivals."""
    bots = [bot for bot in board.ranking() if board.standings[bot].games]
    firsts, lasts = ({table[end] for table in board.matches} for end in (0, -1))
    is_in_pairs = all(len(table) == 2 for table in board.matches)
    if is_in_pairs and firsts.isdisjoint(lasts):
        return [bot for bot in bots if bot in firsts], [bot for bot in bots if bot in lasts]
    return bots, bots
