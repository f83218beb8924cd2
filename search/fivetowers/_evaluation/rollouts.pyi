from typing import Self, final

from .heuristic import Heuristic

@final
class Rollouts(Heuristic):
    def __new__(cls, playouts: int = 1) -> Self: ...
