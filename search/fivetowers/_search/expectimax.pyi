from .._evaluation.leaf import Evaluator
from .rounds import RoundSearch

class Expectimax(RoundSearch):
    def __init__(self, evaluator: Evaluator, memory_mb: float, rounds: int, /) -> None: ...
    @property
    def ending_count(self) -> int: ...
