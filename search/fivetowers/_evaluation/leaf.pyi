from collections.abc import Callable, Sequence

from .._rules.state import State

class Evaluator:
    def assess(self, state: State) -> tuple[list[float], list[float]]: ...

class FunctionEvaluator(Evaluator):
    def __init__(self, function: Callable[[State], Sequence[float]]) -> None: ...
