"""A game in progress: its deck, its history and its file."""

import functools
import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias, get_args

from .._checks import whole_number
from .._names import DEFAULT_POWERS, counted, standard_keys, unknown
from .._storage.files import FilePath, read_json, write_json
from .actions import Action, Deal, read_action
from .deck import checked_seed, fresh_seed, shuffled
from .errors import IllegalAction, InvalidPosition
from .state import State

DealMode: TypeAlias = Literal["auto", "manual"]

FORMAT = "fivetowers-game"
VERSION = 1
_REQUIRED_KEYS = ("format", "version", "seed", "deals", "start", "history")
_KEYS = (*_REQUIRED_KEYS, "table")  # of which a game reads only "earlier"
_deal_of = functools.lru_cache(maxsize=1024)(Deal)  # checking its cards is a tenth of a quick game


class Game:
    """A game from its start to the present position.

    Args:
        players: 2 to 5. The default is 2.
        seed: Fixes the order of the deck. One is drawn, and kept in `seed`, if none is given.
        powers: Any of "tree", "scrap", "sand" and "pairs". The default is all four.
        start: The position to begin from, which brings its own players and powers.
        deals: With "auto" the game deals by itself. With "manual" it waits for each `Deal`.
        house: Any of "starter_rotates" and "full_last_display". The default is neither.
    """

    def __init__(
        self,
        players: int | None = None,
        seed: int | None = None,
        powers: Iterable[str] | None = None,
        start: State | None = None,
        deals: DealMode = "auto",
        house: Iterable[str] | None = None,
    ) -> None:
        self._begin(_starting_state(players, powers, house, start), seed, deals)
        self._deal_if_due()

    def _begin(self, start: State, seed: int | None, deals: DealMode) -> None:
        if deals not in get_args(DealMode):
            raise ValueError(unknown("way of dealing", deals, get_args(DealMode)))
        self._seed = fresh_seed() if seed is None else checked_seed(seed)
        self._deals = deals
        self._start = start
        self._earlier: tuple[Game, ...] = ()
        self._played: list[tuple[Action, State]] = []  # each action, and the state after it
        self._deck: list[str] = []  # the draw pile in order; empty until a deal needs it

    @property
    def state(self) -> State:
        """The present position."""
        return self._played[-1][1] if self._played else self._start

    @property
    def start(self) -> State:
        """The position before the first action of `history`."""
        return self._start

    @property
    def seed(self) -> int:
        """The number that fixes the order of the deck."""
        return self._seed

    @property
    def history(self) -> tuple[Action, ...]:
        """Every deal, bid and build so far."""
        return tuple(action for action, _ in self._played)

    @property
    def earlier(self) -> tuple["Game", ...]:
        """If a companion has edited the position: the game as it stood before each edit."""
        return self._earlier

    def play(self, action: Action) -> None:
        """Make a move. An illegal one raises `IllegalAction` and changes nothing."""
        before = len(self._played)
        try:
            self._record(action)
            self._deal_if_due()
        except KeyboardInterrupt:  # between the move and its deal, the game would be stuck
            self._deck = []
            del self._played[before:]
            raise

    def undo(self) -> Action:
        """Take back the last bid or build, and return it. The same cards will be dealt again.

        With manual deals, a deal is taken back like any other action.
        """
        for index, (action, _) in reversed(list(enumerate(self._played))):
            if self._deals == "manual" or not isinstance(action, Deal):
                self._deck = []
                del self._played[index:]
                return action
        raise IllegalAction("there is no move to take back")

    def to_dict(self) -> dict[str, Any]:
        """The game as `save` writes it, ready for `json.dumps`."""
        earlier = list(map(Game._since_last_edit, self._earlier))
        return self._since_last_edit() | ({"table": {"earlier": earlier}} if earlier else {})

    def _since_last_edit(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "seed": self._seed,
            "deals": self._deals,
            "start": self._start.to_dict(),
            "history": [str(action) for action in self.history],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Replay what `to_dict` gave. A ValueError names the place and cause of any fault."""
        saved = _checked_layout(saved)
        parts = saved.get("table", {}).get("earlier")
        if not isinstance(parts, list | None):
            raise ValueError(f"table.earlier is a list of games, not {reprlib.repr(parts)}")
        earlier: tuple[Game, ...] = ()
        for index, part in enumerate(parts or ()):
            try:
                earlier += (cls._replayed(_checked_layout(part), earlier),)
            except ValueError as error:
                raise type(error)(f"table.earlier[{index}]: {error}") from None
        return cls._replayed(saved, earlier)

    @classmethod
    def _replayed(cls, saved: Mapping[str, Any], earlier: tuple["Game", ...]) -> Self:
        try:
            start = State.from_dict(saved["start"])
        except InvalidPosition as error:
            raise InvalidPosition(f"start: {error}") from None
        # The recorded deals count, not the seed's, so the constructor must not deal.
        game: Self = cls.__new__(cls)
        game._begin(start, checked_seed(saved["seed"]), saved["deals"])
        game._earlier = earlier
        for index, text in enumerate(saved["history"]):
            try:
                game._record(read_action(text))
            except IllegalAction as error:
                raise IllegalAction(f"history[{index}] ({reprlib.repr(text)}): {error}") from None
        game._deal_if_due()
        return game

    def save(self, path: FilePath) -> None:
        """Write the game as JSON. If that fails, an older file at `path` stays whole."""
        write_json(path, self.to_dict())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a saved game. It goes on with the cards that it would have dealt unsaved."""
        saved = read_json(path)
        try:
            return cls.from_dict(saved)
        except ValueError as error:
            raise type(error)(f"{os.fspath(path)}: {error}") from None

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[dict[str, Any]]]:
        return type(self).from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        state = self.state
        status = {"deal": "a deal is due", "over": "over"}.get(
            state.phase, f"seat {state.to_move} to {state.phase}"
        )
        return (
            f"<Game of {state.players} players, seed {self._seed}, "
            f"after {counted(len(self._played), 'action')}: {status}, scores {state.scores()}>"
        )

    def _repr_svg_(self) -> str:
        return self.state._repr_svg_()

    def _record(self, action: Action) -> None:
        self._played.append((action, self.state.apply(action)))

    def _deal_if_due(self) -> None:
        if (state := self.state).phase == "deal" and self._deals == "auto":
            # Emptied first, so that an interrupt here cannot leave dealt cards in it.
            deck, self._deck = self._deck or self._ordered_draw_pile(), []
            size = state.deal_size
            if len(deck) < size:  # the house rule fills up the last display
                deck += shuffled(state.discard, self._seed, cycle=3)[: size - len(deck)]
            self._record(_deal_of(tuple(deck[:size])))
            self._deck = deck[size:]

    def _ordered_draw_pile(self) -> list[str]:
        state = self.state
        if not state.draw_pile:
            return shuffled(state.discard, self._seed, cycle=2)
        # Of two equal cards, only the whole cycle's order tells which is still to come.
        dealt = [
            card
            for action, after in self._played
            if isinstance(action, Deal) and after.cycle == state.cycle
            for card in action.cards
        ]
        deck = shuffled([*dealt, *state.draw_pile], self._seed, state.cycle)
        for card in dealt:
            deck.remove(card)
        return deck


