from collections.abc import Iterable

from .._evaluation.leaf import Evaluator
from .._rules.state import State

def luck_of_deals(
    evaluator: Evaluator, deals: Iterable[tuple[State, State]], samples: int, key: int
) -> tuple[list[float], list[float]]: ...
