"""The tree explorer in a notebook."""

from .._analysis.search_tree import Explorable
from .._bots.base import Bot
from .._play.study.explorer import Explorer
from .._rules.state import State
from .screen import Screen


class ExplorerWidget(Screen):
    """A search tree in a notebook. `fivetowers.explore` makes one."""

    _presenter: Explorer

    @property
    def tree(self) -> Explorable:
        """The tree itself, which the buttons grow."""
        return self._presenter.tree


def explore(tree: State | Explorable, spec: str | Bot | None = None) -> ExplorerWidget:
    """Open a `SearchTree`, or a new tree of the bot `spec` at a position. The default is mcts."""
    return ExplorerWidget(Explorer(tree, spec))
