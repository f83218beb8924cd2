from collections.abc import Iterable

from .mcts import Search

POINT_WORTH: float

class RoundSearch(Search):
    def overlook(self, powers: Iterable[str], tear_downs: bool) -> None: ...
