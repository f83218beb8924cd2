from .._evaluation.leaf import LeafEvaluator

def duel(
    evaluator: LeafEvaluator, rival: LeafEvaluator, seats: int, deals: int, key: int
) -> tuple[float, float]: ...
