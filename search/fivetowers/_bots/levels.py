"""Bots that look at this round only: `greedy`, and the levels below `master`.

A weak level makes the mistakes that people make. It never moves at random.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from .._planning.evaluator import Evaluator
from .._rules.actions import Action, Bid
from .._rules.deck import derived_seed
from .._rules.state import State
from .searchers import ExpectimaxSearcher, MctsSearcher


@dataclass(frozen=True)
class Habits:
    """How a player judges towers, and in what share of rounds they make each mistake."""

    evaluator: str
    timid: float = 0  # bids one less than they think right
    forgets_tear_down: float = 0
    forgets_powers: float = 0  # overlooks paying, recovering and building beneath


HABITS = {
    "greedy": Habits("heuristic"),
    "beginner": Habits("heuristic", timid=0.3, forgets_tear_down=1, forgets_powers=0.8),
    "casual": Habits("network", timid=0.3, forgets_tear_down=0.3, forgets_powers=0.3),
    "strong": Habits("network", timid=0.1, forgets_tear_down=0.08, forgets_powers=0.08),
}


class HabitSearcher(ExpectimaxSearcher):
    """Plays the present round as well as its habits let it."""

    defaults: ClassVar[dict[str, Any]] = {"seed": 0}

    def __init__(self, name: str, options: Mapping[str, Any], evaluator: Evaluator | None) -> None:
        self._habits = HABITS[name]
        fixed = ExpectimaxSearcher.defaults | {"rounds": 1, "evaluator": self._habits.evaluator}
        super().__init__(name, {**fixed, **options}, evaluator)

    def choose(self, state: State) -> Action:
        action = super().choose(state)
        if isinstance(action, Bid) and action.amount and self._slips(state, "timid"):
            return Bid(action.amount - 1 if action.amount - 1 > max(state.bids, default=0) else 0)
        return action

    def overlooked(self, state: State) -> set[str]:
        powers = set(state.powers) if self._slips(state, "forgets_powers") else set()
        return powers | ({"tear"} if self._slips(state, "forgets_tear_down") else set())

    def _slips(self, state: State, mistake: str) -> bool:
        """Whether it makes this mistake in this round: its bid and its build then agree."""
        share: float = getattr(self._habits, mistake)
        seed = self.settings["seed"]
        return share > 0 and derived_seed(mistake, seed, *state.display) % 1000 < 1000 * share


class MasterSearcher(MctsSearcher):
    """`mcts`, thinking for a second."""

    usual_seconds = 1.0
