"""The bots that search: `uct`, `expectimax` and `mcts`."""

import dataclasses
import itertools
import math
import threading
import time
from dataclasses import dataclass
from typing import Any, ClassVar

from .._evaluation.leaf import Evaluator, FunctionEvaluator
from .._evaluation.network.network import Network
from .._evaluation.network.weights import shipped_weights, users_weights
from .._evaluation.rollouts import Rollouts
from .._rules.actions import Action
from .._rules.state import State
from .._search.endgame import solve_within
from .._search.expectimax import Expectimax
from .._search.guided import Guided
from .._search.mcts import Search
from .._search.results import Analysis, RankedMove, Unsolvable
from .._search.rounds import POINT_WORTH
from .._search.running import pooled_moves, run_searches
from .._search.uct import Uct
from .base import BuiltInBot, require_decision

DEFAULT_MEMORY_MB = 256
NO_LIMIT = 2**62
SEARCH_OPTIONS = ("seed", "seconds", "simulations", "threads", "memory_mb", "evaluator", "weights")


class SearchBot(BuiltInBot):
    """A bot that ranks the moves by a compiled search, with a tree for each thread."""

    default_evaluator: ClassVar[str] = "network"
    default_seconds: ClassVar[float] = 0.5

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        super().__init__(name, options)
        self._evaluator = options.get(
            "evaluator", "network" if "weights" in options else self.default_evaluator
        )
        if "weights" in options and self._evaluator != "network":
            raise ValueError("weights are for evaluator=network")
        self._weights = users_weights(options["weights"]) if "weights" in options else None
        self._searches: list[Search] = []
        self._players = 0  # for whom the searches were made
        self._thinking = threading.RLock()
        self._in_search = False

    def choose(self, state: State) -> Action:
        require_decision(state)
        first, *others = itertools.islice(state.legal_actions(), 2)
        if not others:
            return first
        return self._think(state, to_choose=True).moves[0].action

    def analyse(self, state: State) -> Analysis:
        require_decision(state)
        return self._think(state, to_choose=False)

    def _think(self, state: State, to_choose: bool) -> Analysis:
        with self._thinking:
            if self._in_search:
                raise RuntimeError("a bot's evaluator cannot call the same bot")
            try:  # with no `finally`, which Ctrl-C could cut short
                self._in_search = True
                analysis = self._search(state, time.perf_counter(), to_choose)
                self._in_search = False
            except BaseException:
                self._in_search, self._players = False, 0  # the trees may be half built
                raise
            self._simulations_done += analysis.simulations
            return analysis

    def _search(self, state: State, started: float, to_choose: bool) -> Analysis:
        self._begin(state)
        run_searches(self._searches, self._simulations_each(), started + self._seconds())
        return self._findings(started)

    def _findings(self, started: float) -> Analysis:
        return Analysis(
            moves=tuple(sorted(pooled_moves(self._searches), key=self._preference, reverse=True)),
            simulations=sum(search.simulations for search in self._searches),
            rounds=max(search.rounds for search in self._searches),
            proven=False,
            seconds=time.perf_counter() - started,
            _hedged=any(isinstance(each, Guided) and each.hedges for each in self._searches),
        )

    def _begin(self, state: State) -> None:
        if self._players != state.players:
            threads = self._options.get("threads", 1)
            memory_mb = self._options.get("memory_mb", DEFAULT_MEMORY_MB) / threads
            self._searches = [
                self._new_search(self._new_evaluator(state.players), memory_mb)
                for _ in range(threads)
            ]
            self._players = state.players
        for thread, search in enumerate(self._searches):
            self._begin_one(search, state, self._key(state, thread))

    def _new_evaluator(self, players: int) -> Evaluator:
        if callable(self._evaluator):
            return FunctionEvaluator(self._evaluator)
        if self._evaluator != "network":
            return Rollouts() if self._evaluator == "rollouts" else Evaluator()
        weights = self._weights or shipped_weights(players)
        if weights.players != players:
            raise ValueError(
                f"{self._options['weights']} was trained for {weights.players} players, "
                f"but this game has {players}"
            )
        return Network(weights.matrix)

    def _seconds(self) -> float:
        default = math.inf if "simulations" in self._options else self.default_seconds
        return float(self._options.get("seconds", default))

    def _simulations_each(self) -> int:
        return max(1, int(self._options.get("simulations", NO_LIMIT)) // len(self._searches))

    def _new_search(self, evaluator: Evaluator, memory_mb: float) -> Search:
        raise NotImplementedError

    def _begin_one(self, search: Search, state: State, key: int) -> None:
        search.begin(state, key)

    def _preference(self, move: RankedMove) -> Any:
        return move.win + POINT_WORTH * move.margin


class UctBot(SearchBot):
    """Textbook MCTS: UCB1, and random rollouts."""

    known_options = (*SEARCH_OPTIONS, "exploration")
    default_evaluator = "rollouts"

    def _new_search(self, evaluator: Evaluator, memory_mb: float) -> Search:
        return Uct(evaluator, memory_mb, self._options.get("exploration", math.sqrt(0.5)))

    def _preference(self, move: RankedMove) -> Any:
        return move.visits, move.win


class ExpectimaxBot(SearchBot):
    """A fixed depth in rounds, with the same samples of deals for every move."""

    known_options: ClassVar[tuple[str, ...]] = (*SEARCH_OPTIONS, "rounds", "samples")
    default_seconds = math.inf
    default_rounds: ClassVar[int] = 2
    DEFAULT_SAMPLES = 32

    def _new_search(self, evaluator: Evaluator, memory_mb: float) -> Search:
        return Expectimax(evaluator, memory_mb, self._options.get("rounds", self.default_rounds))

    def _simulations_each(self) -> int:
        search = self._searches[0]
        assert isinstance(search, Expectimax)
        if self._options.get("rounds", self.default_rounds) == 1:
            return 0
        has_budget = self._options.keys() & {"seconds", "simulations"}
        samples = int(self._options.get("samples", 10**9 if has_budget else self.DEFAULT_SAMPLES))
        samples_each = math.ceil(samples / len(self._searches))
        return min(samples_each * search.ending_count, super()._simulations_each())


@dataclass(frozen=True)
class Tuning:
    """The settings of `mcts`. The depth study measures what each is worth."""

    deepening: float = 128  # samples before they look two rounds on; four times as many for three
    prior_samples: float = 10  # how many samples the evaluator's own value counts for
    exploration: float = 6.5  # points: twice the noise of one sample, between two moves
    widening: float = 12  # a node keeps this many deals, times the root of its visits
    doubt: float = 0.75  # points: how far a rival's view of a bid may be from ours
    shares_deals: bool = True  # sibling moves meet the same deals
    transposes: bool = True  # auctions that stand alike share their subtree
    solves: bool = True  # the exact solver plays the end


class MctsBot(SearchBot):
    """MCTS guided by the learned evaluator, with the exact solver for the end."""

    known_options = SEARCH_OPTIONS
    SOLVER_SHARE = 0.5  # of the time, before it gives way to the search
    SOLVER_STEPS_A_SIMULATION = 10

    def __init__(self, name: str, options: dict[str, Any], tuning: Tuning | None = None) -> None:
        super().__init__(name, options)
        self._tuning = tuning or Tuning()

    def _search(self, state: State, started: float, to_choose: bool) -> Analysis:
        if self._tuning.solves:
            steps = self._options.get("simulations", 10**12) * self.SOLVER_STEPS_A_SIMULATION
            try:
                return solve_within(state, self._seconds() * self.SOLVER_SHARE, steps, to_choose)
            except Unsolvable:
                pass
        return super()._search(state, started, to_choose)

    def _new_search(self, evaluator: Evaluator, memory_mb: float) -> Search:
        return Guided(evaluator, memory_mb, self._tuning)

    def _unhedged(self) -> "MctsBot":
        """A new bot that expects every rival's best bid."""
        return type(self)(self._name, self._options, dataclasses.replace(self._tuning, doubt=0))

    def _with_seed(self, seed: int) -> BuiltInBot:
        return type(self)(self._name, self._options | {"seed": seed}, self._tuning)

    def __repr__(self) -> str:
        usual = dataclasses.asdict(Tuning())
        changes = [f"{k}={v}" for k, v in dataclasses.asdict(self._tuning).items() if v != usual[k]]
        return " with ".join([super().__repr__(), *changes])

    def __reduce__(self) -> tuple[Any, ...]:
        if self._tuning == Tuning():
            return super().__reduce__()
        return MctsBot, (self._name, self._options, self._tuning)
