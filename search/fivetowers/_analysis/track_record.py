"""A player's level, judged from their moves, and the kinds of mistake that cost them most.

The level is the rung of the ladder that would lose as much as they did, in the same positions.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._bots.ladder import LADDER, SIGHT, TEMPERATURES, chances_of
from .._bots.registry import analyse, bot, watch
from .._names import counted, split_card
from .._planning.evaluator import Evaluator
from .._rules.actions import Action, Bid, Build
from .._rules.game import Game
from .._rules.state import State
from .explain import powers_used
from .grades import THRESHOLDS, Verdict, verdict_on
from .history import moves_of

if TYPE_CHECKING:
    import pandas as pd

JUDGE = "mcts:simulations=150"
MOST_LOSS = 15  # points that one move counts for, so that a slip of the mouse is not a level
TOP_SHARE = 0.4  # the top level loses about this share of what the one below it does
_POWER_MISTAKES = {
    "tree": "not paying with tree cards",
    "scrap": "not recovering rubble",
    "sand": "not building sand beneath",
}


class JudgedMove(NamedTuple):
    verdict: Verdict
    loss: float
    ladder: NDArray[np.float64]  # what each level would lose here, on average


@dataclass(frozen=True, repr=False)
class TrackRecord:
    """What `fivetowers.track_record` finds in a player's games."""

    _games: tuple[tuple[JudgedMove, ...], ...] = field(compare=False)

    @property
    def level(self) -> float:
        """From 0 to 12."""
        return _level(self._games)

    @property
    def levels(self) -> list[float]:
        """Of each game, in the order played."""
        return [_level([game]) for game in self._games]

    @property
    def trend(self) -> float:
        """The level of the later half of the games, less that of the earlier half."""
        half = len(self._games) // 2
        return _level(self._games[-half:]) - _level(self._games[:half]) if half else 0.0

    @property
    def mistakes(self) -> dict[str, float]:
        """The points of final margin that each kind costs in a game, the costliest first."""
        costs = Counter[str]()
        for verdict, loss, _ in itertools.chain(*self._games):
            if verdict.grade in THRESHOLDS:
                costs[kind_of_mistake(verdict)] += loss / len(self._games)  # type: ignore[assignment]
        return dict(costs.most_common())

    @property
    def drills(self) -> list[Verdict]:
        """The mistakes and blunders, the costliest first."""
        verdicts = (move.verdict for move in itertools.chain(*self._games))
        return sorted((v for v in verdicts if v.is_costly), key=lambda v: -v.win_lost)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each game."""
        import pandas as pd  # slow to import

        rows = [(len(game), sum(m.loss for m in game), _level([game])) for game in self._games]
        return pd.DataFrame(rows, columns=["moves", "points_lost", "level"])

    def __repr__(self) -> str:
        games = counted(len(self._games), "game")
        lines = [
            f"Level {self.level:.1f} of {len(LADDER)}, from {games} (trend {self.trend:+z.1f})"
        ]
        return "\n".join(
            lines + [f"{cost:5.1f} points a game: {kind}" for kind, cost in self.mistakes.items()]
        )


def judged_moves(game: Game, seat: int) -> tuple[JudgedMove, ...]:
    """Those in which the seat had a choice."""
    moves = (judged(*move[:2]) for move in moves_of(game) if move.before.to_move == seat)
    return tuple(filter(None, moves))


@functools.lru_cache(4096)  # a record is asked for again after each new game
def judged(state: State, action: Action) -> JudgedMove | None:
    if len(list(itertools.islice(state.legal_actions(), 2))) < 2:
        return None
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
    ladder = [chances_of(seen, temperature) @ table for temperature in TEMPERATURES]
    return JudgedMove(verdict, losses[action], np.array([*ladder, TOP_SHARE * ladder[-1]]))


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


def _level(games: Sequence[Sequence[JudgedMove]]) -> float:
    moves = list(itertools.chain(*games))
    losses = np.minimum.accumulate(np.sum([move.ladder for move in moves], axis=0))
    losses = np.array([2 * losses[0] - losses[1], *losses])  # level 0 is one more step down
    return float(np.interp(-sum(move.loss for move in moves), -losses, range(len(losses))))
