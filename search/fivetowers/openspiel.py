"""5 Towers in OpenSpiel. Importing this registers the game `five_towers`.

A deal is a chance node for each card, and a build is an action for each step.
"""

import math
from typing import Any

from ._bots.base import Bot
from ._bots.registry import bot
from ._environments.actions import ACTIONS, FINISH, NUMBERS
from ._environments.openspiel.game import SpielGame, SpielState, pyspiel
from ._rules.actions import Action, Bid, Build, Step
from ._rules.requirements import require_decision
from ._rules.state import State
from ._settings import SECONDS, SEEDS, SIMULATIONS

__all__ = ["MCTS", "from_openspiel", "openspiel_bot", "to_openspiel"]


def to_openspiel(state: State, *, observation: str = "full") -> Any:
    """An OpenSpiel state that stands at this position. Its history is empty."""
    if not isinstance(state, State):
        raise TypeError(f"to_openspiel needs a State, not {type(state).__name__}")
    return SpielState(SpielGame.of(state, observation), state)


def from_openspiel(state: Any) -> State:
    """The position, as it was before any deal or build that is under way."""
    if not isinstance(state, SpielState):
        raise TypeError(f"this is not a state of five_towers, but a {type(state).__name__}")
    return state.position


class MCTS:
    """OpenSpiel's C++ search with random rollouts, for `fivetowers.match` or the table.

    The budget is for each of its actions: a bid, or one step of a build.
    """

    def __init__(self, simulations: int = 100, seconds: float | None = None, seed: int = 0) -> None:
        simulations, seed = SIMULATIONS("simulations", simulations), SEEDS("seed", seed)
        seconds = None if seconds is None else SECONDS("seconds", seconds)
        # Its first simulation only visits the root, and leaves no child to choose.
        self._simulations, self._seconds, self._seed = max(simulations, 2), seconds, seed

    def choose(self, state: State) -> Action:
        require_decision(state)
        spiel = to_openspiel(state)
        search = self._search(spiel.get_game(), state)
        while True:
            legal = spiel.legal_actions()
            root = search.mcts_search(spiel) if len(legal) > 1 else None
            number = root.best_child().action if root and root.children else legal[0]
            if isinstance(action := ACTIONS[number], Bid):
                return action
            if number == FINISH:
                return spiel.build.finish()  # type: ignore[no-any-return]
            spiel.apply_action(number)

    def _search(self, game: Any, state: State) -> Any:
        seed = (self._seed + 1009 * len(state.draw_pile) + len(state.bids)) % 2**31
        rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
        return pyspiel.MCTSBot(
            game,
            rollouts,
            uct_c=math.sqrt(0.5),
            max_simulations=min(self._simulations, 2**31 - 1),
            max_memory_mb=256,
            solve=False,
            seed=seed,
            verbose=False,
            max_wall_clock_time=self._seconds or -1,
        )

    def __repr__(self) -> str:
        clock = "" if self._seconds is None else f", seconds={self._seconds}"
        return f"MCTS(simulations={self._simulations}{clock})"


class _Adapter(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, chooser: Bot) -> None:
        super().__init__()
        self._chooser = chooser
        self._plan: tuple[State, tuple[Step, ...]] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return openspiel_bot, (self._chooser,), {"_plan": self._plan}

    def restart(self) -> None:
        self._plan = None

    def restart_at(self, _state: Any) -> None:
        self._plan = None

    def step(self, state: Any) -> int:
        position = from_openspiel(state)
        if position.phase == "bid":
            return NUMBERS[self._chooser.choose(position)]
        if self._plan is None or self._plan[0] != position:
            build = self._chooser.choose(position)
            assert isinstance(build, Build)
            self._plan = position, build.steps
        made, planned = state.build.steps, self._plan[1]
        if made != planned[: len(made)]:
            raise ValueError("another player began this build: a bot makes its builds whole")
        return NUMBERS[planned[len(made)]] if len(made) < len(planned) else FINISH


def openspiel_bot(spec: str | Bot = "mcts") -> Any:
    """One of our bots as a `pyspiel.Bot`, for OpenSpiel's own loops."""
    return _Adapter(bot(spec))
