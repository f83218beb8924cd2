"""Play, search and study the card game 5 Towers and its Mighty Towers expansion."""

import importlib
import os
from typing import TYPE_CHECKING

from ._analysis.compare import Comparison, compare
from ._analysis.explain import Explanation, explain
from ._analysis.review.review import Review
from ._analysis.search_tree import SearchTree
from ._bots.base import Analyst, Bot
from ._bots.registry import analyse, bot
from ._evaluation.answers import BatchEvaluator, Value
from ._evaluation.observation import observation_names, observe
from ._planning.evaluator import Evaluator, evaluator, shortlist
from ._rules.actions import Action, Bid, Build, Deal, Step
from ._rules.errors import IllegalAction, InvalidPosition
from ._rules.game import Game
from ._rules.state import PartialBuild, State
from ._search.endgame import solve
from ._search.results import Analysis, RankedMove, Unsolvable

if TYPE_CHECKING:
    from ._analysis.rollout import rollout
    from ._analysis.track_record import TrackRecord
    from ._arena.match import match
    from ._arena.results.match_result import MatchResult
    from ._arena.suite.loss import SuiteLoss, suite_loss
    from ._arena.sweep.result import SweepResult
    from ._arena.sweep.sweep import sweep
    from ._arena.tournament.result import TournamentResult
    from ._arena.tournament.tournament import tournament
    from ._learning.curve import Training
    from ._learning.self_play import SelfPlayData, self_play
    from ._learning.training import train
    from ._play.progress.records import track_record
    from ._widgets.explorer import explore
    from ._widgets.review import review
    from ._widgets.study import companion, study
    from ._widgets.table import play

__all__ = [
    "Action",
    "Analysis",
    "Analyst",
    "BatchEvaluator",
    "Bid",
    "Bot",
    "Build",
    "Comparison",
    "Deal",
    "Evaluator",
    "Explanation",
    "Game",
    "IllegalAction",
    "InvalidPosition",
    "MatchResult",
    "PartialBuild",
    "RankedMove",
    "Review",
    "SearchTree",
    "SelfPlayData",
    "State",
    "Step",
    "SuiteLoss",
    "SweepResult",
    "TournamentResult",
    "TrackRecord",
    "Training",
    "Unsolvable",
    "Value",
    "analyse",
    "bot",
    "companion",
    "compare",
    "evaluator",
    "explain",
    "explore",
    "get_include",
    "match",
    "observation_names",
    "observe",
    "play",
    "review",
    "rollout",
    "self_play",
    "shortlist",
    "solve",
    "study",
    "suite_loss",
    "sweep",
    "tournament",
    "track_record",
    "train",
]

# These are slow to import, and a search has no use for them.
_IMPORTED_WHEN_USED = {
    "MatchResult": "._arena.results.match_result",
    "SelfPlayData": "._learning.self_play",
    "SuiteLoss": "._arena.suite.loss",
    "SweepResult": "._arena.sweep.result",
    "TournamentResult": "._arena.tournament.result",
    "TrackRecord": "._analysis.track_record",
    "Training": "._learning.curve",
    "match": "._arena.match",
    "review": "._widgets.review",
    "rollout": "._analysis.rollout",
    "self_play": "._learning.self_play",
    "suite_loss": "._arena.suite.loss",
    "sweep": "._arena.sweep.sweep",
    "tournament": "._arena.tournament.tournament",
    "track_record": "._play.progress.records",
    "train": "._learning.training",
    "companion": "._widgets.study",
    "explore": "._widgets.explorer",
    "play": "._widgets.table",
    "study": "._widgets.study",
}


def get_include() -> str:
    """The folder of the C headers that `from fivetowers.native cimport ...` needs."""
    return os.path.dirname(__file__)


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_WHEN_USED:
            raise AttributeError(f"module 'fivetowers' has no attribute {name!r}")
        return getattr(importlib.import_module(_IMPORTED_WHEN_USED[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
