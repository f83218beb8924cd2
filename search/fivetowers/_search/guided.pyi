from typing import final

from .._rules.state import State
from .rounds import RoundSearch

@final
class Guided(RoundSearch):
    def stand_at(self, state: State) -> bool: ...
