from typing_extensions import disjoint_base

from .._rules.actions import Action
from .mcts import Search

@disjoint_base
class RoundSearch(Search):
    @property
    def has_softmax_rivals(self) -> bool: ...
    def lines(self, action: Action, /) -> list[tuple[float, tuple[Action, ...]]]: ...
