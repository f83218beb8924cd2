from typing import final

from .._rules.state import State
from .rounds import RoundSearch

@final
class Guided(RoundSearch):
    @property
    def has_softmax_rivals(self) -> bool: ...
    def stand_at(self, state: State) -> bool: ...
