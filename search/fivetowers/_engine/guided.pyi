from .._rules.state import State
from .evaluator import Evaluator
from .rounds import RoundSearch
from .searchers import Tuning

class Guided(RoundSearch):
    def __init__(self, evaluator: Evaluator, memory_mb: float, tuning: Tuning, /) -> None: ...
    @property
    def hedges(self) -> bool: ...
    def stand_at(self, state: State) -> bool: ...
