"""The tree explorer: a column of children for each node along a path."""

import math
from collections.abc import Sequence

from .._analysis.pictures import tree_picture
from .._analysis.search_tree import Explorable, SearchTree, Simulation, TreeNode
from .._bots.base import Bot
from .._names import counted, numbered_seats
from .._rules.state import State
from .board_view import View
from .controls import control
from .log import action_words
from .screen import Screen

ROWS = 7  # of a column: the most visited
COLUMNS_AHEAD = 5  # beyond the chosen path, along the most visited children
LONGEST_RUN_SECONDS = 1.0
SIMULATE = control("One simulation", True, {"do": "simulate"}, key="O", look="primary")

Column = tuple[list[TreeNode], int | None]  # and the row that the next column belongs to


def explore(tree: State | Explorable, spec: str | Bot | None = None) -> "Explorer":
    """Open a `SearchTree`, or a new tree of the bot `spec` at a position. The default is mcts."""
    if isinstance(tree, Explorable):
        if spec is not None:
            raise ValueError("a tree has its own bot: leave `spec` out, or pass a State")
        return Explorer(tree)
    return Explorer(SearchTree(tree, "mcts" if spec is None else spec))


class TreeBrowser:
    """A place in a tree, and the last simulation that was watched."""

    def __init__(self, tree: Explorable, names: Sequence[str]) -> None:
        self.tree, self._names = tree, names
        self._path: tuple[int, ...] = ()
        self.simulation: Simulation | None = None

    def handle(self, message: View) -> None:
        match message:
            case {"do": "open", "path": list(path)}:
                self.tree.count_children(path)
                self._path, self.simulation = tuple(path), None
            case {"do": "simulate"}:
                self.simulation = self.tree.step()
                self._path = self.simulation.after[-1].path if self.simulation.after else ()
            case _:
                raise ValueError("that cannot be done now")

    def view(self) -> View:
        traced = {node.path: node for node in self.simulation.before} if self.simulation else {}
        return {
            "size": self._size(),
            "columns": [
                {
                    "title": self._title(nodes[0]),
                    "kind": nodes[0].kind,
                    "more": self.tree.count_children(nodes[0].path[:-1]) - len(nodes),
                    "nodes": [
                        self._node_view(node, traced.get(node.path))
                        | {"chosen": row == chosen, "share": node.visits / max(nodes[0].visits, 1)}
                        for row, node in enumerate(nodes)
                    ],
                }
                for nodes, chosen in self._columns()
            ],
            "steps": self.simulation and self._steps(self.simulation),
        }

    def picture(self) -> str:
        return tree_picture(self._size(), self._columns()[:5]).svg("A search tree")

    def _size(self) -> str:
        return f"{self.tree.simulations:,} simulations, {self.tree.nodes:,} nodes"

    def _columns(self) -> list[Column]:
        watched = self.simulation.after if self.simulation else ()
        columns: list[Column] = []
        path: tuple[int, ...] = ()
        depths = len(watched) if watched else len(self._path) + COLUMNS_AHEAD
        while len(columns) < depths and (nodes := self.tree.children(path, ROWS)):
            depth, paths = len(path), [node.path for node in nodes]
            if depth < len(watched) and watched[depth].path not in paths:
                nodes[-1], paths[-1] = watched[depth], watched[depth].path
            wanted = self._path[: depth + 1]
            columns.append((nodes, paths.index(wanted) if wanted in paths else 0))
            path = wanted if wanted in paths else paths[0]
        return columns

    def _title(self, node: TreeNode) -> str:
        return "Chance" if node.kind == "deal" else f"{self._names[node.seat]} to {node.kind}"

    def _node_view(self, node: TreeNode, before: TreeNode | None) -> View:
        step = None
        if before is not None and self.simulation is not None:
            step = "selected" if len(node.path) <= self.simulation.selected else "expanded"
        return {
            "key": node.path[-1],
            "move": str(node.action),
            "words": action_words(node.action),
            "visits": node.visits,
            "prior": _known(node.prior),
            "value": _known(node.value),
            "exploration": _known(node.exploration),
            "step": step,
            "before": before and {"visits": before.visits, "value": _known(before.value)},
            "message": {"do": "open", "path": list(node.path)},
        }

    def _steps(self, simulation: Simulation) -> list[View]:
        selected, path = simulation.selected, simulation.after
        wins = zip(self._names, simulation.wins, strict=False)
        texts = {
            "Select": "The root has a move that is still untried, so it stays there.",
            "Expand": "It adds no node here.",
            "Evaluate": f"Chances to win: {', '.join(f'{name} {win:.0%}' for name, win in wins)}.",
            "Back up": "Each node on the path gains a visit.",
        }
        if selected:
            texts["Select"] = f"Value and exploration lead {counted(selected, 'step')} down."
        if simulation.added:
            added = counted(simulation.added, "node")
            texts["Expand"] = f"It adds {added}, and ends on a new {path[-1].kind}."
        if path:
            old, new = simulation.before[0].value, path[0].value
            was = f"from {old:.2%} " if old >= 0 else ""
            texts["Back up"] += f" The value of the first goes {was}to {new:.2%}."
        return [{"name": name, "text": text} for name, text in texts.items()]


def _known(figure: float) -> float | None:
    """JSON has no NaN or infinity."""
    return figure if math.isfinite(figure) else None


class Explorer(Screen):
    """A search tree in a notebook. `fivetowers.explore` makes one."""

    def __init__(self, tree: Explorable) -> None:
        self._browser = TreeBrowser(tree, numbered_seats(5))
        super().__init__()

    @property
    def tree(self) -> Explorable:
        """The tree itself, which the buttons grow."""
        return self._browser.tree

    def __repr__(self) -> str:
        return f"<Explorer of {self.tree!r}>"

    def _handle(self, message: View) -> None:
        match message:
            case {"do": "run", "simulations": int(count)}:
                self.tree.run(count, LONGEST_RUN_SECONDS)
                self._browser.simulation = None
            case _:
                self._browser.handle(message)

    def _compose(self) -> View:
        runs = [
            control(f"Run {count:,}", True, {"do": "run", "simulations": count})
            for count in (10, 100, 10_000)
        ]
        return {"kind": "explorer", "tree": self._browser.view() | {"controls": [SIMULATE, *runs]}}

    def _picture(self) -> str:
        return self._browser.picture()
