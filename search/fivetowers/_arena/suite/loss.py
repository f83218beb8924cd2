"""What a bot's moves lose on a suite of positions that were rolled out."""

import functools
import gzip
import json
import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._bots.base import Bot
from ..._bots.registry import bot, label_of
from ..._checks import whole_number
from ..._names import DEFAULT_POWERS, unknown
from ..._planning.evaluator import Evaluator
from ..._progress import progress_bar
from ..._rules.actions import Action
from ..._rules.state import State
from ..._search.results import check_move
from ..results.effort import Effort, Meter
from ..results.statistics import Samples

if TYPE_CHECKING:
    import pandas as pd

SUITES = Path(__file__).parent / "positions"
PARTS = ("report", "tune")
# The positions that the suite has, by the state before the first deal.
EDITIONS = {
    State(2): "2-players",
    State(3): "3-players",
    State(4): "4-players",
    State(2, powers=()): "2-players-base",
}


class Case(NamedTuple):
    """A position, and what each of its better moves is worth to the mover."""

    game: int
    weight: float  # how many decisions of its game it stands for
    state: State
    worths: Mapping[State, NDArray[np.float64]]  # by the state after: [rollout][win or margin]

    def loss(self, action: Action, evaluator: Evaluator) -> NDArray[np.float64]:
        """In the chance to win, and in points.

        The best of several noisy figures is too high. So each of the two rollouts names the best
        move, and the other says what that move is worth.
        """
        table = np.array(list(self.worths.values()))
        best = np.take_along_axis(table[:, ::-1], table.argmax(axis=0, keepdims=True), axis=0)[0]
        after = self.state.apply(action)
        if after in self.worths:
            return np.asarray((best - self.worths[after]).mean(axis=0))
        # The evaluator places any other move, relative to those that are known.
        guesses = np.array(evaluator.evaluate_many([after, *self.worths]))[:, :, self.state.to_move]
        worth = guesses[:, 0] + table.mean(axis=(0, 1)) - guesses[:, 1:].mean(axis=1)
        return np.asarray(np.maximum(best.mean(axis=0) - worth, 0))


class Row(NamedTuple):
    game: int
    weight: float
    state: State
    move: Action
    win_lost: float
    points_lost: float
    seconds: float


@dataclass(frozen=True, repr=False)
class SuiteLoss:
    """What a bot gives away in one seat of one game. Subtract another to compare the two."""

    name: str
    _games: int = field(compare=False)
    _rows: tuple[Row, ...]
    mean_rounds: float = field(default=math.nan, compare=False)  # NaN if the bot does not tell
    evaluations_per_move: float = field(default=math.nan, compare=False)

    __module__ = "fivetowers"

    @property
    def points(self) -> float:
        return self._by_game("points_lost").mean

    @property
    def low(self) -> float:
        """Of the 95% confidence interval of `points`."""
        return self._by_game("points_lost").mean_interval()[0]

    @property
    def high(self) -> float:
        return self._by_game("points_lost").mean_interval()[1]

    @property
    def win(self) -> float:
        """The chances to win that its moves give away, added up."""
        return self._by_game("win_lost").mean

    @property
    def seconds_per_move(self) -> float:
        return sum(row.seconds for row in self._rows) / len(self._rows)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each position."""
        import pandas as pd  # slow to import

        return pd.DataFrame([row._replace(move=str(row.move)) for row in self._rows])  # type: ignore[arg-type]

    def __sub__(self, other: "SuiteLoss") -> "SuiteLoss":
        """Position by position, so the interval is far narrower than either's."""
        if not isinstance(other, SuiteLoss):
            return NotImplemented
        if [row.state for row in self._rows] != [row.state for row in other._rows]:
            raise ValueError("two losses can be compared only on the same positions")
        rows = (
            ours._replace(
                win_lost=ours.win_lost - theirs.win_lost,
                points_lost=ours.points_lost - theirs.points_lost,
            )
            for ours, theirs in zip(self._rows, other._rows, strict=True)
        )
        return SuiteLoss(f"{self.name}, less {other.name},", self._games, tuple(rows))

    def __repr__(self) -> str:
        return (
            f"{self.name} loses {self.points:.2f} points a game ({self.low:.2f} to {self.high:.2f})"
            f" on {len(self._rows):,} positions"
        )

    def _by_game(self, measure: str) -> Samples:
        """The positions of one game go together, so games are the independent samples."""
        totals, samples = np.zeros(self._games), Samples()
        for row in self._rows:
            totals[row.game] += row.weight * getattr(row, measure) / row.state.players
        for total in totals.tolist():
            samples.add(total)
        return samples


def suite_loss(
    spec: str | Bot,
    players: int = 2,
    part: str = "report",
    *,
    powers: Iterable[str] = DEFAULT_POWERS,
    games: int | None = None,
    progress: bool = True,
) -> SuiteLoss:
    """Ask a bot for its move in each position of the suite, and add up what those moves lose.

    Args:
        players: 2, 3 or 4.
        part: "tune" for choosing settings, and "report" for the figures that you publish.
        powers: All four, or with two players none, which is the base game.
        games: Use only the positions of the first so many games.
    """
    player, chosen = bot(spec), chosen_cases(State(players, powers), part, games)
    cases = [case for game in chosen for case in game]
    bar = progress_bar(cases, unit="position", leave=False, disable=not progress)
    answers, meter = [], Meter(player)
    for case in bar:
        answers.append(_answer(player, label_of(player), case))
        meter.read()
    return loss_of(label_of(player), len(chosen), answers, meter.effort)


def chosen_cases(
    start: State, part: str, games: int | None, called: str = "games"
) -> list[list[Case]]:
    """By game. `called` is the user's name for `games`."""
    if part not in PARTS:
        raise ValueError(unknown("part", part, PARTS))
    if start not in EDITIONS:
        raise ValueError(
            "the suite has no positions for these rules. It has them for 2, 3 and 4 players with "
            "all powers, and for 2 players with none, always without house rules"
        )
    stored = _read_suite(EDITIONS[start], part)
    return stored if games is None else stored[: whole_number(called, games, 10, len(stored))]


def _answer(player: Bot, name: str, case: Case) -> tuple[Case, Action, float]:
    """With the seconds that it took."""
    started = time.perf_counter()
    action = player.choose(case.state)
    seconds = time.perf_counter() - started
    check_move(case.state, action, name)
    return case, action, seconds


def loss_of(
    name: str, games: int, answers: Iterable[tuple[Case, Action, float]], effort: Effort
) -> SuiteLoss:
    evaluator, rows = Evaluator(), []
    for case, action, seconds in answers:
        win, points = case.loss(action, evaluator).tolist()
        rows.append(Row(case.game, case.weight, case.state, action, win, points, seconds))
    return SuiteLoss(name, games, tuple(rows), **effort.figures(len(rows)))


@functools.cache
def _read_suite(edition: str, part: str) -> list[list[Case]]:
    """`benchmarks/build_suite.py` writes these files."""
    suite = json.loads(gzip.decompress((SUITES / f"{edition}-{part}.json.gz").read_bytes()))
    return [[_case(number, each) for each in game] for number, game in enumerate(suite["games"])]


def _case(game: int, stored: Mapping[str, Any]) -> Case:
    state = State.from_dict(stored["position"])
    worths = {
        state.apply(state.parse(move)): np.array(worth) for move, worth in stored["moves"].items()
    }
    return Case(game, stored["weight"], state, worths)
