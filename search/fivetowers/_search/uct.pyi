from .._evaluation.leaf import Evaluator
from .mcts import Search

class Uct(Search):
    def __init__(self, evaluator: Evaluator, memory_mb: float, exploration: float, /) -> None: ...
