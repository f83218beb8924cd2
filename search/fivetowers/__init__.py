"""Play, search and study the card game 5 Towers and its Mighty Towers expansion."""

import importlib
from typing import TYPE_CHECKING, Any

from ._analysis.compare import Comparison, compare
from ._analysis.explain import Explanation, explain
from ._analysis.reviewing import Review, review
from ._analysis.search_tree import SearchTree
from ._bots.registry import analyse, bot
from ._rules.actions import Bid, Build, Deal, Step
from ._rules.errors import IllegalAction, InvalidPosition
from ._rules.game import Game
from ._rules.state import PartialBuild, State
from ._search.endgame import solve
from ._search.results import Analysis, RankedMove, Unsolvable

if TYPE_CHECKING:
    from ._arena.match import match
    from ._arena.match_result import MatchResult
    from ._arena.tournament import TournamentResult, tournament
    from ._learning.training import train
    from ._widgets.companion import companion
    from ._widgets.explorer import explore
    from ._widgets.study import study
    from ._widgets.table import play

__all__ = [
    "Analysis",
    "Bid",
    "Build",
    "Comparison",
    "Deal",
    "Explanation",
    "Game",
    "IllegalAction",
    "InvalidPosition",
    "MatchResult",
    "PartialBuild",
    "RankedMove",
    "Review",
    "SearchTree",
    "State",
    "Step",
    "TournamentResult",
    "Unsolvable",
    "analyse",
    "bot",
    "companion",
    "compare",
    "explain",
    "explore",
    "match",
    "play",
    "review",
    "solve",
    "study",
    "tournament",
    "train",
]

# These are slow to import, and a search has no use for them.
_IMPORTED_WHEN_USED = {
    "MatchResult": "._arena.match_result",
    "TournamentResult": "._arena.tournament",
    "match": "._arena.match",
    "tournament": "._arena.tournament",
    "train": "._learning.training",
    "companion": "._widgets.companion",
    "explore": "._widgets.explorer",
    "play": "._widgets.table",
    "study": "._widgets.study",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_WHEN_USED:
        raise AttributeError(f"module 'fivetowers' has no attribute {name!r}")
    return getattr(importlib.import_module(_IMPORTED_WHEN_USED[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
