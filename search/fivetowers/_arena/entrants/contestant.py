"""An entrant in the process where its code runs, be that the referee's or one of its own."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..._bots.base import Bot
from ..._classwork.own_code import described, place
from ..._own_work import IS_EXEMPT, take_breach
from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..results.effort import NO_EFFORT, Effort, Meter
from ..results.records import Remarks
from .entrant import Entrant
from .generators import reseed, seed_global_generators
from .observing import CURRENT, Observer
from .packing import unpacked
from .pickling import Sealed
from .programs import Fault, Loaded, Program, Submission


class Contestant:
    """It has a bot for each seat that it holds. Whatever the user's code raises is a `Fault`."""

    _passed_on: tuple[type[BaseException], ...] = (Fault, KeyboardInterrupt)

    def __init__(self, entrant: Entrant, is_observed: bool) -> None:
        self._entrant, self._loaded = entrant, Loaded(entrant.source)
        self._is_users = not entrant.is_built_in
        self._observer = Observer(entrant.folder) if is_observed and self._is_users else None
        self._bots: dict[int, Bot] = {}
        self._meters: dict[int, Meter] = {}
        self._next_seeds: dict[int, int] = {}

    def load(self, move_limit: float) -> None:
        """Run its code, and make a bot on trial, which imports whatever its constructor does."""
        if not self._is_users:
            return
        seed_global_generators(0)
        if isinstance(program := self._entrant.source, Program):
            self._loaded = self._guarded(program.load)
            self._entrant = self._guarded(Entrant.of, self._loaded.bot, self._entrant.label)
        self._guarded(self._entrant.fresh, 0, move_limit)

    def sit(self, seat: int, seed: int | None, move_limit: float, has_company: bool) -> None:
        """Make the seat's bot for a new game. With no seed, it keeps those that it has.

        In `has_company`, another bot may draw from the same global generators, or may not if it is
        in another process. They are then seeded for each move, which gives the same either way.
        """
        if self._is_users:
            seed_global_generators(seed or 0)
            for name, generator in self._loaded.generators.items():
                reseed(generator, seed or 0, name)
        self._next_seeds.pop(seat, None)
        if has_company and self._is_users:
            self._next_seeds[seat] = seed or 0
        self._bots[seat] = self._guarded(self._entrant.fresh, seed, move_limit)
        self._meters[seat] = self._guarded(Meter, self._bots[seat])

    def choose(self, seat: int, state: State) -> Action:
        if seat in self._next_seeds:
            self._next_seeds[seat] += 1
            seed_global_generators(self._next_seeds[seat])
        return self._guarded(self._move, seat, state)  # type: ignore[no-any-return]

    def effort(self, seat: int) -> Effort:
        """In this game."""
        return self._meters[seat].effort

    def remarks(self) -> Remarks:
        """Each dependency is in them only once."""
        news = self._observer.news() if self._observer else {}
        return Remarks(self._loaded.plays_as, self._loaded.notes, tuple(news.items()))

    @property
    def has_news(self) -> bool:
        return self._observer is not None and self._observer.has_news

    def _move(self, seat: int, state: State) -> Action:
        action = self._bots[seat].choose(state)
        self._meters[seat].read()
        return action

    def _guarded(self, call: Callable[..., Any], *arguments: object) -> Any:
        token, exemption = CURRENT.set(self._observer), IS_EXEMPT.set(not self._is_users)
        try:
            return call(*arguments)
        except self._passed_on:
            raise
        except BaseException as error:
            raise Fault(f"raised {described(error)}") from None
        finally:
            CURRENT.reset(token)
            IS_EXEMPT.reset(exemption)


class LoneContestant(Contestant):
    """In a process of its own."""

    _passed_on = (Fault,)  # Ctrl-C is ignored here, so a KeyboardInterrupt is the bot's own doing

    def __init__(self, entrant: Entrant, is_observed: bool) -> None:
        observer = Observer(entrant.folder, Path(tempfile.gettempdir()))
        if is_observed or isinstance(entrant.source, Submission):
            observer.watch_whole_process()
        if isinstance(entrant.source, Sealed):  # opening it imports the user's modules
            entrant = Entrant.of(entrant.source.opened(), entrant.label)
        super().__init__(entrant, is_observed=False)
        self._observer = observer

    def answer(self, question: bytes) -> bytes | tuple[bytes, Effort, bool]:
        """The question is a seat and a packed state. The answer is mostly the move's text alone."""
        seat, state = question[0], unpacked(question[1:])
        action = self.choose(seat, state)
        if not (type(action) is Bid or (type(action) is Build and action.steps)):
            state.apply(action)  # which says what is wrong with it. The referee checks the rest.
        text, effort = str(action).encode(), self.effort(seat)
        if effort is not NO_EFFORT or self.has_news:
            return text, effort, self.has_news
        return text

    def _guarded(self, call: Callable[..., Any], *arguments: object) -> Any:
        try:
            result = super()._guarded(call, *arguments)
        except Fault as fault:
            _report_a_breach(already_said=str(fault))
            raise
        _report_a_breach()
        return result


def _report_a_breach(already_said: str = "") -> None:
    if (breach := take_breach()) and breach.words not in already_said:
        raise Fault(f"broke a rule, since {breach.words}{place(breach.frames)}")
