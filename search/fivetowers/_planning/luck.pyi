from collections.abc import Iterable

from .._rules.state import State
from .evaluator import Evaluator

def luck_of_deals(
    evaluator: Evaluator, deals: Iterable[tuple[State, State]], samples: int, key: int
) -> tuple[list[float], list[float]]: ...
