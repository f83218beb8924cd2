from .._evaluation.leaf import LeafEvaluator

MARGIN_WEIGHT: float

class Planner:
    def __init__(self, evaluator: LeafEvaluator, margin_weight: float = ...) -> None: ...
