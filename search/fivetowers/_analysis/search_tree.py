"""A search's tree, to be read node by node and grown a simulation at a time."""

import math
import threading
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from .._bots.base import Bot
from .._bots.driver import Driver
from .._bots.registry import watch
from .._rules.state import State
from .._search.inspector import children_at, simulate_once
from .._search.results import Analysis
from .._search.running import run_searches
from .._settings import SECONDS, SIMULATIONS

if TYPE_CHECKING:
    import pandas as pd

    from .._search.inspector import Row


class TreeNode(NamedTuple):
    """Figures are chances to win, and NaN where the search has none."""

    path: tuple[int, ...]  # from the root: each node's number among its siblings
    action: Any  # that leads here
    kind: str  # "bid", "build", "step" or "deal"; in another game, "move" or "chance"
    seat: int  # whose figures these are: who chooses the move or, for a deal, the root's player
    visits: int
    prior: float  # the evaluator's first opinion; for `puct`, the policy's chance of the move
    value: float
    exploration: float  # what selection adds to the value


@dataclass(frozen=True)
class Simulation:
    """What the four steps did."""

    before: tuple[TreeNode, ...]  # the nodes that it went through, from the root's child down
    selected: int  # how many of them selection chose; expansion added the rest
    added: int  # nodes, on this path or beside it
    wins: tuple[float, ...]  # the evaluation, for each seat
    after: tuple[TreeNode, ...]  # the same nodes, once that is backed up
    rules: tuple[str, ...] = ()  # by which selection chose each of its nodes


@runtime_checkable
class Explorable(Protocol):
    """What the explorer needs of a tree."""

    @property
    def simulations(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    def count_children(self, path: Sequence[int] = ()) -> int: ...
    def children(self, path: Sequence[int] = (), most: int = 100) -> list[TreeNode]: ...
    def step(self) -> Simulation: ...
    def run(self, simulations: int, seconds: float | None = None) -> None: ...


class SearchTree:
    """The tree of `uct`, `mcts` or `puct` at one position. It starts with no simulations."""

    def __init__(self, state: State, spec: str | Bot = "mcts") -> None:
        self._adopt(watch(state, spec), threading.RLock())

    def _adopt(self, driver: Driver, lock: AbstractContextManager[object]) -> None:
        if not driver.grows_tree:
            raise ValueError(f"{driver.label} grows no tree: use mcts, uct or puct")
        self._driver, self._search, self._lock = driver, driver.searches[0], lock

    @property
    def state(self) -> State:
        """The position at the root."""
        return self._driver.state

    @property
    def simulations(self) -> int:
        return self._search.simulations

    @property
    def nodes(self) -> int:
        return self._search.tree.nodes

    def run(self, simulations: int, seconds: float | None = None) -> None:
        """Add so many simulations, or as many of them as fit in `seconds`."""
        simulations = SIMULATIONS("simulations", simulations)
        seconds = math.inf if seconds is None else SECONDS("seconds", seconds)
        deadline = time.perf_counter() + seconds
        with self._lock:
            run_searches([self._search], self.simulations + simulations, deadline)

    def step(self) -> Simulation:
        """Run one simulation, and tell what it did."""
        with self._lock:
            path, rules, added, wins, before, after = simulate_once(self._search)
        before_nodes, after_nodes = (
            tuple(_node(path[:depth], row) for depth, row in enumerate(rows))
            for rows in (before, after)
        )
        return Simulation(before_nodes, len(rules), added, tuple(wins), after_nodes, tuple(rules))

    def count_children(self, path: Sequence[int] = ()) -> int:
        with self._lock:
            return children_at(self._search, tuple(path), 0)[1]

    def children(self, path: Sequence[int] = (), most: int = 100) -> list[TreeNode]:
        """The most visited children of the root, or of the node with this `path`."""
        path = tuple(path)
        with self._lock:
            return [_node(path, row) for row in children_at(self._search, path, most)[2]]

    def state_at(self, path: Sequence[int]) -> State:
        with self._lock:
            return children_at(self._search, tuple(path), 0)[0]

    def analysis(self) -> Analysis:
        """The root's moves, as they stand."""
        with self._lock:
            return self._driver.analysis()

    def to_frame(self, path: Sequence[int] = (), most: int = 100) -> "pd.DataFrame":
        """`children` as a table."""
        import pandas as pd  # slow to import

        rows = [node._replace(action=str(node.action)) for node in self.children(path, most)]
        return pd.DataFrame(rows, columns=TreeNode._fields)

    def __repr__(self) -> str:
        return (
            f"<SearchTree of {self._driver.label}: {self.simulations:,} simulations, "
            f"{self.nodes:,} nodes>"
        )


class SharedTree(SearchTree):
    """The tree of a search that others run too, while they hold `lock`.

    Once the solver has answered, its figures take the place of the search's. A node that it has
    given no figure has none, since an estimate there could contradict the proof.
    """

    def __init__(self, driver: Driver, lock: AbstractContextManager[object]) -> None:
        self._adopt(driver, lock)

    @property
    def is_proven(self) -> bool:
        return self._driver.proof is not None

    def children(self, path: Sequence[int] = (), most: int = 100) -> list[TreeNode]:
        return self._overruled(super().children(path, most))

    def step(self) -> Simulation:
        simulation = super().step()
        before, after = self._overruled(simulation.before), self._overruled(simulation.after)
        return replace(simulation, before=tuple(before), after=tuple(after))

    def _overruled(self, nodes: Sequence[TreeNode]) -> list[TreeNode]:
        if (proof := self._driver.proof) is None:
            return list(nodes)
        exact = {
            state: move.wins
            for move in proof.moves
            for state in accumulate(move.line, State.apply, initial=self.state)
        }
        wins = (exact.get(self.state_at(node.path)) for node in nodes)
        return [
            node._replace(value=win[node.seat] if win else math.nan, exploration=math.nan)
            for node, win in zip(nodes, wins, strict=True)
        ]


def _node(parent: Sequence[int], row: "Row") -> TreeNode:
    number, action, seat, visits, prior, value, exploration = row
    kind = type(action).__name__.lower()
    return TreeNode((*parent, number), action, kind, seat, visits, prior, value, exploration)
