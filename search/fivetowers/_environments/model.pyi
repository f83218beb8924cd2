from typing import Any, Self, final

from .._evaluation.leaf import LeafEvaluator
from .._rules.actions import Action
from .._rules.state import State

@final
class Model(LeafEvaluator):
    def __new__(cls, function: Any, observation: str, needs_wins: bool = True) -> Self: ...
    def choose(self, state: State) -> Action: ...

def model_name(function: Any) -> str: ...
