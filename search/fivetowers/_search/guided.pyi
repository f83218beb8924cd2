from typing import final

from .._rules.actions import Action
from .._rules.state import State
from .mcts import Search

@final
class Guided(Search):
    def lines(self, action: Action, /) -> list[tuple[float, tuple[Action, ...]]]: ...
    def stand_at(self, state: State) -> bool: ...
