"""A reader's own MCTS, as a tree that `fivetowers.explore` can show."""

import math
import time
from collections.abc import Sequence
from typing import Any

from .._analysis.search_tree import Simulation, TreeNode
from .._rules.state import State


class Watcher:
    """Wraps a search like lesson 5's.

    It has a `root`, the four steps and `bonus(parent, child)`. Its nodes have a `state`, `children`
    by action, `visits`, and `wins` by seat.
    """

    def __init__(self, search: Any) -> None:
        self._search = search

    @property
    def simulations(self) -> int:
        return int(self._search.root.visits)

    @property
    def nodes(self) -> int:
        count, unseen = 0, [self._search.root]
        while unseen:
            children = unseen.pop().children.values()
            count += len(children)
            unseen += children
        return count

    def count_children(self, path: Sequence[int] = ()) -> int:
        return len(self._node_at(path).children)

    def children(self, path: Sequence[int] = (), most: int = 100) -> list[TreeNode]:
        parent = self._node_at(path)
        rows = [self._describe(parent, (*path, number)) for number in range(len(parent.children))]
        return sorted(rows, key=lambda row: -row.visits)[:most]

    def run(self, simulations: int, seconds: float | None = None) -> None:
        deadline = time.perf_counter() + (math.inf if seconds is None else seconds)
        for _ in range(simulations):
            self._search.simulate()
            if time.perf_counter() > deadline:
                return

    def step(self) -> Simulation:
        search, nodes = self._search, self.nodes
        path = search.select()
        selected = len(path) - 1
        search.expand(path)
        before = self._describe_path(path)
        wins = search.evaluate(path[-1].state)
        search.back_up(path, wins)
        after = self._describe_path(path)
        rules = tuple(
            "upper bound" if n.state.to_move is not None else "chance" for n in path[:selected]
        )
        figures = tuple(map(float, wins))
        return Simulation(before, selected, self.nodes - nodes, figures, after, rules)

    def __repr__(self) -> str:
        return f"<Watcher of {type(self._search).__name__}: {self.simulations:,} simulations>"

    def _node_at(self, path: Sequence[int]) -> Any:
        node = self._search.root
        for number in path:
            node = list(node.children.values())[number]
        return node

    def _describe_path(self, nodes: Sequence[Any]) -> tuple[TreeNode, ...]:
        rows: list[TreeNode] = []
        for depth, parent in enumerate(nodes[:-1]):
            number = list(parent.children.values()).index(nodes[depth + 1])
            rows.append(self._describe(parent, (*(rows[-1].path if rows else ()), number)))
        return tuple(rows)

    def _describe(self, parent: Any, path: tuple[int, ...]) -> TreeNode:
        action, child = list(parent.children.items())[path[-1]]
        is_chance = parent.state.to_move is None
        seat = (self._search.root.state.to_move or 0) if is_chance else parent.state.to_move
        value = bonus = math.nan
        if child.visits:
            value = float(child.wins[seat] / child.visits)
            bonus = math.nan if is_chance else float(self._search.bonus(parent, child))
        kind = "chance" if is_chance else "move"
        if isinstance(parent.state, State):
            kind = parent.state.phase
        return TreeNode(path, action, kind, seat, child.visits, math.nan, value, bonus)
