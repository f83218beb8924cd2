"""Rollouts: a few moves, each played out many times on the same deals."""

import functools
import itertools
import math
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from .._bots.base import Bot
from .._bots.driver import Driver
from .._bots.registry import mcts_bot, watch
from .._checks import whole_number
from .._planning.evaluator import source_of
from .._planning.planner import Planner
from .._planning.playouts import play_samples
from .._progress import progress_bar
from .._rules.actions import Action
from .._rules.deck import checked_seed, derived_seed
from .._rules.requirements import require_decision
from .._rules.state import State
from .._search.guided import Guided
from .._search.results import Analysis, RankedMove, ranked_move
from .._search.running import SLICE_SECONDS
from .._settings import MctsSettings
from .._workers import Slices, Threads, Workers, count_jobs, to_the_end
from .anytime import anytime_radius

SCOUT = "mcts:simulations=1000"
MOST_GAMES = 10**7
TO_THE_END = 10**6  # rounds
GAMES_A_TASK = 8  # few, so that Ctrl-C or a click is heard soon
GOLDEN_STEP = (math.sqrt(5) - 1) / 2  # its multiples fill the range from 0 to 1 evenly
FALSE_ALARMS = 0.05  # the chance, at most, that any `Lead` of a rollout is ever outside its radius


class Lead(NamedTuple):
    """How much likelier one move is to win than another."""

    size: float
    radius: float  # the true lead is within this of `size`, however often one looks
    always_equal: bool  # in every game, the two moves won alike

    @property
    def is_real(self) -> bool:
        return abs(self.size) > self.radius

    @classmethod
    def of(cls, games: int, total: float, squares: float, moves: int) -> "Lead":
        """From the sum of the games' differences, and the sum of their squares.

        Chance also decides which of the `moves` are compared, so all their pairs share the risk.
        """
        radius = anytime_radius(games, squares, FALSE_ALARMS / (moves * (moves - 1)))
        return cls(total / games, radius, squares < 1e-9)


class _Sums(NamedTuple):
    """Over the games so far."""

    games: int
    figures: NDArray[np.float64]  # [move][wins or margins][seat]
    products: NDArray[np.float64]  # [move][move]: of the mover's wins
    rounds: int  # the most that one played

    def plus(self, other: "_Sums") -> "_Sums":
        figures, products = self.figures + other.figures, self.products + other.products
        return _Sums(self.games + other.games, figures, products, max(self.rounds, other.rounds))


def rollout(
    state: State,
    games: int = 1000,
    seed: int = 0,
    *,
    moves: int | Iterable[Action] = 4,
    rounds: int | None = None,
    spec: str | Bot = SCOUT,
    jobs: int | None = None,
    progress: bool = True,
) -> Analysis:
    """Play each of the best few moves out `games` times, and rank them by the results.

    Args:
        seed: Of the deals. It decides the result, whatever the number of cores.
        moves: How many of the best moves to play out, or which ones.
        rounds: Stop after so many rounds, this one included, and ask the evaluator. The default
            is to play to the end.
        spec: `mcts`, which chooses the moves and how this round goes on. Its evaluator then plays
            every seat.
        jobs: How many threads work. The default is one for each core or, with a model of your
            own, the `threads` of `spec`.
    """

    games = whole_number("games", games, 1, MOST_GAMES)
    count_jobs(jobs)
    rolling = Rollout(state, seed, moves, rounds, spec)
    with progress_bar(
        None, "Rolling out", games, leave=False, unit="game", disable=not progress
    ) as bar:
        to_the_end(rolling.run(games, jobs), lambda: bar.update(rolling.games - bar.n))
    return rolling.analysis()


