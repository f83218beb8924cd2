"""Several bots' views of one position, side by side."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from .._bots.base import Bot
from .._bots.built_in import BuiltInBot
from .._bots.registry import analyse, bot, label_of
from .._planning.evaluator import source_of
from .._rules.actions import Action
from .._rules.state import State
from .._search.results import Analysis, RankedMove, effort

if TYPE_CHECKING:
    import pandas as pd

WIDE_GAP = 0.05  # in the chance to win: two figures that are further apart get a note
EXACT, RANDOM_GAMES = "the exact solver", "random games"


@dataclass(frozen=True, repr=False)
class Comparison:
    """An analysis by each spec."""

    specs: tuple[str, ...]
    analyses: tuple[Analysis, ...]
    valued_by: tuple[str, ...] = ()  # where each one's figures come from

    @property
    def agree(self) -> bool:
        """Whether all would make the same move."""
        return len({analysis.moves[0].action for analysis in self.analyses}) == 1

    @property
    def note(self) -> str:
        """Why the figures differ, if two for the same move are far apart. Otherwise it is empty."""
        gaps = (
            (abs(one.win - other.win), first, second)
            for moves in rows_of(self).values()
            for (first, one), (second, other) in combinations(enumerate(moves), 2)
            if one and other and abs(one.win - other.win) >= WIDE_GAP
        )
        if not (widest := max(gaps, default=None)):
            return ""
        gap, *pair = widest
        sources = {_letter(i): source for i, source in enumerate(self.valued_by) if i in pair}
        who = " and ".join(map(_letter, pair))
        return f"{who} differ by up to {gap:.0%} of a win on one move. {_cause(sources)}".strip()

    def to_frame(self) -> "pd.DataFrame":
        """A row for each spec and move."""
        import pandas as pd  # slow to import

        frames = [analysis.to_frame() for analysis in self.analyses]
        for spec, frame in zip(self.specs, frames, strict=True):
            frame.insert(0, "spec", spec)
            frame.insert(1, "rank", range(1, len(frame) + 1))
        return pd.concat(frames, ignore_index=True)

    def __repr__(self) -> str:
        lines = []
        for index, (spec, analysis) in enumerate(zip(self.specs, self.analyses, strict=True)):
            work = with_source(effort(analysis), self.valued_by[index] if self.valued_by else "")
            lines.append(f"{_letter(index)}: {spec} ({work}) plays '{analysis.moves[0].action}'")
        lines.append("".join(f"{_letter(index):>7}" for index in range(len(self.specs))))
        for action, moves in rows_of(self).items():
            wins = "".join(f"{_cell(move):>7}" for move in moves)
            lines.append(f"{wins}  {action}")
        return "\n".join(filter(None, [*lines, self.note]))


def _letter(index: int) -> str:
    return chr(ord("A") + index)


def _cause(sources: dict[str, str]) -> str:
    """Of a gap between two bots, from where each one's figures come."""
    letters = {source: letter for letter, source in sources.items()}
    if len(letters) == 1 and "" not in letters:
        return f"Both value by {next(iter(letters))}, so the gap comes from how they search."
    causes = [f"{letters[EXACT]}'s figures are exact."] if EXACT in letters else []
    if RANDOM_GAMES in letters:
        causes.append(
            f"{letters[RANDOM_GAMES]} values a move by games in which everyone then moves at "
            "random, so its figures are not the chances with good play."
        )
    known = [f"{letter} values by {source}." for letter, source in sources.items() if source]
    return " ".join(causes or known)


def source_of_figures(player: Bot, analysis: Analysis) -> str:
    """What valued the moves, in words. It is empty where a bot does not tell."""
    if analysis.proven:
        return EXACT
    if not (isinstance(player, BuiltInBot) and analysis.has_figures):
        return ""
    if player.evaluator is None:
        return "its own model"
    label = source_of(player.evaluator).label
    names = {"network": "the network", "heuristic": "the heuristic", "rollouts": RANDOM_GAMES}
    return names.get(label, label)


def with_source(work: str, source: str) -> str:
    """`work` is a search's effort, which already says if it is a proof."""
    return work if source in ("", EXACT) else f"{work}, valued by {source}"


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
    players = [bot(spec) for spec in specs]
    analyses = tuple(analyse(state, player) for player in players)
    sources = tuple(map(source_of_figures, players, analyses))
    return Comparison(tuple(map(label_of, specs)), analyses, sources)
