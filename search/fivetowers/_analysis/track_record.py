"""A player's level, judged from their moves, and the kinds of mistake that cost them most."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._bots.ladder import LADDER, SIGHT, TEMPERATURES, chances_of
from .._bots.registry import analyse, bot, watch
from .._names import counted, split_card
from .._planning.evaluator import Evaluator
from .._rules.actions import Action, Bid, Build
from .._rules.state import State
from .explain import powers_used
from .grades import THRESHOLDS, Verdict, verdict_on
from .level import FEWEST_DECISIONS, Level, Loss, level_of

if TYPE_CHECKING:
    import pandas as pd

JUDGE = "mcts:simulations=150"
MOST_LOSS = 15  # points that one move counts for, so that a slip of the mouse is not a level
GAME_DECISIONS = 30  # about what a player makes in a game for two
_POWER_MISTAKES = {
    "tree": "not paying with tree cards",
    "scrap": "not recovering rubble",
    "sand": "not building sand beneath",
}


class Decision(NamedTuple):
    state: State
    action: Action


class JudgedMove(NamedTuple):
    verdict: Verdict
    loss: Loss


@dataclass(frozen=True, repr=False, eq=False)
class TrackRecord:
    """What `fivetowers.track_record` finds in a player's games. Each decision weighs the same."""

    _games: tuple[tuple[JudgedMove, ...], ...]
    advised: int = 0  # decisions of these games that are left out, since advice came first
    left_out: Mapping[str, str] = field(default_factory=dict)  # by each file's name: why

    @property
    def decisions(self) -> int:
        """How many were judged."""
        return sum(map(len, self._games))

    @property
    def level(self) -> float:
        """From 0 to 12, or NaN if there are too few decisions."""
        return _level(self._games).likeliest

    @property
    def level_range(self) -> tuple[float, float]:
        """The lowest and the highest level that the decisions allow, with 95% confidence."""
        return _level(self._games)[1:]

    @property
    def levels(self) -> list[float]:
        """Of each game, in the order played. NaN for one with too few decisions."""
        return [_level([game]).likeliest for game in self._games]

    @property
    def trend(self) -> float:
        """The level of the later games, less that of the earlier ones. NaN if either has none."""
        earlier, later = self._halves()
        return later.likeliest - earlier.likeliest

    @property
    def trend_is_clear(self) -> bool:
        """Whether the ranges of those two levels do not overlap."""
        earlier, later = self._halves()
        return later.lowest > earlier.highest or later.highest < earlier.lowest

    @property
    def mistakes(self) -> dict[str, float]:
        """The points of final margin that each kind costs in a game, the costliest first.

        A game is 30 decisions. Fewer than that in all are not scaled up.
        """
        games, costs = max(self.decisions / GAME_DECISIONS, 1), Counter[str]()
        for verdict, loss in itertools.chain(*self._games):
            if verdict.grade in THRESHOLDS:
                costs[kind_of_mistake(verdict)] += loss.points / games  # type: ignore[assignment]
        return dict(costs.most_common())

    @property
    def drills(self) -> list[Verdict]:
        """The mistakes and blunders, the costliest first."""
        verdicts = (move.verdict for move in itertools.chain(*self._games))
        return sorted((v for v in verdicts if v.is_costly), key=lambda v: -v.win_lost)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each game."""
        import pandas as pd  # slow to import

        rows = [
            (len(game), sum(move.loss.points for move in game), level)
            for game, level in zip(self._games, self.levels, strict=True)
        ]
        return pd.DataFrame(rows, columns=["moves", "points_lost", "level"])

    def __repr__(self) -> str:
        lines = [level_sentence(self), advice_sentence(self), trend_sentence(self)]
        lines += [f"{cost:5.1f} points a game: {kind}" for kind, cost in self.mistakes.items()]
        lines += [f"Left out {name}: {why}" for name, why in self.left_out.items()]
        return "\n".join(filter(None, lines))

    def _halves(self) -> tuple[Level, Level]:
        """They part between two games, as near to the middle decision as can be."""
        counts = np.cumsum([0, *map(len, self._games)])
        middle = int(np.argmin(abs(counts - self.decisions / 2)))
        return _level(self._games[:middle]), _level(self._games[middle:])


def level_sentence(record: TrackRecord) -> str:
    (low, high), decisions = record.level_range, counted(record.decisions, "decision")
    if math.isnan(record.level):
        return (
            f"Too little to judge: only {decisions} so far, and a level takes {FEWEST_DECISIONS}."
        )
    return (
        f"Level {record.level:.1f} of {len(LADDER)}, and very likely from {low:.1f} to {high:.1f}, "
        f"judged by {decisions} in {counted(len(record.levels), 'game')}."
    )


def trend_sentence(record: TrackRecord) -> str:
    if math.isnan(record.trend):
        return ""
    if not record.trend_is_clear:
        return "The later games are not clearly better or worse than the earlier ones."
    side = "above" if record.trend > 0 else "below"
    return f"The later games are {abs(record.trend):.1f} levels {side} the earlier ones."


def advice_sentence(record: TrackRecord) -> str:
    moves = counted(record.advised, "move")
    return f"That leaves out {moves} made with the coach's help." if record.advised else ""


def judged_moves(decisions: Iterable[Decision]) -> tuple[JudgedMove, ...]:
    return tuple(itertools.starmap(judged, decisions))


@functools.lru_cache(4096)  # a record is asked for again after each new game
def judged(state: State, action: Action) -> JudgedMove:
    action = state.parse(str(action))  # of builds that end alike, the one that searches name
    driver = watch(state, JUDGE, action)
    driver.think()
    analysis = driver.analysis()
    verdict = verdict_on(state, action, analysis, Evaluator())
    losses = {
        move.action: float(np.clip(verdict.best.margin - move.margin, 0, MOST_LOSS))
        for move in (*analysis.moves, verdict.played)
    }
    seen = analyse(state, bot("expectimax", **SIGHT)).moves
    table = np.array([losses.get(move.action, MOST_LOSS) for move in seen])
    chances = np.array([chances_of(seen, temperature) for temperature in TEMPERATURES])
    return JudgedMove(verdict, Loss.among(losses[action], table, chances))


def kind_of_mistake(verdict: Verdict) -> str:
    played, best = verdict.action, verdict.best.action
    if isinstance(played, Bid) and isinstance(best, Bid):
        return "bidding too high" if played.amount > best.amount else "bidding too low"
    assert isinstance(played, Build)
    assert isinstance(best, Build)
    if _caps(played) != _caps(best):
        return "capping a tower too soon" if _caps(played) > _caps(best) else "not capping a tower"
    if missed := [power for power in powers_used(best) if power not in powers_used(played)]:
        return _POWER_MISTAKES[missed[0]]
    if _tears(played) != _tears(best):
        return "tearing down needlessly" if _tears(played) else "not tearing down"
    return "building the wrong cards"


def _caps(build: Build) -> int:
    return sum(step.kind == "place" and not split_card(step.card)[1] for step in build.steps)


def _tears(build: Build) -> bool:
    return any(step.kind == "tear" for step in build.steps)


def _level(games: Sequence[Sequence[JudgedMove]]) -> Level:
    return level_of([move.loss for move in itertools.chain(*games)])
