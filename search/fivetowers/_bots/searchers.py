"""The policies that search, with their settings: `uct`, `expectimax` and `mcts`."""

import itertools
import math
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from .._planning.evaluator import Evaluator, source_of
from .._planning.planner import MARGIN_WEIGHT, TEMPERATURE
from .._rules.actions import Action
from .._rules.state import State
from .._search.endgame import solve_within
from .._search.expectimax import Expectimax
from .._search.guided import Guided
from .._search.mcts import Search
from .._search.results import Analysis, RankedMove, Unsolvable
from .._search.rounds import RoundSearch
from .._search.running import pooled_moves, run_searches
from .._search.uct import Uct
from .base import Policy

NO_LIMIT = 2**62


class Searcher(Policy):
    """Ranks the moves by a compiled search, with a tree for each thread."""

    search_type: ClassVar[type[Search]]
    usual_seconds: ClassVar[float] = 0.5  # when no budget is given
    defaults: ClassVar[dict[str, Any]] = {
        "seed": 0,
        "seconds": None,
        "simulations": None,
        "threads": 1,
        "memory_mb": 256,
        "evaluator": "network",
        "weights": None,
    }

    def __init__(self, name: str, options: Mapping[str, Any], evaluator: Evaluator | None) -> None:
        super().__init__(name, options, evaluator)
        weights = self.settings["weights"]
        if weights and options.get("evaluator", "network") != "network":
            raise ValueError("weights are for evaluator=network")
        self.evaluator: Evaluator = evaluator or Evaluator(
            Path(weights) if weights else self.settings["evaluator"]
        )
        self.searches: list[Search] = []
        self._players = 0  # for whom the searches were made

    def choose(self, state: State) -> Action:
        first, *others = itertools.islice(state.legal_actions(), 2)
        return self.analyse(state, best_only=True).moves[0].action if others else first

    def analyse(self, state: State, best_only: bool = False) -> Analysis:
        started = time.perf_counter()
        if proof := self.prove(state, best_only):
            return proof
        self.begin(state)
        run_searches(self.searches, self.simulations_each(), started + self.seconds())
        analysis = self.findings(time.perf_counter() - started)
        self.simulations += analysis.simulations
        return analysis

    def prove(self, state: State, best_only: bool) -> Analysis | None:
        return None

    def begin(self, state: State) -> None:
        if self._players != state.players:
            source, threads = source_of(self.evaluator), self.settings["threads"]
            memory_mb = self.settings["memory_mb"] / threads
            self._players = 0  # in case Ctrl-C comes between the next two statements
            self.searches = [
                self.search_type(source.leaf(state.players), memory_mb, self.settings)
                for _ in range(threads)
            ]
            self._players = state.players
        for thread, search in enumerate(self.searches):
            self.begin_one(search, state, self.key(state, thread))

    def begin_one(self, search: Search, state: State, key: int) -> None:
        search.begin(state, key)

    def seconds(self) -> float:
        default = math.inf if self.settings["simulations"] else self.usual_seconds
        return float(self.settings["seconds"] or default)

    def simulations_each(self) -> int:
        return max(1, int(self.settings["simulations"] or NO_LIMIT) // len(self.searches))

    def findings(self, seconds: float) -> Analysis:
        first = self.searches[0]
        return Analysis(
            moves=tuple(sorted(pooled_moves(self.searches), key=self.preference, reverse=True)),
            simulations=sum(search.simulations for search in self.searches),
            rounds=max(search.rounds for search in self.searches),
            seconds=seconds,
            softmax_rivals=isinstance(first, RoundSearch) and first.has_softmax_rivals,
        )

    def preference(self, move: RankedMove) -> Any:
        return move.win + self.settings["margin_weight"] * move.margin


class UctSearcher(Searcher):
    """Textbook MCTS: UCB1, and random rollouts."""

    search_type = Uct
    defaults: ClassVar[dict[str, Any]] = Searcher.defaults | {
        "evaluator": "rollouts",
        "exploration": math.sqrt(0.5),  # the constant of UCB1, in chances to win
        "widening": 2,  # a node keeps this many deals, times the root of its visits
        "build_widening": 2,  # the same for builds
    }

    def preference(self, move: RankedMove) -> Any:
        return move.visits, move.win


class ExpectimaxSearcher(Searcher):
    """A fixed depth in rounds, with the same samples of deals for every move."""

    search_type = Expectimax
    usual_seconds = math.inf
    usual_samples: ClassVar[int] = 32  # when no budget is given
    defaults: ClassVar[dict[str, Any]] = Searcher.defaults | {
        "rounds": 2,  # this one included
        "samples": None,
        "width": 8,  # builds that are evaluated for each bid
        "margin_weight": MARGIN_WEIGHT,
        "temperature": 0,  # as in the textbook, every rival makes their best bid
        "overlook": "",  # powers, or "tear", that it does not think of: "tree+tear"
    }

    def begin_one(self, search: Search, state: State, key: int) -> None:
        assert isinstance(search, Expectimax)
        overlooked = self.overlooked(state)
        search.overlook(powers=overlooked - {"tear"}, tear_downs="tear" in overlooked)
        search.begin(state, key)

    def overlooked(self, state: State) -> set[str]:
        return set(filter(None, self.settings["overlook"].split("+")))

    def simulations_each(self) -> int:
        search = self.searches[0]
        assert isinstance(search, Expectimax)
        if self.settings["rounds"] == 1:
            return 0
        has_budget = self.settings["seconds"] or self.settings["simulations"]
        samples: int = self.settings["samples"] or (10**9 if has_budget else self.usual_samples)
        samples_each = math.ceil(samples / len(self.searches))
        return min(samples_each * search.ending_count, super().simulations_each())


class MctsSearcher(Searcher):
    """MCTS guided by an evaluator, with the exact solver for the end."""

    SOLVER_SHARE = 0.5  # of the time, before it gives way to the search
    SOLVER_STEPS_A_SIMULATION = 10

    search_type = Guided
    defaults: ClassVar[dict[str, Any]] = Searcher.defaults | {
        "exploration": 6.5,  # points: twice the noise of one sample, between two moves
        "prior_samples": 10,  # how many samples the evaluator's own value counts for
        "deepening": 32,  # samples before they look two rounds on; three times as many for three
        "width": 6,  # builds that are evaluated for each bid of the root
        "temperature": TEMPERATURE,  # points: of the softmax by which rivals are expected to bid
        "margin_weight": MARGIN_WEIGHT,
        "shared_deals": True,  # common random numbers: sibling moves meet the same deals
        "solver": True,
    }

    def prove(self, state: State, best_only: bool) -> Analysis | None:
        if self.settings["solver"]:
            steps = (self.settings["simulations"] or 10**12) * self.SOLVER_STEPS_A_SIMULATION
            with suppress(Unsolvable):
                return solve_within(state, self.seconds() * self.SOLVER_SHARE, steps, best_only)
        return None
