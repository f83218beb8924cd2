from .heuristic import Heuristic

class Rollouts(Heuristic):
    def __init__(self, playouts: int = 1) -> None: ...
