"""The game and its states, as OpenSpiel wants them."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from .._names import CARD_NAMES, DEFAULT_POWERS, HOUSE_RULES, POWERS, card_number
from .._rules.actions import Bid, Deal, Step
from .._rules.errors import IllegalAction
from .._rules.state import State
from .actions import ACTIONS, FINISH, NUMBERS
from .observer import Observer

try:
    import pyspiel as pyspiel
except ImportError:
    raise ImportError("this needs OpenSpiel: pip install open_spiel") from None

_DEFAULTS = {"players": 2} | {name: name in DEFAULT_POWERS for name in (*POWERS, *HOUSE_RULES)}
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
    def of(state: State) -> "SpielGame":
        switches = {name: name in state.powers for name in POWERS}
        switches |= {name: name in state.house for name in HOUSE_RULES}
        game: SpielGame = pyspiel.load_game("five_towers", {"players": state.players, **switches})
        return game

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self.start)

    def max_chance_nodes_in_history(self) -> int:
        return 5 * self._rounds

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Observer:
        if params:
            raise ValueError(f"the observer takes no parameters, but was given {params}")
        return Observer(self.num_players(), recalls=bool(kind and kind.perfect_recall))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """A position, and the deal or the build that is under way. OpenSpiel copies and pickles it."""

    def __init__(self, game: SpielGame, position: State) -> None:
        super().__init__(game)
        self._arrive(position)

    def _arrive(self, position: State) -> None:
        self.position = position
        self.dealt: tuple[str, ...] = ()
        self.build = position.start_build() if position.phase == "build" else None

    def current_player(self) -> int:
        if self.position.to_move is not None:
            return self.position.to_move
        return int(pyspiel.PlayerId.TERMINAL if self.is_terminal() else pyspiel.PlayerId.CHANCE)

    def is_terminal(self) -> bool:
        return self.position.phase == "over"

    def returns(self) -> list[float]:
        winners = self.position.winners() if self.is_terminal() else []
        return [
            1 / len(winners) if seat in winners else 0.0 for seat in range(self.position.players)
        ]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """The discards come in at the reshuffle, and to fill up a last display."""
        draw, dealt = Counter(self.position.draw_pile), Counter(self.dealt)
        left = draw - dealt or draw + Counter(self.position.discard) - dealt
        return sorted((card_number(card), count / left.total()) for card, count in left.items())

    def _legal_actions(self, _player: int) -> list[int]:
        if self.build is None:
            return [NUMBERS[bid] for bid in self.position.legal_actions()]
        steps = sorted(NUMBERS[step] for step in self.build.legal_steps())
        return steps if self.build.owed else [*steps, FINISH]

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
        if card not in dict(self.chance_outcomes()):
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


pyspiel.register_game(_TYPE, SpielGame)
