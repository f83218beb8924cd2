"""What an evaluator is made from: a name, a weights file, or a user's model."""

import os
import re
import reprlib
from typing import Any

from .._evaluation.answers import UsersModel
from .._evaluation.heuristic import Heuristic
from .._evaluation.leaf import LeafEvaluator
from .._evaluation.network.network import Network
from .._evaluation.network.weights import Weights, shipped_weights, users_weights
from .._evaluation.rollouts import Rollouts
from .._evaluation.users import UsersEvaluator
from .._names import unknown
from .._own_work import refuse_if_barred

NAMES = ("network", "heuristic", "rollouts")
STEADY_PLAYOUTS = 400  # their mean margin is right to about a point


class Source:
    """Makes leaf evaluators, as each thread and each number of players needs its own."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.name = given if isinstance(given, str) and given in NAMES else None
        self.model: UsersModel | None = None
        self._own_weights: Weights | None = None
        if self.name:
            self.label = self.name
        elif isinstance(given, str | os.PathLike):
            self.label = os.fsdecode(given)
            if isinstance(given, str) and re.fullmatch(r"\w*", given) and not os.path.isfile(given):
                raise ValueError(unknown("evaluator", given, NAMES))
            self.name, self._own_weights = "network", users_weights(self.label)
        elif isinstance(given, type):
            raise ValueError(f"an evaluator is an object, not a class: write {given.__name__}()")
        elif callable(getattr(given, "evaluate_many", given)):
            self.model = UsersModel(given)
            self.label = self.model.label
        else:
            raise ValueError(
                f"an evaluator is {', '.join(NAMES)}, the path of weights, a function, or an "
                f"object with evaluate_many(states), not {reprlib.repr(given)}"
            )

    def weights(self, players: int) -> Weights | None:
        if self.name != "network":
            return None
        refuse_if_barred(
            "the library's network", 'give an evaluator of your own, or evaluator="heuristic"'
        )
        weights = self._own_weights or shipped_weights(players)
        if weights.players != players:
            raise ValueError(
                f"{self.label} was trained for {weights.players} players, "
                f"but this game has {players}"
            )
        return weights

    @property
    def gives_margins(self) -> bool:
        return self.model is None or self.model.gives_margins

    def leaf(self, players: int, threads: int = 1) -> LeafEvaluator:
        """A user's model has one call at a time, unless they have asked for more `threads`."""
        if weights := self.weights(players):
            return Network(weights.quantised)
        if model := self.model:
            return UsersEvaluator(model.ask if threads > 1 else model.ask_in_turn, model.is_batched)
        return Rollouts() if self.name == "rollouts" else Heuristic()

    def steady_leaf(self, players: int) -> LeafEvaluator:
        """For values that are used as they come, with no search to average them."""
        return Rollouts(STEADY_PLAYOUTS) if self.name == "rollouts" else self.leaf(players)
