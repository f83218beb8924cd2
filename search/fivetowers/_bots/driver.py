"""Driving a compiled search within its budget: all at once for a move, or a slice at a time."""

import math
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .._environments.model import Model
from .._evaluation.leaf import LeafEvaluator
from .._planning.evaluator import Evaluator, source_of
from .._rules.actions import Action
from .._rules.deck import derived_seed
from .._rules.state import State
from .._search.endgame import solve_in_slices
from .._search.expectimax import Expectimax
from .._search.guided import Guided
from .._search.mcts import NO_LIMIT, Search
from .._search.results import Analysis, Unsolvable
from .._search.running import pooled_moves, run_searches
from .._search.steps import StepSearch
from .._settings import MctsSettings, PuctSettings, SearchSettings
from .._workers import Slices, to_the_end

LONGEST_PROOF_SECONDS = 1.5


def decision_key(seed: int, state: State, purpose: object) -> int:
    """A seed for one decision, so that a move does not depend on what was asked before."""
    position = zlib.crc32(repr(state.to_dict()).encode())
    return derived_seed("search", seed, position, str(purpose))


class Driver:
    """A tree for each thread, and the solver for the end. One caller at a time may use it.

    A bot calls `decide`. A screen calls `begin`, and reads `analysis` between calls of `think`.
    """

    def __init__(
        self,
        label: str,
        search_type: type[Search],
        settings: SearchSettings,
        evaluator: Evaluator | None,
    ) -> None:
        self.label = label
        self.settings, self.evaluator, self._search_type = settings, evaluator, search_type
        self.searches: list[Search] = []
        self.grows_tree = search_type is not Expectimax
        self._players = 0  # for whom the searches were made
        self._seconds = self._spent = 0.0  # the budget, and how much of it is gone
        self._simulations = 0  # the budget for each thread
        self.proof: Analysis | None = None  # the solver's answer, which overrules the trees

    def decide(self, state: State, best_only: bool, slice_seconds: float) -> Slices[Analysis]:
        """Spend one budget on `state`. The solver has a share of it first.

        With `best_only`, a search that is on a clock stops as soon as its best move is settled.
        """
        self.begin(state)
        if isinstance(settings := self.settings, MctsSettings):
            seconds = settings.solver_share * self._seconds
            steps = settings.solver_steps * (settings.simulations or 10**12)
            started = time.perf_counter()
            for _ in self.prove(seconds, slice_seconds, steps=steps, best_only=best_only):
                self._spent += time.perf_counter() - started
                yield
                started = time.perf_counter()
            self._spent += time.perf_counter() - started
        while not self.think(slice_seconds, until_settled=best_only and self._seconds < math.inf):
            yield
        return self.analysis(best_only)

    def begin(self, state: State, played: Action | None = None) -> None:
        """Start new trees. `played` is a move to be ranked however poor it is."""
        self._spent = 0.0
        with self._on_the_clock():
            if self._players != state.players:
                self._make_searches(state.players)
            for thread, search in enumerate(self.searches):
                search.begin(state, decision_key(self.settings.seed, state, thread))
        self._focus(state, played)

    def turn_to(self, state: State, played: Action | None) -> None:
        """As `begin`, but on the same trees if `state` is of the same round."""
        if all(isinstance(each, Guided) and each.stand_at(state) for each in self.searches):
            self._spent = 0.0
            self._focus(state, played)
        else:
            self.begin(state, played)

    @property
    def finished(self) -> bool:
        done = self._simulations_done()
        is_late = self._spent >= self._seconds and done > 0  # a move needs one simulation
        return is_late or done >= self._simulations or self.proof is not None

    def think(self, seconds: float = math.inf, until_settled: bool = False) -> bool:
        """Search for this long, or for what is left of the budget. Returns whether it is done."""
        if self.finished:
            return True
        deadline = time.perf_counter() + min(seconds, self._seconds - self._spent)
        with self._on_the_clock():
            is_done = run_searches(self.searches, self._simulations, deadline, until_settled)
        return is_done or self.finished

    def prove(self, seconds: float, slice_seconds: float, **limits: Any) -> Slices[None]:
        """Let the exact solver answer, if this search has one and it can. It touches no tree."""
        if isinstance(self.settings, MctsSettings) and self.settings.solver and not self.proof:
            limits |= {"played": self._played, "rounds": self.settings.rounds}
            with suppress(Unsolvable):
                self.proof = yield from solve_in_slices(
                    self.state, seconds, slice_seconds, **limits
                )

    def conclude(self, proof_seconds: float = LONGEST_PROOF_SECONDS) -> Analysis:
        """A proof if there is one, and else the search's whole budget."""
        to_the_end(self.prove(proof_seconds, math.inf))
        self.think()
        return self.analysis()

    def allow_more(self) -> None:
        """Double the budget, once half of it is spent."""
        self._seconds = max(self._seconds, 2 * self._spent)
        self._simulations = min(max(self._simulations, 2 * self._simulations_done()), NO_LIMIT)

    def analysis(self, best_only: bool = False) -> Analysis:
        """The moves as they stand. With `best_only`, those that cost work may be left out."""
        first = self.searches[0]
        if best_only and isinstance(first, StepSearch):
            moves = [first.best_move()]
        else:
            moves = pooled_moves(self.searches)
        return self.proof or Analysis(
            moves=tuple(sorted(moves, key=first.preference, reverse=True)),
            simulations=sum(search.simulations for search in self.searches),
            rounds=max(search.rounds for search in self.searches),
            seconds=self._spent,
            softmax_rivals=first.has_softmax_rivals,
            mean_rounds=sum(search.mean_rounds for search in self.searches) / len(self.searches),
            evaluations=sum(search.evaluations for search in self.searches),
        )

    def _make_searches(self, players: int) -> None:
        threads = self.settings.threads
        memory_mb = self.settings.memory_mb / threads
        self._players = 0  # in case Ctrl-C comes between the next two statements
        self.searches = [
            self._search_type(self._new_leaf(players), memory_mb, self.settings)
            for _ in range(threads)
        ]
        self._players = players

    def _new_leaf(self, players: int) -> LeafEvaluator:
        if isinstance(self.settings, PuctSettings):
            return Model(self.settings.model, self.settings.observation)
        assert self.evaluator
        return source_of(self.evaluator).leaf(players, self.settings.threads)

    def _focus(self, state: State, played: Action | None) -> None:
        """Give `state`, which is at the trees' root, a budget of its own."""
        self.state, self._played = state, played
        if played is not None:
            for search in self.searches:
                search.focus_on(played)
        share = max(1, (self.settings.simulations or NO_LIMIT) // len(self.searches))
        self._simulations = min(share, self.searches[0].simulations_needed())
        self._seconds = self.settings.time_allowed
        self.proof = None

    def _simulations_done(self) -> int:
        return min(search.simulations for search in self.searches)

    @contextmanager
    def _on_the_clock(self) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self._spent += time.perf_counter() - started
