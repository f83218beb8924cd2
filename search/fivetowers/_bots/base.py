"""What a bot is."""

from typing import Protocol, runtime_checkable

from .._rules.actions import Action
from .._rules.state import State
from .._search.results import Analysis


@runtime_checkable
class Bot(Protocol):
    """Anything that can play."""

    def choose(self, state: State, /) -> Action: ...


@runtime_checkable
class Analyst(Bot, Protocol):
    """A bot that can also rank the moves."""

    def analyse(self, state: State, /) -> Analysis: ...


Bot.__module__ = Analyst.__module__ = "fivetowers"
