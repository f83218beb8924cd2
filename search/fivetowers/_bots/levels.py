"""Bots that look at this round only: `greedy`, and the levels below `master`.

A weak level makes the mistakes that people make. It never moves at random.
"""

from dataclasses import dataclass
from typing import Any

from .._rules.actions import Action, Bid
from .._rules.deck import derived_seed
from .._rules.state import State
from .._search.expectimax import Expectimax
from .._search.mcts import Search
from .searchers import ExpectimaxBot, MctsBot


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


class HabitBot(ExpectimaxBot):
    """Plays the present round as well as its habits let it."""

    known_options = ("seed",)
    default_rounds = 1

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        super().__init__(name, options)
        self._habits = HABITS[name]
        self._evaluator = self._habits.evaluator

    def choose(self, state: State) -> Action:
        action = super().choose(state)
        if isinstance(action, Bid) and action.amount and self._slips(state, "timid"):
            return Bid(action.amount - 1 if action.amount - 1 > max(state.bids, default=0) else 0)
        return action

    def _begin_one(self, search: Search, state: State, key: int) -> None:
        assert isinstance(search, Expectimax)
        search.overlook(
            powers=state.powers if self._slips(state, "forgets_powers") else (),
            tear_downs=self._slips(state, "forgets_tear_down"),
        )
        search.begin(state, key)

    def _slips(self, state: State, mistake: str) -> bool:
        """Whether it makes this mistake in this round: its bid and its build then agree."""
        share: float = getattr(self._habits, mistake)
        seed = self._options.get("seed", 0)
        return share > 0 and derived_seed(mistake, seed, *state.display) % 1000 < 1000 * share


class MasterBot(MctsBot):
    """`mcts`, thinking for a second."""

    default_seconds = 1.0
