"""The game and its states, as OpenSpiel wants them."""

from collections.abc import Mapping
from typing import Any

from ..._names import CARD_NAMES, DEFAULT_POWERS, HOUSE_RULES, POWERS
from ..._rules.actions import Bid, Deal, Step
from ..._rules.errors import IllegalAction
from ..._rules.state import State
from ..._settings import OBSERVATIONS, OneOf
from ..actions import ACTIONS
from ..encoding import as_list, legal_numbers, may_be_dealt, next_cards, observed
from .observer import Observer

try:
    import pyspiel as pyspiel
except ImportError:
    raise ImportError("this needs OpenSpiel: pip install open_spiel") from None

_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_DEFAULTS: dict[str, Any] = {"players": 2, "observation": "full"}
_DEFAULTS |= {name: name in DEFAULT_POWERS for name in (*POWERS, *HOUSE_RULES)}
_TYPE = pyspiel.GameType(
    short_name="five_towers",
    long_name="5 Towers",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.CONSTANT_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=5,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """The return is each player's share of the win."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        chosen = _DEFAULTS | dict(params or {})
        powers, house = ([n for n in names if chosen[n]] for names in (POWERS, HOUSE_RULES))
        self.start = State(chosen["players"], powers, house)
        self.observation = OneOf(OBSERVATIONS)("observation", chosen["observation"])
        self._rounds = 2 * len(self.start.draw_pile) // 5
        # A round has its bids, five cards placed, a tear-down, a recovery for each scrap card and
        # a finish. Each card that is paid, or recovered for a recovery, was placed or torn before.
        longest_game = self._rounds * (self.start.players + 5 + 1 + 5 + 1 + 2 * (5 + 1))
        info = pyspiel.GameInfo(
            num_distinct_actions=len(ACTIONS),
            max_chance_outcomes=len(CARD_NAMES),
            num_players=self.start.players,
            min_utility=0.0,
            max_utility=1.0,
            utility_sum=1.0,
            max_game_length=longest_game,
        )
        super().__init__(_TYPE, info, dict(params or {}))

    @staticmethod
    def of(state: State, observation: str) -> "SpielGame":
        switches = {name: name in state.powers for name in POWERS}
        switches |= {name: name in state.house for name in HOUSE_RULES}
        return load_game({"players": state.players, "observation": observation, **switches})

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own way would leave out what Python has added."""
        return load_game, (self.get_parameters(),)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.start)

    def max_chance_nodes_in_history(self) -> int:
        return 5 * self._rounds

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        if params:
            raise ValueError(f"the observer takes no parameters, but was given {params}")
        return Observer(
            self.num_players(), self.observation, recalls=bool(kind and kind.perfect_recall)
        )


def load_game(parameters: Mapping[str, Any]) -> SpielGame:
    game: SpielGame = pyspiel.load_game("five_towers", dict(parameters))
    return game


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position, and the deal or the build that is under way. OpenSpiel copies and pickles it."""

    def __init__(self, game: SpielGame, position: State) -> None:
        super().__init__(game)
        self._observation = game.observation
        self._arrive(position)

    def _arrive(self, position: State) -> None:
        self.position = position
        self.dealt: tuple[str, ...] = ()
        self.build = position.start_build() if position.phase == "build" else None

    def current_player(self) -> int:
        if (seat := self.position.to_move) is not None:
            return seat
        return _TERMINAL if self.is_terminal() else _CHANCE

    def is_terminal(self) -> bool:
        return self.position.phase == "over"

    def returns(self) -> list[float]:
        winners = self.position.winners() if self.is_terminal() else []
        return [
            1 / len(winners) if seat in winners else 0.0 for seat in range(self.position.players)
        ]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return next_cards(self.position, self.dealt)

    def _legal_actions(self, _player: int) -> list[int]:
        return legal_numbers(self.position, self.build)

    # OpenSpiel would answer these four itself, by calling back into Python many times over.

    def is_chance_node(self) -> bool:
        return self.position.phase == "deal"

    def rewards(self) -> list[float]:
        return self.returns()

    def legal_actions(self, player: int | None = None) -> list[int]:
        if (seat := self.position.to_move) is None:
            return list(super().legal_actions(*[player] * (player is not None)))
        return self._legal_actions(seat) if player in (None, seat) else []

    def observation_tensor(self, player: int | None = None) -> list[float]:
        seat = self.current_player() if player is None else player
        return as_list(observed(self.position, self.build, self.dealt, seat, self._observation))

    def _apply_action(self, number: int) -> None:
        if self.position.phase == "deal":
            self._deal(number)
            return
        action = ACTIONS[number] if 0 <= number < len(ACTIONS) else None
        if isinstance(action, Bid):
            self._arrive(self.position.apply(action))
        elif self.build is None or action is None:
            raise IllegalAction(f"action {number} is not legal here")
        elif isinstance(action, Step):
            self.build = self.build.apply(action)
        else:
            self._arrive(self.position.apply(self.build.finish()))

    def _deal(self, card: int) -> None:
        if not may_be_dealt(self.position, self.dealt, card):
            raise IllegalAction(f"card {card} cannot be dealt here")
        self.dealt += (CARD_NAMES[card],)
        if len(self.dealt) == self.position.deal_size:
            self._arrive(self.position.apply(Deal(self.dealt)))

    def _action_to_string(self, player: int, number: int) -> str:
        is_card = player == pyspiel.PlayerId.CHANCE
        return f"deal {CARD_NAMES[number]}" if is_card else str(ACTIONS[number])

    def __str__(self) -> str:
        under_way = self.dealt or (self.build.steps if self.build else ())
        so_far = f"\nSo far: {', '.join(map(str, under_way))}" if under_way else ""
        return f"{self.position}{so_far}"


def _step_with_the_gil(bot: Any, state: Any, own_step: Any = pyspiel.MCTSBot.step) -> Any:
    """`MCTSBot.step` lets go of the GIL, and then crashes on a state that is written in Python.

    `Bot.step` runs the same search, and keeps it. Other games' states are left as they were.
    """
    return (pyspiel.Bot.step if isinstance(state, SpielState) else own_step)(bot, state)


pyspiel.register_game(_TYPE, SpielGame)
pyspiel.MCTSBot.step = _step_with_the_gil
