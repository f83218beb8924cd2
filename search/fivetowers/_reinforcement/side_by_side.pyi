from collections.abc import Iterable
from typing import Any, Self, final

from .._environments.model import Model
from .._rules.state import State
from .._settings import PuctSettings

@final
class SelfPlayGame:
    def __new__(cls, model: Model, settings: PuctSettings, start: State, key: int) -> Self: ...
    @property
    def is_over(self) -> bool: ...

def ask_about(model: Model, games: Iterable[SelfPlayGame]) -> None: ...
def training_data(model: Model, games: Iterable[SelfPlayGame]) -> dict[str, Any]: ...
