from .._evaluation.leaf import LeafEvaluator
from .._rules.state import State

def duel(
    evaluator: LeafEvaluator, rival: LeafEvaluator, start: State, deals: int, key: int
) -> tuple[float, float]: ...
