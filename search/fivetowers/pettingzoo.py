"""5 Towers as a PettingZoo environment, with the actions and observations of the OpenSpiel game."""

import operator
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._arena.entrants.entrant import Entrant
from ._checks import whole_number
from ._environments.actions import ACTIONS
from ._environments.encoding import legal_numbers, observed
from ._environments.observations import BOUNDS
from ._names import DEFAULT_POWERS, unknown
from ._rules.actions import Bid, Step
from ._rules.deck import derived_seed, fresh_seed
from ._rules.errors import IllegalAction
from ._rules.game import Game
from ._rules.state import PartialBuild, State

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError:
    raise ImportError("this needs PettingZoo: pip install pettingzoo") from None

__all__ = ["ACTIONS", "env"]


def env(
    players: int = 2,
    powers: Iterable[str] = DEFAULT_POWERS,
    house: Iterable[str] = (),
    *,
    bots: Mapping[int, Any] | None = None,
    render_mode: str | None = None,
    observation: str = "full",
) -> Any:
    """An AEC environment whose agents are `player_0`, `player_1` and so on.

    Args:
        bots: By seat, bots that the environment plays itself. Their seats are not agents.
        render_mode: "ansi" to have `render` return the position, or "human" to have it printed.
        observation: "full" or "compact".
    """
    start = State(players, powers, house)
    return OrderEnforcingWrapper(_Environment(start, bots, render_mode, observation))


class _Environment(AECEnv):  # type: ignore[misc]
    agent_selection: str
    _build: PartialBuild | None
    metadata: ClassVar[dict[str, Any]] = {
        "name": "five_towers_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        start: State,
        bots: Mapping[int, Any] | None,
        render_mode: str | None,
        observation: str,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(unknown("render mode", render_mode, self.metadata["render_modes"]))
        self.render_mode, self._start, self._entrants = render_mode, start, _read_bots(bots, start)
        self._names = [f"player_{seat}" for seat in range(start.players)]
        self._seats = {n: seat for seat, n in enumerate(self._names) if seat not in self._entrants}
        self.possible_agents = list(self._seats)
        self._observation, self._next_seed = observation, fresh_seed()
        size = observed(start, None, (), 0, observation).shape
        lowest, highest = BOUNDS[observation.lower()]
        self.action_spaces = {agent: spaces.Discrete(len(ACTIONS)) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(lowest, highest, size, np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """The deck is that of `Game(seed=seed)`. With no seed, it follows from the last game's."""
        self.game = Game(seed=self._next_seed if seed is None else seed, start=self._start)
        self._next_seed = derived_seed("next game", self.game.seed)
        self._bots = {
            seat: entrant.fresh(derived_seed("bot", self.game.seed, seat), np.inf)
            for seat, entrant in self._entrants.items()
        }
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._go_on()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        state, seat = self.game.state, self._seats[agent]
        tensor = observed(state, self._build, (), seat, self._observation)
        mask = np.zeros(len(ACTIONS), np.int8)
        if seat == state.to_move:
            mask[legal_numbers(state, self._build)] = 1
        return {"observation": tensor, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An action that is masked raises `IllegalAction` with its rule, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        move = _read_action(action)
        if isinstance(move, Bid):
            self.game.play(move)
            self._go_on()
        elif self._build is None:
            raise IllegalAction(f"a bid is due, not action {action} ({move})")
        elif isinstance(move, Step):
            self._build = self._build.apply(move)
        else:
            self.game.play(self._build.finish())
            self._go_on()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        steps = self._build.steps if self._build else ()
        text = str(self.game.state) + f"\nSo far: {', '.join(map(str, steps))}" * bool(steps)
        if self.render_mode == "human":
            print(text, end="\n\n")
            return None
        return text

    def close(self) -> None:
        pass

    def _go_on(self) -> None:
        """To the next decision of an agent, or to the end."""
        while (seat := (state := self.game.state).to_move) in self._bots:
            self.game.play(self._bots[seat].choose(state))
        self._build = state.start_build() if state.phase == "build" else None
        if seat is not None:
            self.agent_selection = self._names[seat]
            return
        winners, scores = state.winners(), state.scores()
        for agent in self.agents:
            self.rewards[agent] = (self._seats[agent] in winners) / len(winners)
            self.terminations[agent] = True
            self.infos[agent] = {"score": scores[self._seats[agent]]}
        self._accumulate_rewards()


def _read_bots(bots: object, start: State) -> dict[int, Entrant]:
    if not isinstance(bots, Mapping | None):
        raise ValueError(f"bots is a dict by seat, as in {{1: 'greedy'}}, not {reprlib.repr(bots)}")
    entrants = {
        whole_number("a bot's seat", seat, 0, start.players - 1): Entrant.of(each)
        for seat, each in (bots or {}).items()
    }
    if len(entrants) == start.players:
        raise ValueError("bots fill every seat: leave one for an agent")
    for entrant in entrants.values():
        entrant.check(start.players)
        entrant.check_arguments()
    return entrants


def _read_action(action: Any) -> Bid | Step | str:
    try:
        if (number := operator.index(action)) >= 0:
            return ACTIONS[number]
    except (TypeError, IndexError):
        pass
    last = len(ACTIONS) - 1
    raise IllegalAction(f"an action is a whole number from 0 to {last}, not {reprlib.repr(action)}")
