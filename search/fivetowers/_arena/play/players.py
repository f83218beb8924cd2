"""The referee's hold on an entrant, whose code runs in the referee's process or in its own."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..._classwork.copies import Copies
from ..._rules.actions import Action
from ..._rules.state import State
from ..entrants.contestant import Contestant, LoneContestant, read_known_action
from ..entrants.entrant import Entrant
from ..processes.child import Died
from ..processes.launcher import Launcher
from ..results.records import Remarks


class Near(Contestant):
    """`stop` ends this whole process, or does nothing if it is the caller's."""

    has_ended = False

    def __init__(self, entrant: Entrant, is_observed: bool, stop: Callable[[], object]) -> None:
        super().__init__(entrant, is_observed)
        self.stop = stop

    def show(self, state: State) -> None:
        pass

    def ask(self, seat: int, state: State, played: Sequence[str]) -> Action:
        return self.choose(seat, state)

    def close(self) -> None:
        pass


class Apart:
    """All that its process is ever sent passes through here, and none of it tells of the deck."""

    def __init__(
        self, entrant: Entrant, is_observed: bool, launcher: Launcher, copies: Copies
    ) -> None:
        self._told, self._simulations = 0, Counter[int]()
        with contextlib.ExitStack() as closing:
            if entrant.is_hand_in:
                entrant = replace(entrant, source=entrant.source.in_a_copy(copies))
                closing.callback(copies.take_back, entrant.source.hand_in)
            try:
                self._child = launcher.start(entrant.is_hand_in)
                closing.callback(self._child.close)
                self._child.call(LoneContestant, entrant, is_observed)
            except Died as place:
                raise ValueError(f"the workers die before they play{place}") from None
            self.close, self.stop = closing.pop_all().close, self._child.end

    @property
    def has_ended(self) -> bool:
        return self._child.has_ended

    def load(self, move_limit: float) -> None:
        self._child.call("load", move_limit)

    def sit(self, seat: int, seed: int | None, move_limit: float, has_company: bool) -> None:
        self._simulations[seat] = 0
        self._child.call("sit", seat, seed, move_limit, has_company)

    def show(self, state: State) -> None:
        """The position from which `ask` counts the actions that were played."""
        self._told = 0
        rules = state.players, state.powers, state.house
        self._child.call("show", rules if state == State(*rules) else state)

    def ask(self, seat: int, state: State, played: Sequence[str]) -> Action:
        news, self._told = played[self._told :], len(played) + 1
        text, self._simulations[seat] = self._child.call("answer", seat, news)
        return read_known_action(text)

    def simulations(self, seat: int) -> int:
        return self._simulations[seat]

    def remarks(self) -> Remarks:
        return self._child.call("remarks")  # type: ignore[no-any-return]


Player = Near | Apart
