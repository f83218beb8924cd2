"""What bots and evaluators require of the states that they are given."""

import reprlib
from collections.abc import Iterable

from .refusals import explain_phase
from .state import State


def require_state(state: object) -> State:
    if not isinstance(state, State):
        hint = ": pass game.state" if hasattr(state, "state") else ""
        raise TypeError(f"a State is needed, not {reprlib.repr(state)}{hint}")
    return state


def require_decision(state: object) -> None:
    """Refuse anything but a state in which a player is to move."""
    state = require_state(state)
    if state.to_move is None:
        raise ValueError(f"no player is to move: {explain_phase(state.phase, None)}")


def as_states(states: Iterable[State]) -> tuple[State, ...]:
    """The core checks each of them, which is quicker."""
    if not isinstance(states, Iterable) or isinstance(states, str):
        hint = ": for one, write [state]" if isinstance(states, State) else ""
        raise TypeError(f"a list of States is needed, not {reprlib.repr(states)}{hint}")
    return tuple(states)
