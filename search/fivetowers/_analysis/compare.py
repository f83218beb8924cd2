"""Several bots' views of one position, side by side."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._bots.base import Bot
from .._bots.registry import analyse, label_of
from .._rules.actions import Action
from .._rules.state import State
from .._search.results import Analysis, RankedMove, effort

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Comparison:
    """An analysis by each spec."""

    specs: tuple[str, ...]
    analyses: tuple[Analysis, ...]

    @property
    def agree(self) -> bool:
        """Whether all would make the same move."""
        return len({analysis.moves[0].action for analysis in self.analyses}) == 1

    def to_frame(self) -> "pd.DataFrame":
        """A row for each spec and move."""
        import pandas as pd  # slow to import

        frames = [analysis.to_frame() for analysis in self.analyses]
        for spec, frame in zip(self.specs, frames, strict=True):
            frame.insert(0, "spec", spec)
            frame.insert(1, "rank", range(1, len(frame) + 1))
        return pd.concat(frames, ignore_index=True)

    def __repr__(self) -> str:
        lines = [
            f"{chr(65 + index)}: {spec} ({effort(analysis)}) plays '{analysis.moves[0].action}'"
            for index, (spec, analysis) in enumerate(zip(self.specs, self.analyses, strict=True))
        ]
        lines.append("".join(f"{chr(65 + index):>7}" for index in range(len(self.specs))))
        for action, moves in rows_of(self).items():
            wins = "".join(f"{_cell(move):>7}" for move in moves)
            lines.append(f"{wins}  {action}")
        return "\n".join(lines)


def _cell(move: RankedMove | None) -> str:
    return "-" if move is None else "plays" if math.isnan(move.win) else f"{move.win:z.1%}"


def rows_of(comparison: Comparison) -> dict[Action, list[RankedMove | None]]:
    """Each bot's favourite first. None where a bot has not ranked the move."""
    ranked = [{move.action: move for move in each.moves} for each in comparison.analyses]
    places = sorted((place, action) for each in ranked for place, action in enumerate(each))
    return {action: [each.get(action) for each in ranked] for _, action in places}


def compare(state: State, *specs: str | Bot) -> Comparison:
    """Rank the moves of `state` by two or more bots. One with no `analyse` shows its move."""
    if not 2 <= len(specs) <= 26:
        raise ValueError("name 2 to 26 bots, as in compare(state, 'mcts', 'uct')")
    return Comparison(tuple(map(label_of, specs)), tuple(analyse(state, spec) for spec in specs))
