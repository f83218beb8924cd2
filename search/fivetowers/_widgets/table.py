"""The table in a notebook."""

from collections.abc import Iterable

from .._play.common.seats import Seating
from .._play.table.table import Table
from .._rules.game import Game
from .._rules.state import State
from .._storage.files import FilePath
from .screen import Screen


class TableWidget(Screen):
    """A game of 5 Towers in a notebook. `fivetowers.play` makes one."""

    _presenter: Table

    @property
    def game(self) -> Game:
        """A copy of the game as it stands."""
        with self._lock:
            return self._presenter.game


def play(
    seats: Seating | None = None,
    *,
    powers: Iterable[str] | None = None,
    house: Iterable[str] | None = None,
    seed: int | None = None,
    start: Game | State | FilePath | None = None,
    coach: bool = False,
    autosave: FilePath | None = "saved-games",
) -> TableWidget:
    """Open a table. As the last line of a notebook's cell, it shows itself.

    Args:
        seats: 2 to 5 players, each "human", a bot's spec or an object with `choose(state)`: in
            a list, or in a dict by name. A number seats you and `casual` bots. The default is
            2, or as many as `start` has.
        powers: Any of "tree", "scrap", "sand" and "pairs". The default is all four.
        house: Any of "starter_rotates" and "full_last_display". The default is neither.
        seed: Fixes the deck, and the randomness of each bot whose spec has no seed.
        start: A `Game`, a `State` or a saved game's path, to play on from. It is not changed.
        coach: Whether to begin with the win-chance bar and the warnings switched on.
        autosave: The folder where the game is saved after every move, or None not to save.
    """
    table = Table(
        seats, powers=powers, house=house, seed=seed, start=start, coach=coach, autosave=autosave
    )
    return TableWidget(table)
