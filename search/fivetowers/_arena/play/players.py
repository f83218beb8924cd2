"""The referee's hold on an entrant, whose code runs in the referee's process or in its own."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from ..._classwork.copies import Copies
from ..._rules.actions import Action, Build, read_action
from ..._rules.state import State
from ..entrants.contestant import Contestant, LoneContestant
from ..entrants.entrant import Entrant
from ..entrants.packing import packed
from ..processes.child import Died
from ..processes.launcher import Launcher
from ..results.effort import NO_EFFORT, Effort
from ..results.records import Remarks


@functools.lru_cache(maxsize=1024)
def _read_action(text: bytes) -> Action:
    """Few builds come twice, but their steps do, and reading is slow beside a quick bot's move."""
    if b"," not in text:
        return read_action(text.decode())
    return Build([cast(Build, _read_action(step)).steps[0] for step in text.split(b", ")])


class Near(Contestant):
    """`stop` ends this whole process, or does nothing if it is the caller's."""

    has_ended = False

    def __init__(self, entrant: Entrant, is_observed: bool, stop: Callable[[], object]) -> None:
        super().__init__(entrant, is_observed)
        self.stop = stop

    def close(self) -> None:
        pass


class Apart:
    """All that its process is ever sent passes through here, and none of it tells of the deck."""

    def __init__(
        self, entrant: Entrant, is_observed: bool, launcher: Launcher, copies: Copies
    ) -> None:
        self._efforts, self.has_news = dict[int, Effort](), False
        with contextlib.ExitStack() as closing:
            if entrant.is_hand_in:
                entrant = replace(entrant, source=entrant.source.in_a_copy(copies))
                closing.callback(copies.take_back, entrant.source.hand_in)
            try:
                self._child = launcher.start(entrant.is_hand_in)
                closing.callback(self._child.close)
                self._child.make(LoneContestant, entrant, is_observed)
            except Died as place:
                raise ValueError(f"the workers die before they play{place}") from None
            self.close, self.stop = closing.pop_all().close, self._child.end

    @property
    def has_ended(self) -> bool:
        return self._child.has_ended

    def load(self, move_limit: float) -> None:
        self._child.call("load", move_limit)

    def sit(self, seat: int, seed: int | None, move_limit: float, has_company: bool) -> None:
        self._efforts[seat] = NO_EFFORT
        self._child.call("sit", seat, seed, move_limit, has_company)

    def choose(self, seat: int, state: State) -> Action:
        answer = self._child.ask(seat.to_bytes() + packed(state))
        if type(answer) is tuple:
            answer, self._efforts[seat], self.has_news = answer
        return _read_action(answer)

    def effort(self, seat: int) -> Effort:
        return self._efforts[seat]

    def remarks(self) -> Remarks:
        self.has_news = False
        return self._child.call("remarks")  # type: ignore[no-any-return]


Player = Near | Apart
