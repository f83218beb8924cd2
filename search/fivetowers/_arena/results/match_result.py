"""A match's result. It holds the totals, and reads the games from their file when asked."""

import dataclasses
import itertools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..._checks import whole_number
from ..._names import counted
from ..._rules.game import Game
from ..._rules.state import State
from ..._storage.files import FilePath
from ..._storage.kinds import GAMES
from .csv_file import write_csv
from .records import GameRecord
from .results_file import ResultsFile
from .statistics import SPRT_BOUND, Sprt
from .summary import BotResult, Scoreboard, Tally
from .tables import (
    EFFORT_HEADS,
    NO_FIGURE,
    aligned,
    as_json,
    effort_cells,
    html_table,
    with_interval,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MOST_DEALS = 10**9
MOST_MISSING = 10**6


@dataclass(frozen=True)
class Failure:
    """A game that stopped short, with what is needed to make it happen again."""

    game: int
    spec: str | None  # None if a distant worker died, and nobody knows whose move it was
    fault: str
    state: State
    game_seed: int
    bot_seed: int | None

    def __str__(self) -> str:
        return (
            f"Game {self.game}: {self.spec or 'a bot'} {self.fault}. Game seed {self.game_seed}, "
            f"bot seed {self.bot_seed}, position {json.dumps(self.state.to_dict())}"
        )


class MatchResult:
    """`bots` has a `BotResult` for each bot, in the order given."""

    __module__ = "fivetowers"
    missing: tuple[int, ...] = ()  # only a file that is loaded can have gaps

    def __init__(self, file: ResultsFile, scoreboard: Scoreboard) -> None:
        self._file, self._settings, self._tallies = file, file.settings, scoreboard.tallies
        self._counted = scoreboard.counted
        self.deals: int = scoreboard.deals
        self.games: int = scoreboard.deals * file.settings.players
        self.bots: tuple[BotResult, ...] = tuple(tally.result() for tally in scoreboard.tallies)
        self.sprt: Sprt | None = scoreboard.sprt

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Every whole deal of a results file, from this version of the library or an older one."""
        file = ResultsFile(path)
        found, seats = {record.game for record in file.records()}, file.settings.players
        begun = sorted({game // seats for game in found})
        whole = [
            deal for deal in begun if found.issuperset(range(deal * seats, (deal + 1) * seats))
        ]
        scoreboard = Scoreboard(file.settings, whole)
        for record in file.records():
            scoreboard.add(record)
        if not scoreboard.deals:
            raise ValueError(f"{file.path} holds no whole deal yet")
        result = cls(file, scoreboard)
        gaps = (game for game in range(whole[-1] * seats) if game not in found)
        result.missing = tuple(itertools.islice(gaps, MOST_MISSING))
        return result

    @property
    def path(self) -> Path:
        """The results file."""
        return self._file.path

    def game(self, number: int) -> Game:
        """Game `number`, counted from 0, for `study` or `review`."""
        last = (self._counted[-1] + 1) * self._settings.players - 1
        number = whole_number("the game's number", number, 0, last)
        for record in self._file.records():
            if record.game == number:
                return record.replay(self._settings)
        raise ValueError(f"game {number} is missing from {self._file.path}")

    def names(self, number: int) -> list[str]:
        """The bot in each seat of that game."""
        return [self._settings.names[bot] for bot in self._settings.seating(number)]

    def failures(self) -> Iterator[Failure]:
        for record in self._records():
            if record.failure is not None:
                game, seat = record.replay(self._settings), record.failed_seat
                spec = None if seat is None else self.names(record.game)[seat]
                seed = None if seat is None else self._settings.bot_seed(record.game, seat)
                yield Failure(record.game, spec, record.failure, game.state, game.seed, seed)

    def to_dict(self) -> dict[str, Any]:
        """The totals, as `fivetowers match --json` prints them."""
        bots = [
            dataclasses.asdict(bot)
            | {"adjusted": bot.adjusted and bot.adjusted._asdict(), "name": name}
            for bot, name in zip(self.bots, self._settings.names, strict=True)
        ]
        sprt = self.sprt and self.sprt._asdict() | {"verdict": self.sprt.verdict}
        totals = {"games": self.games, "deals": self.deals, "players": self._settings.players}
        return as_json(totals | {"bots": bots, "sprt": sprt})

    def to_frame(self) -> "pd.DataFrame":
        """A row for each bot."""
        import pandas as pd  # slow to import

        rows = [dataclasses.asdict(bot) for bot in self.bots]
        for row in rows:
            if adjusted := row.pop("adjusted"):
                row |= {f"adjusted_{key}": value for key, value in adjusted._asdict().items()}
        return pd.DataFrame(rows)

    def games_frame(self) -> "pd.DataFrame":
        """A row for each seat of each game."""
        import pandas as pd

        return pd.DataFrame(self._seat_rows())

    def to_csv(self, path: FilePath) -> None:
        """Write `games_frame`."""
        write_csv(path, GAMES, self._seat_rows())

    def plot(self) -> "Figure":
        """The first bot's win share as the games came in, and its margins."""
        from .plots import match_figure  # slow to import

        return match_figure(self._settings, self._counted, self._records())

    def __repr__(self) -> str:
        return "\n".join([self._title(), aligned(self._rows()), *self._notes()])

    def _repr_html_(self) -> str:
        """As text, the rows are wider than most notebooks."""
        return html_table(self._title(), self._rows(), self._notes())

    def _title(self) -> str:
        return f"{self.games:,} games on {counted(self.deals, 'deal')}, with 95% intervals"

    def _rows(self) -> list[list[str]]:
        rows = [
            ["bot", "wins", "Elo", "score", "margin", "ms a move", "simulations", *EFFORT_HEADS]
        ]
        for bot, name in zip(self.bots, self._settings.names, strict=True):
            wins = with_interval(bot.win_share, bot.low, bot.high, ".1%")
            elo = with_interval(bot.elo, bot.elo_low, bot.elo_high, "+.0f")
            margin = with_interval(bot.mean_margin, bot.margin_low, bot.margin_high, "+.1f")
            effort = [f"{bot.seconds_per_move * 1000:.2f}", f"{bot.simulations_per_move:,.0f}"]
            effort += effort_cells(bot.mean_rounds, bot.evaluations_per_move)
            score = NO_FIGURE if math.isnan(bot.mean_score) else f"{bot.mean_score:.1f}"
            rows.append([name, wins, elo, score, margin, *effort])
            if fair := bot.adjusted:
                wins, margin = with_interval(*fair[:3], ".1%"), with_interval(*fair[3:], "+.1f")
                rows.append(["  luck-adjusted", wins, "", "", margin, *[""] * len(effort)])
        return rows

    def _notes(self) -> Iterator[str]:
        first = self.bots[0]
        if first.adjusted and first.adjusted.margin_high > first.adjusted.margin_low > -1e9:
            width = first.adjusted.margin_high - first.adjusted.margin_low
            saving = ((first.margin_high - first.margin_low) / width) ** 2
            yield f"Adjusted for luck, the margin is worth {saving:.1f} times the games."
        if test := self.sprt:
            finding = {
                "elo1": f"its lead is nearer {test.elo1:+g} Elo than {test.elo0:+g}",
                "elo0": f"its lead is nearer {test.elo0:+g} Elo than {test.elo1:+g}",
                None: "undecided",
            }[test.verdict]
            yield f"SPRT of {first.spec}: {finding} (LLR {test.llr:.2f}, bounds ±{SPRT_BOUND:.2f})."
        for bot, name in zip(self.bots, self._settings.names, strict=True):
            if bot.failures:
                yield f"{name} failed in {counted(bot.failures, 'game')}, and forfeited."
        if self.missing:
            shown = ", ".join(map(str, self.missing[:5])) + ", ..." * (len(self.missing) > 5)
            yield (
                f"The file has a gap: {counted(len(self.missing), 'game')} missing "
                f"(number {shown}). Only whole deals count; resume the match to fill the gap."
            )

    def _records(self) -> Iterator[GameRecord]:
        """The games that count, each once and in order."""
        scoreboard = Scoreboard(self._settings, self._counted)
        for record in self._file.records():
            yield from scoreboard.add(record)

    def _seat_rows(self) -> Iterator[dict[str, object]]:
        for record in self._records():
            wins, is_finished = record.wins(), record.failure is None
            for seat, bot in enumerate(self._settings.seating(record.game)):
                yield {
                    "game": record.game,
                    "deal": record.game // self._settings.players,
                    "seat": seat,
                    "bot": bot,
                    "spec": self._settings.bots[bot],
                    "win": wins[seat],
                    "score": record.scores[seat],
                    "margin": record.margin(seat) if is_finished else None,
                    "moves": record.moves[seat],
                    "seconds": record.seconds[seat],
                    "simulations": record.simulations[seat],
                    "evaluations": record.effort(seat).evaluations,
                    "mean_rounds": record.effort(seat).mean_rounds,
                    "win_luck": record.win_luck and record.win_luck[seat],
                    "margin_luck": record.margin_luck and record.margin_luck[seat],
                    "failure": record.failure if record.failed_seat in (seat, None) else None,
                }


def tallies_of(result: MatchResult) -> list[Tally]:
    return result._tallies  # noqa: SLF001


def tallies_by_deal(result: MatchResult) -> Iterator[Tally]:
    """The first bot's result on each deal by itself."""
    settings, records = result._settings, result._records()  # noqa: SLF001
    while deal := list(itertools.islice(records, settings.players)):
        (tally := Tally(settings, 0)).add(deal)
        yield tally
