from collections.abc import Iterable
from typing import TypeAlias

from .._rules.actions import Action
from .._rules.state import State
from .mcts import Search

# number, action, seat, visits, prior, value, exploration term
Row: TypeAlias = tuple[int, Action, int, int, float, float, float]

def children_at(search: Search, path: Iterable[int], most: int) -> tuple[State, int, list[Row]]: ...
def simulate_once(
    search: Search,
) -> tuple[list[int], list[str], int, list[float], list[Row], list[Row]]: ...
