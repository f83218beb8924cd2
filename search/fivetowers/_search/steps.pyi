from typing_extensions import disjoint_base

from .mcts import Search
from .results import RankedMove

@disjoint_base
class StepSearch(Search):
    def best_move(self) -> RankedMove: ...
