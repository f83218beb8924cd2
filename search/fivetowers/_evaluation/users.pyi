from collections.abc import Callable
from typing import Self, final

from .._rules.state import State
from .answers import Figures
from .leaf import LeafEvaluator

@final
class UsersEvaluator(LeafEvaluator):
    def __new__(
        cls, ask: Callable[[list[State]], tuple[Figures, Figures]], likes_batches: bool = True
    ) -> Self: ...
