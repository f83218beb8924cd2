"""A bot that plays by a model's policy, with no search."""

from typing import Any

from .._environments.model import Model, model_name
from .._rules.actions import Action
from .._rules.state import State


class PolicyBot:
    def __init__(self, model: Any, observation: str) -> None:
        self.model, self.observation = model, observation
        Model(model, observation)  # to refuse a mistake now, and not in the first game

    def choose(self, state: State) -> Action:
        return Model(self.model, self.observation, needs_wins=False).choose(state)

    def __repr__(self) -> str:
        return f"policy_bot({model_name(self.model)})"


def policy_bot(model: Any, *, observation: str = "full") -> PolicyBot:
    """A bot that takes the legal action with the highest logit, at each bid and step of a build.

    The model may return None for its wins.
    """
    return PolicyBot(model, observation)
