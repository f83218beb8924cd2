from typing import Self, final

from .heuristic import Heuristic

@final
class UsersEvaluator(Heuristic):
    def __new__(cls, model: object) -> Self: ...
