from typing import Self, final

from .._planning.planner import Planner
from .tree import Tree

@final
class RoundTree:
    def __new__(cls, tree: Tree, planner: Planner) -> Self: ...
