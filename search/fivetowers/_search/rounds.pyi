from collections.abc import Iterable

from typing_extensions import disjoint_base

from .mcts import Search

@disjoint_base
class RoundSearch(Search):
    def overlook(self, powers: Iterable[str], tear_downs: bool) -> None: ...
