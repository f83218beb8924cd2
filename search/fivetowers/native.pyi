from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class Evaluator:
    def __new__(cls, source: object, players: int, seed: int = 0) -> Self: ...
