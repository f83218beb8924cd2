"""A referee does batches of work. It holds the deck and the clock, and keeps the bots loaded."""

import contextlib
import functools
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import psutil

from ..._classwork.copies import Copies
from ..entrants.entrant import Entrant
from ..entrants.pickling import Sealed
from ..entrants.programs import Fault
from ..processes.launcher import Launcher
from ..results.records import Remarks
from .clock import Clock, Limit, is_costly
from .players import Apart, Near, Player

SECONDS_A_BATCH = 0.2  # so that handing batches out costs little, and so does Ctrl-C
MOST_PROCESSES = 100  # each holds a file open, and macOS allows 256
LEAST_FREE_MEMORY = 0.15  # as a share of all
GAMES = f"{__package__}.games"  # imports all that a referee or a bot's process needs


class Work(Protocol):
    """Games that are known by their numbers: those of a match, or of the suite."""

    @property
    def entrants(self) -> Sequence[Entrant]: ...
    @property
    def move_limits(self) -> Sequence[float]: ...
    @property
    def start_limit(self) -> float: ...

    def do(self, number: int, referee: "Referee") -> Any:
        """The game's record, which is a named tuple with its number as `game`."""


class Setup(NamedTuple):
    out: Path | None  # where the results are kept. It holds the seed, so no hand-in gets a copy.


class Order(NamedTuple):
    work: Work | Sealed
    numbers: list[int]
    still_needed: frozenset[str]  # the keys of the entrants that are worth keeping loaded
    all_apart: bool  # a worker has died of this work, and only this shows which bot is to blame


@dataclass
class Outcome:
    records: list[Any] = field(default_factory=list)  # the rest of a slow batch is left undone
    remarks: list[tuple[str, Remarks]] = field(default_factory=list)  # with each entrant's key
    loaded: set[str] = field(default_factory=set)
    errors: dict[str, str] = field(default_factory=dict)  # of those that could not be loaded


class Referee:
    """Built-in bots play in its own process. So do objects, if that is the caller's."""

    def __init__(self, setup: Setup, is_callers: bool = False) -> None:
        self.clock, self._setup, self._is_callers = Clock(), setup, is_callers
        self._closing = contextlib.ExitStack()
        self._players: dict[str, Player] = {}  # by key, the latest to play last
        self._has_loaded: set[str] = set()
        self._errors: dict[str, str] = {}
        self._opened = functools.lru_cache(maxsize=4)(Sealed.opened)

    def do(self, order: Order) -> Outcome:
        work: Work = self._opened(order.work) if isinstance(order.work, Sealed) else order.work
        self._work, self._all_apart, self._outcome = work, order.all_apart, Outcome()
        keys = [entrant.key for entrant in work.entrants]
        for key in self._players.keys() - order.still_needed:
            self._players.pop(key).close()
        for index in range(len(keys)):
            with contextlib.suppress(Fault):  # each game will meet it again
                self.player(index)
        started = time.monotonic()
        for number in order.numbers:
            self._outcome.records.append(record := work.do(number, self))
            self._collect_remarks()
            is_slow = time.monotonic() - started > SECONDS_A_BATCH
            if is_slow or is_costly(getattr(record, "failure", None)):
                break
        self._outcome.loaded = self._has_loaded.intersection(keys)
        self._outcome.errors = {key: self._errors[key] for key in keys if key in self._errors}
        return self._outcome

    def player(self, index: int) -> Player:
        """That entrant of the present work, loaded. Raises a `Fault` if it cannot be."""
        key = self._work.entrants[index].key
        if key in self._errors:
            raise Fault(self._errors[key])
        player = self._players.pop(key, None)
        if player and (player.has_ended or (self._all_apart and isinstance(player, Near))):
            player.close()
            player = None
        self._players[key] = player = player or self._load(index)
        return player

    def close(self) -> None:
        self.clock.close()
        with self._closing:
            while self._players:
                self._players.popitem()[1].close()

    def _load(self, index: int) -> Player:
        entrant, is_observed = self._work.entrants[index], self._setup.out is not None
        player: Player
        if self._is_callers and not entrant.is_program:
            player = Near(entrant, is_observed, stop=lambda: None)
        elif entrant.is_built_in and not self._all_apart:
            player = Near(entrant, is_observed, stop=lambda: os._exit(1))
        else:
            self._make_room()
            player = Apart(entrant, is_observed, self._launcher, self._copies)
        limit = Limit(self._work.start_limit, "to start")
        try:
            self.clock.timed(limit, player.stop, player.load, self._work.move_limits[index])
        except Fault as fault:
            self._note_remarks(entrant, player)
            player.close()
            if entrant.key not in self._has_loaded:
                self._errors[entrant.key] = str(fault)
            raise
        self._has_loaded.add(entrant.key)
        self._note_remarks(entrant, player)
        return player

    def _make_room(self) -> None:
        """A round robin meets its rivals in a cycle, so the latest is needed again last."""
        at_the_table = {entrant.key for entrant in self._work.entrants}
        idle = [key for key in self._players if key not in at_the_table]
        while idle and (len(self._players) >= MOST_PROCESSES or _is_memory_short()):
            self._players.pop(idle.pop()).close()

    def _collect_remarks(self) -> None:
        """After each game, since the next may end the process that knows what this one read."""
        for entrant in self._work.entrants:
            if (player := self._players.get(entrant.key)) and player.has_news:
                self._note_remarks(entrant, player)

    def _note_remarks(self, entrant: Entrant, player: Player) -> None:
        if not (entrant.is_built_in or player.has_ended):
            limit = Limit(max(self._work.start_limit, 10), "to answer")
            with contextlib.suppress(Fault):
                remarks = self.clock.timed(limit, player.stop, player.remarks)
                self._outcome.remarks.append((entrant.key, remarks))

    @functools.cached_property
    def _launcher(self) -> Launcher:
        return self._closing.enter_context(contextlib.closing(Launcher(GAMES)))

    @functools.cached_property
    def _copies(self) -> Copies:
        return self._closing.enter_context(Copies(filter(None, [self._setup.out])))


def _is_memory_short() -> bool:
    memory = psutil.virtual_memory()
    return bool(memory.available < LEAST_FREE_MEMORY * memory.total)
