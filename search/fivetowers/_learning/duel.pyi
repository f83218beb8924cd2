from .._evaluation.leaf import Evaluator

def duel(
    evaluator: Evaluator, rival: Evaluator, seats: int, deals: int, key: int
) -> tuple[float, float]: ...
