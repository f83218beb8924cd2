from .._bots.searchers import Tuning
from .._evaluation.leaf import Evaluator
from .._rules.state import State
from .rounds import RoundSearch

class Guided(RoundSearch):
    def __init__(self, evaluator: Evaluator, memory_mb: float, tuning: Tuning, /) -> None: ...
    @property
    def hedges(self) -> bool: ...
    def stand_at(self, state: State) -> bool: ...
