"""The tree explorer: a column of children for each node along a path."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._analysis.pictures import tree_picture
from ..._analysis.search_tree import Explorable, SearchTree, SharedTree, Simulation, TreeNode
from ..._bots.base import Bot
from ..._drawing.svg import clipped
from ..._names import counted, numbered_seats
from ..._rules.state import State
from ..._search.running import SLICE_SECONDS
from ..board.log import Words, action_words
from ..common.controls import Control
from ..common.jobs import Steps
from ..common.presenter import Event, Presenter, View, finite

ROWS = 7  # of a column: the most visited
COLUMNS_AHEAD = 5  # beyond the chosen path, along the most visited children
SIMULATE = Control("One simulation", {"do": "simulate"}, key="O", look="primary")
_RULES = {
    "upper bound": "has the highest value + explore",
    "untried": "is untried, so it counts with its parent's value, and has the highest sum",
    "halving": "has the fewest visits of the moves that sequential halving has kept",
    "forced": "is the only legal action",
    "widening": "is the next in turn of the deals kept, as no new one is due",
    "chance": "was drawn at random",
    "leader": "looks best, and no challenger has fewer samples",
    "challenger": "is the most hopeful challenger of the best move, and has fewer samples",
    "asked for": "is the move that you asked about, and has fewer samples than the best",
    "likely reply": "has the fewest visits for how likely this rival is to bid it",
}
_PROVEN = (
    "The solver has settled this position. The values shown are its exact ones, and the search's "
    "estimates are left out. Visits and priors are still the search's."
)
_NOUNS = {"chance": "outcome of chance", "step": "step of a build"}
_LOOKS = {"chance": "deal", "move": "bid", "step": "build"}

Column = tuple[list[TreeNode], int]  # and the row that the next column belongs to


@dataclass
class NodeView:
    key: int
    move: str
    words: Words
    visits: int
    share: float  # of the visits of its column's first node
    prior: float | None
    value: float | None
    exploration: float | None
    chosen: bool
    message: Event
    step: str | None = None  # "selected" or "expanded", by the simulation that was watched
    before: "NodeView | None" = None  # that simulation was backed up


@dataclass
class ColumnView:
    title: str
    kind: str
    more: int  # children that are not shown
    nodes: list[NodeView]


@dataclass
class TreePanel:
    size: str
    columns: list[ColumnView]
    steps: dict[str, str] | None  # what each did in the simulation that was watched
    controls: list[Control]
    running: bool
    note: str | None


@dataclass(kw_only=True)
class ExplorerView(View):
    kind: str = "explorer"
    tree: TreePanel


class TreeBrowser:
    """A place in a tree, and the last simulation that was watched."""

    def __init__(self, tree: Explorable, names: Sequence[str]) -> None:
        self.tree, self._names = tree, names
        self._path: tuple[int, ...] = ()
        self.simulation: Simulation | None = None

    def act(self, event: Event) -> None:
        match event:
            case {"do": "open", "path": list(path)}:
                self.tree.count_children(path)
                self._path, self.simulation = tuple(path), None
            case {"do": "simulate"}:
                self.simulation = self.tree.step()
                self._path = self.simulation.after[-1].path if self.simulation.after else ()
            case _:
                raise ValueError("that cannot be done now")

    def panel(self, controls: Sequence[Control], running: bool = False) -> TreePanel:
        columns = [self._column_view(*column) for column in self._columns()]
        steps = self._steps(self.simulation) if self.simulation else None
        note = _PROVEN if self._is_proven else None
        return TreePanel(self._size(), columns, steps, [SIMULATE, *controls], running, note)

    def picture(self) -> str:
        return tree_picture(self._size(), self._columns()[:5]).svg("A search tree")

    @property
    def _is_proven(self) -> bool:
        return isinstance(self.tree, SharedTree) and self.tree.is_proven

    def _size(self) -> str:
        return f"{counted(self.tree.simulations, 'simulation')}, {counted(self.tree.nodes, 'node')}"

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

    def _column_view(self, nodes: list[TreeNode], chosen: int) -> ColumnView:
        first = nodes[0]
        views = [_node_view(node, first, row == chosen) for row, node in enumerate(nodes)]
        traced = {node.path: node for node in self.simulation.before} if self.simulation else {}
        for node, view in zip(nodes, views, strict=True):
            if self.simulation and node.path in traced:
                view.step = "selected" if len(node.path) <= self.simulation.selected else "expanded"
                view.before = _node_view(traced[node.path], first, view.chosen)
        is_chance = first.kind in ("deal", "chance")
        verb = "build" if first.kind == "step" else first.kind
        title = "Chance" if is_chance else f"{self._names[first.seat]} to {verb}"
        more = self.tree.count_children(first.path[:-1]) - len(nodes)
        return ColumnView(title, _LOOKS.get(first.kind, first.kind), more, views)

    def _steps(self, simulation: Simulation) -> dict[str, str]:
        selected, path = simulation.selected, simulation.after
        wins = zip(self._names, simulation.wins, strict=False)
        texts = {
            "Select": "The root has a move that is still untried, so it stays there.",
            "Expand": "It adds no node here.",
            "Evaluate": f"Chances to win: {', '.join(f'{name} {win:z.0%}' for name, win in wins)}.",
            "Back up": "Each node on the path gains a visit.",
        }
        if selected:
            texts["Select"] = f"It goes {counted(selected, 'step')} down. {_reasons(simulation)}"
        if simulation.added:
            added = counted(simulation.added, "node")
            texts["Expand"] = (
                f"It adds {added}, and ends on a new {_NOUNS.get(path[-1].kind, path[-1].kind)}."
            )
        if self._is_proven:
            texts["Back up"] += " The values are exact, so they stay as they are."
        elif path:
            old, new = simulation.before[0].value, path[0].value
            was = f"from {old:.2%} " if old >= 0 else ""
            texts["Back up"] += f" The value of the first goes {was}to {new:.2%}."
        return texts


def _reasons(simulation: Simulation) -> str:
    """A sentence for each rule that was used, about the first move that it chose."""
    first_uses: dict[str, str] = {}
    for node, rule in zip(simulation.before, simulation.rules, strict=False):
        first_uses.setdefault(rule, f"“{clipped(node.action, 28)}” {_RULES[rule]}.")
    rest = " The other steps follow the same rules." * (len(first_uses) < len(simulation.rules))
    return " ".join(first_uses.values()) + rest


def _node_view(node: TreeNode, first: TreeNode, chosen: bool) -> NodeView:
    move = node.path[-1], str(node.action), action_words(node.action)
    visits = int(node.visits), float(node.visits / max(first.visits, 1))
    figures = finite(node.prior), finite(node.value), finite(node.exploration)
    return NodeView(*move, *visits, *figures, chosen, {"do": "open", "path": list(node.path)})


class Explorer(Presenter[ExplorerView]):
    """It takes the arguments of `fivetowers.explore`."""

    def __init__(self, tree: State | Explorable, spec: str | Bot | None = None) -> None:
        super().__init__()
        if not isinstance(tree, Explorable):
            tree = SearchTree(tree, "mcts" if spec is None else spec)
        elif spec is not None:
            raise ValueError("a tree has its own bot: leave `spec` out, or pass a State")
        self.tree, self._browser = tree, TreeBrowser(tree, numbered_seats(5))

    def __repr__(self) -> str:
        return f"<Explorer of {self.tree!r}>"

    def act(self, event: Event) -> None:
        match event:
            case {"do": "run", "simulations": int(count)}:
                self.jobs.cancel("search")
                self._browser.simulation, goal = None, self.tree.simulations + count
                self.tree.run(count, SLICE_SECONDS)
                if self.tree.simulations < goal:
                    self.jobs.add("search", self._run(goal))
            case {"do": "stop"}:
                self.jobs.cancel("search")
            case _:
                self._browser.act(event)

    def compose(self) -> ExplorerView:
        runs = [Control(f"Run {n:,}", {"do": "run", "simulations": n}) for n in (10, 100, 10_000)]
        running = self.jobs.are_pending("search")
        stop = Control("Stop", {"do": "stop"})
        return ExplorerView(tree=self._browser.panel(runs + [stop] * running, running))

    def _run(self, goal: int) -> Steps[None]:
        while self.tree.simulations < goal:
            self.tree.run(goal - self.tree.simulations, SLICE_SECONDS)
            yield None

    def picture(self) -> str:
        return self._browser.picture()