# Pickles name a class by its module: the public one lets this file move.
Game.__module__ = "fivetowers"


def _starting_state(
    players: int | None, powers: Iterable[str] | None, house: Iterable[str] | None, start: object
) -> State:
    if start is None:
        return State(
            2 if players is None else players,
            DEFAULT_POWERS if powers is None else powers,
            () if house is None else house,
        )
    if not isinstance(start, State):
        raise ValueError(
            f"start is a State, not {reprlib.repr(start)}: State.from_dict reads a position"
        )
    if players is not None and players != start.players:
        raise ValueError(f"the start has {start.players} players, not {reprlib.repr(players)}")
    if powers is not None and State(start.players, powers).powers != start.powers:
        raise ValueError(f"the start has its own powers, {list(start.powers)}: leave `powers` out")
    if house is not None and State(house=house).house != start.house:
        raise ValueError(f"the start has its own house rules, {list(start.house)}: leave them out")
    return start


def _checked_layout(saved: object) -> dict[str, Any]:
    if not isinstance(saved, Mapping):
        raise ValueError(f"a saved game is an object with keys, not {reprlib.repr(saved)}")
    saved = standard_keys(saved)
    if saved.get("format") != FORMAT:
        is_position = "players" in saved and "format" not in saved
        hint = "; it looks like a position, which State.from_dict reads" if is_position else ""
        raise ValueError(f"this is not a saved game: its 'format' is not {FORMAT!r}{hint}")
    # The version comes before the keys, since a newer one may have others.
    version = whole_number("'version'", saved.get("version", VERSION), 1, math.inf)
    if version > VERSION:
        raise ValueError(
            f"the game was saved in version {version} of the format, and this fivetowers reads "
            f"up to version {VERSION}: upgrade fivetowers"
        )
    for key in saved:
        if key not in _KEYS:
            raise ValueError(unknown("key", key, _KEYS))
    for key in _REQUIRED_KEYS:
        if key not in saved:
            raise ValueError(f"the key {key!r} is missing")
    if not isinstance(saved["history"], list | tuple):
        raise ValueError(f"'history' is a list of actions, not {reprlib.repr(saved['history'])}")
    if not isinstance(saved.get("table", {}), Mapping):
        raise ValueError(f"'table' is an object with keys, not {reprlib.repr(saved['table'])}")
    return saved
