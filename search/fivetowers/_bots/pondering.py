"""A search of one position that runs a slice at a time, and can be read in between."""

import math
import reprlib
import time
from contextlib import suppress
from threading import Event

from .._rules.actions import Action
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.endgame import solve_with
from .._search.guided import Guided
from .._search.mcts import Search
from .._search.results import Analysis, Unsolvable
from .._search.running import run_searches
from .base import Bot
from .registry import BOTS, BuiltInBot, bot, label_of
from .searchers import NO_LIMIT, ExpectimaxSearcher, MctsSearcher, Searcher

LONGEST_PROOF_SECONDS = 1.5


def can_ponder(player: Bot) -> bool:
    return isinstance(player, BuiltInBot) and issubclass(BOTS[player.name], Searcher)


def search_bot(spec: str | Bot) -> BuiltInBot:
    """The bot of this spec, which must be a built-in search."""
    found = bot(spec)
    if not isinstance(found, BuiltInBot) or not can_ponder(found):
        raise ValueError(
            f"{reprlib.repr(spec)} does not rank moves by a built-in search, as mcts does"
        )
    return found


def mcts_bot(spec: str | Bot, purpose: str) -> BuiltInBot:
    """The bot of this spec, which must be `mcts` or `master`."""
    found = bot(spec)
    if not isinstance(found, BuiltInBot) or not issubclass(BOTS[found.name], MctsSearcher):
        raise ValueError(f"{purpose} needs mcts, which can value any move, not {label_of(found)}")
    return found


class Pondering:
    """One thread at a time may use it. `played` is a move to be ranked however poor it is."""

    def __init__(self, state: State, spec: str | Bot, played: Action | None = None) -> None:
        require_decision(state)
        self.bot = search_bot(spec)
        searcher = BOTS[self.bot.name](self.bot.name, self.bot.options, self.bot.evaluator)
        assert isinstance(searcher, Searcher)
        self._searcher, self.evaluator, self.settings = (
            searcher,
            searcher.evaluator,
            searcher.settings,
        )
        self.grows_tree = not isinstance(searcher, ExpectimaxSearcher)
        searcher.begin(state)
        self._focus(state, played)

    def turn_to(self, state: State, played: Action | None) -> None:
        """Ponder another decision, on the same trees if it is of the same round."""
        if not all(isinstance(each, Guided) and each.stand_at(state) for each in self.searches):
            self._searcher.begin(state)
        self._focus(state, played)

    def _focus(self, state: State, played: Action | None) -> None:
        self.state, self._played = state, played
        if played is not None:
            for search in self.searches:
                search.insist(played)
        self._seconds = self._searcher.seconds()
        self._simulations = self._searcher.simulations_each()
        self._spent = 0.0
        self._proof: Analysis | None = None

    @property
    def searches(self) -> list[Search]:
        return self._searcher.searches

    @property
    def finished(self) -> bool:
        spent = self._spent >= self._seconds or self._done() >= self._simulations
        return spent or self._proof is not None

    def think(self, seconds: float = math.inf) -> None:
        """Search for this long, or for what is left of the budget."""
        started = time.perf_counter()
        deadline = started + min(seconds, self._seconds - self._spent)
        run_searches(self.searches, self._simulations, deadline)
        self._spent += time.perf_counter() - started

    def prove(self, seconds: float = LONGEST_PROOF_SECONDS, halt: Event | None = None) -> None:
        """Let the exact solver answer, if this bot has one and it can. It touches no tree."""
        if self.settings.get("solver") and self._proof is None:
            with suppress(Unsolvable):
                self._proof = solve_with(self.state, self._played, seconds, halt or Event())

    def conclude(self, proof_seconds: float = LONGEST_PROOF_SECONDS) -> Analysis:
        """A proof if there is one, and else the search's whole budget."""
        self.prove(proof_seconds)
        if not self.finished:
            self.think()
        return self.analysis()

    def allow_more(self) -> None:
        """Double the budget, once half of it is spent."""
        self._seconds = max(self._seconds, 2 * self._spent)
        self._simulations = min(max(self._simulations, 2 * self._done()), NO_LIMIT)

    def analysis(self) -> Analysis:
        return self._proof or self._searcher.findings(self._spent)

    def _done(self) -> int:
        return min(search.simulations for search in self.searches)
