from .._evaluation.leaf import LeafEvaluator

class Quiescent(LeafEvaluator):
    def __init__(self, inner: LeafEvaluator) -> None: ...