class Rollout:
    """A rollout that can be read while one thread runs it, and continued."""

    def __init__(
        self,
        state: State,
        seed: int,
        moves: int | Iterable[Action],
        rounds: int | None,
        spec: str | Bot,
        played: Action | None = None,
    ) -> None:
        """`played` is a move to be played out besides the best ones."""
        started = time.perf_counter()
        require_decision(state)
        assert state.to_move is not None
        self._seat, self._players = state.to_move, state.players
        self._key = derived_seed("rollout", checked_seed(seed))
        self._rounds = whole_number(
            "rounds", TO_THE_END if rounds is None else rounds, 1, TO_THE_END
        )
        driver = watch(state, mcts_bot(spec, "a rollout"), played)
        assert isinstance(driver.settings, MctsSettings)
        assert driver.evaluator
        self._source, self._settings = source_of(driver.evaluator), driver.settings
        self._scout, self._played = driver, played
        self._moves = _checked_moves(state, moves)
        self._lines: list[_Lines] = []
        self._planners = threading.local()
        self._sums = _Sums(0, np.zeros(1), np.zeros(1), 1)
        self._seconds = time.perf_counter() - started

    @property
    def games(self) -> int:
        """For each move."""
        return self._sums.games

    def run(self, games: int, jobs: int | None) -> Slices[None]:
        """Go on until each move has had `games`."""
        count = count_jobs(jobs or (self._settings.threads if self._source.model else None))
        while not self._lines:
            started = time.perf_counter()
            if self._scout.think(SLICE_SECONDS):
                self._lines = _expected_lines(self._scout, self._moves, self._played)
            self._seconds += time.perf_counter() - started
            yield
        ahead = 4 * count if count > 1 else 1  # a lone thread does each task as it is submitted
        with closing(Threads(count) if count > 1 else Workers()) as workers:
            starts = iter(range(self.games, games, GAMES_A_TASK))
            tasks: list[Future[_Sums]] = []
            while self.games < games:
                started = time.perf_counter()
                for start in itertools.islice(starts, ahead - len(tasks)):
                    numbers = range(start, min(start + GAMES_A_TASK, games))
                    tasks.append(workers.submit(self._play, numbers, count))
                # Adding them in order makes the sums the same on any number of threads.
                if wait(tasks[:1], SLICE_SECONDS).done:
                    self._sums = self._sums.plus(tasks.pop(0).result())
                self._seconds += time.perf_counter() - started
                yield

    def _play(self, numbers: range, threads: int) -> _Sums:
        """Moves that end the round alike share their games."""
        games = [[(lines.ending_of(n), n) for n in numbers] for lines in self._lines]
        wanted: dict[State, list[int]] = defaultdict(list)
        for ending, number in dict.fromkeys(itertools.chain(*games)):
            wanted[ending].append(number)
        results: dict[tuple[State, int], NDArray[np.float32]] = {}
        furthest = 1
        for ending, its in wanted.items():
            ended = not ending.display
            figures, rounds = play_samples(
                self._planner(threads), ending, self._rounds - ended, self._key, its
            )
            results.update(zip(itertools.product([ending], its), figures, strict=True))
            furthest = max(furthest, rounds + ended)
        table = np.array([[results[game] for game in each] for each in games], np.float64)
        wins = table[:, :, 0, self._seat]
        return _Sums(len(numbers), table.sum(axis=1), wins @ wins.T, furthest)

    def _planner(self, threads: int) -> Planner:
        """This thread's."""
        if not hasattr(self._planners, "own"):
            leaf, settings = self._source.leaf(self._players, threads), self._settings
            self._planners.own = Planner(leaf, settings.margin_weight, settings.temperature)
        return cast(Planner, self._planners.own)

    def analysis(self) -> Analysis:
        """It needs at least one game."""
        sums, moves = self._sums, []
        for index, lines in enumerate(self._lines):
            wins, margins = (sums.figures[index] / sums.games).tolist()
            variance = max(sums.products[index, index] / sums.games - wins[self._seat] ** 2, 0)
            error = math.sqrt(variance / (sums.games - 1)) if sums.games > 1 else math.nan
            figures = wins, margins, sums.games, error
            moves.append(ranked_move(lines.likeliest, self._seat, *figures))
        moves.sort(key=self._utility, reverse=True)
        blends = any(lines.blend for lines in self._lines)
        games = sums.games * len(moves)
        return Analysis(tuple(moves), games, sums.rounds, False, self._seconds, blends)

    def lead(self, action: Action, over: Action) -> Lead:
        """Of one move over another, on the same deals. It needs at least one game."""
        games, figures, products, _ = self._sums
        actions = [lines.likeliest[0] for lines in self._lines]
        signs = np.array([(each == action) - (each == over) for each in actions])
        total, squares = signs @ figures[:, 0, self._seat], signs @ products @ signs
        return Lead.of(games, float(total), float(squares), len(actions))

    def _utility(self, move: RankedMove) -> float:
        return move.win + self._settings.margin_weight * move.margin


class _Lines:
    """The ways in which the round may go on from one move."""

    def __init__(self, state: State, lines: Sequence[tuple[float, tuple[Action, ...]]]) -> None:
        self.likeliest, self.blend = lines[0][1], len(lines) > 1
        self._endings = [functools.reduce(State.apply, line, state) for _, line in lines]
        self._bounds = np.cumsum([chance for chance, _ in lines])

    def ending_of(self, game: int) -> State:
        share = (game + 0.5) * GOLDEN_STEP % 1 * self._bounds[-1]
        return self._endings[int(self._bounds.searchsorted(share))]


def _checked_moves(state: State, moves: int | Iterable[Action]) -> int | list[Action]:
    if not isinstance(moves, Iterable) or isinstance(moves, str):
        return whole_number("moves, unless it is a list of actions,", moves, 1, 10**6)
    if not (given := list(moves)):
        raise ValueError("moves is empty: name a move, or say how many")
    for action in given:
        state.apply(action)
    return list(dict.fromkeys(state.parse(str(action)) for action in given))


def _expected_lines(
    scout: Driver, moves: int | list[Action], played: Action | None
) -> list[_Lines]:
    search = scout.searches[0]
    assert isinstance(search, Guided)
    if isinstance(moves, int):
        moves = [move.action for move in scout.analysis().moves[:moves]]
    actions = dict.fromkeys(moves if played is None else [*moves, played])
    return [_Lines(scout.state, search.lines(action)) for action in actions]
