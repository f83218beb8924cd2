"""What the experiments share: resumable matches, and the look of their tables and plots."""

import math
import re
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

import fivetowers as ft
from fivetowers._arena.dispatch import play_all
from fivetowers._arena.games import Lineup
from fivetowers._arena.match import MOVE_LIMIT, make_lineup, play_match, read_entrants
from fivetowers._arena.records import GameRecord
from fivetowers._arena.results_file import ResultsFile
from fivetowers._arena.statistics import Z_95, elo_of
from fivetowers._arena.tournament import pairing_of
from fivetowers._drawing.svg import SEAT_COLOURS
from fivetowers._names import POWERS
from fivetowers._rules.deck import derived_seed
from fivetowers._workers import Workers

SEED = 2027  # nothing is trained or tuned on these deals
ALONE = "expectimax:rounds=1"  # the evaluator with no look past the round: 0 on the Elo scale
QUICK_SHARE = 1 / 60  # of the games
COLOURS = dict(zip(["mcts", "expectimax", "uct", "other"], SEAT_COLOURS, strict=False))


class Estimate(NamedTuple):
    """A figure, and how far its 95% interval reaches on each side."""

    value: float
    reach: float

    def __format__(self, form: str) -> str:
        return f"{self.value:+{form}} ± {self.reach:{form}}"

    @classmethod
    def of_mean(cls, samples: Sequence[float]) -> "Estimate":
        return cls(
            statistics.fmean(samples), Z_95 * statistics.stdev(samples) / len(samples) ** 0.5
        )

    def minus(self, other: "Estimate") -> "Estimate":
        return self.plus(Estimate(-other.value, other.reach))

    def plus(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value + other.value, math.hypot(self.reach, other.reach))


@dataclass(frozen=True)
class Lab:
    folder: Path
    workers: Workers
    quick: bool

    def match(
        self, bot: Any, rival: Any, games: int, players: int = 2, luck: bool = True
    ) -> ft.MatchResult:
        """One `bot` among rivals, on deals of its own."""
        name, lineup = named_lineup(bot, rival, players, POWERS, luck)
        deals = self.scaled(games / players)
        file = self.folder / f"{name}-{deals}-deals{'-less-luck' if luck else ''}.jsonl"
        result = play_match(lineup, deals, None, file, self.workers, sys.stderr.isatty())
        if any(each.failures for each in result.bots):
            raise RuntimeError(f"a bot failed in {file}")
        return result

    def twins(
        self, deals: int, players: int = 2, powers: Sequence[str] = POWERS, luck: bool = True
    ) -> list[GameRecord]:
        """The evaluator alone in every seat. Rotating the seats would only repeat each game."""
        name, lineup = named_lineup(ALONE, ALONE, players, powers, luck)
        wanted = range(0, self.scaled(deals) * players, players)
        file = ResultsFile.begin(self.folder / f"{name}-{len(wanted)}-twins.jsonl", lineup.settings)
        records = {record.game: record for record in file.records()}
        file.drop_torn_line()
        for record in play_all(lineup, (n for n in wanted if n not in records), self.workers):
            file.append(record)
            records[record.game] = record
        if any(record.failure for record in records.values()):
            raise RuntimeError(f"a bot failed in {file.path}")
        return [records[number] for number in wanted]

    def scaled(self, deals: float) -> int:
        return max(4, math.ceil(deals * (QUICK_SHARE if self.quick else 1)))

    def save(self, figure: Figure, name: str) -> str:
        figure.savefig(self.folder / f"{name}.png", dpi=110)
        return f"![{figure.get_suptitle()}]({name}.png)"


def named_lineup(
    bot: Any, rival: Any, players: int, powers: Sequence[str], luck: bool
) -> tuple[str, Lineup]:
    """The name decides the deals."""
    name = re.sub(r"[^\w.=]+", "-", f"{bot} against {rival} {players} {' '.join(powers)}")
    start, seed = ft.State(players, powers), derived_seed(SEED, name)
    return name, make_lineup(read_entrants([bot, rival]), start, seed, luck, MOVE_LIMIT)


def elo(match: ft.MatchResult) -> Estimate:
    """Of the first bot, less the luck of the deals where that was measured."""
    pairing = pairing_of(match, 0, 1)
    edge = 0.5 / match.games
    share = min(max(pairing.share, edge), 1 - edge)
    slope = 400 / math.log(10) / (share * (1 - share))
    return Estimate(elo_of(share, 1, pairing.players), Z_95 * pairing.error * slope)


def margin(match: ft.MatchResult) -> Estimate:
    """The first bot's lead in points in a two-player match, less the luck of the deals."""
    fair = match.bots[0].adjusted
    return Estimate(fair.margin, fair.margin_high - fair.margin)


def table(head: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    lines = [head, ["---", *["---:"] * (len(head) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def draw(axes: Axes, xs: Sequence[float], ys: Sequence[Estimate], label: str, colour: str) -> None:
    values, reaches = zip(*ys, strict=True)
    axes.errorbar(xs, values, reaches, fmt="o-", markersize=4, capsize=2, label=label, color=colour)


def label_times(axes: Axes, milliseconds: Sequence[float]) -> None:
    axes.set_xscale("log")
    axes.set_xticks(milliseconds, [f"{each:g}" for each in milliseconds])
    axes.set_xticks([], minor=True)
    axes.set_xlabel("budget, ms a move")
