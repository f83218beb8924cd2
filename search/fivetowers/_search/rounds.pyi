from collections.abc import Iterable

from .mcts import Search

class RoundSearch(Search):
    def overlook(self, powers: Iterable[str], tear_downs: bool) -> None: ...
