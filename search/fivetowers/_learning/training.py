"""A training run: self-play on every core, one learner, and a checkpoint now and then.

The games of a batch are played with the weights as they stood before the previous batch was
learned. Playing and learning can then overlap, and the result is the same on any number of cores.
"""

import contextlib
import dataclasses
import math
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._checks import real_number, whole_number
from .._evaluation.heuristic import Heuristic
from .._evaluation.network.architecture import ARCHITECTURE, LAYER_ROWS, SHAPE, aligned_zeros
from .._evaluation.network.network import Network
from .._evaluation.network.quantised import Quantised, quantised
from .._evaluation.network.weights import (
    LARGEST_WEIGHT,
    Matrix,
    Weights,
    load_weights,
    save_weights,
    shipped_weights,
)
from .._names import DEFAULT_POWERS
from .._progress import progress_bar
from .._rules.deck import checked_seed, derived_seed
from .._rules.position_dict import read_house, read_powers, read_seats
from .._rules.state import State
from .._storage.files import FilePath, users_path, write_bytes
from .._storage.locks import locked
from .._workers import Threads, Workers, count_jobs, open_workers
from .curve import Training
from .duel import duel
from .examples import play_games
from .learner import learn

GAMES_A_TASK = 32
# A long run has larger batches, so that more workers have a task.
FEWEST_TASKS_A_BATCH, MOST_TASKS_A_BATCH = 4, 64
BATCHES_A_RUN = 200  # at least, if those limits allow
GAMES_A_FURTHER_DEAL = 10_000  # from random weights, errors are large and a few deals show them
GAMES_A_CHECKPOINT = 20_480
GAMES_A_SHORT_CHECKPOINT = 2560  # in a short run, for the sake of its curve
SHORT_RUN = 100_000  # games
GAMES_A_CURVE_POINT = 240  # against `greedy`
LAST_RATE_SHARE = 0.02  # the learning rate falls in a straight line to this share of itself


@dataclass(frozen=True)
class Recipe:
    """Everything that decides which weights a run ends with."""

    players: int = 2
    games: int = 200_000
    seed: int = 0
    rate: float = 0.006
    decay: float = 0.3  # lambda
    start: str | None = None  # a weights file, or "shipped"; random weights if None
    powers: list[str] | None = None  # mostly all four, and sometimes a mix, if None
    house: list[str] | None = None  # mostly none, and sometimes a mix, if None

    def __post_init__(self) -> None:
        read_seats(self.players)
        checked_seed(self.seed)
        whole_number("games", self.games, 1, 10**9)
        real_number("the rate", self.rate, 1e-12, 0.03)
        real_number("lambda", self.decay, 0, 1)

    @property
    def rules(self) -> tuple[int | None, int | None]:
        """The powers and the house rules, as the core has them."""
        return (
            None if self.powers is None else read_powers(self.powers),
            None if self.house is None else read_house(self.house),
        )

    @property
    def batch(self) -> int:
        """In games."""
        tasks = self.games // (BATCHES_A_RUN * GAMES_A_TASK)
        return GAMES_A_TASK * min(max(tasks, FEWEST_TASKS_A_BATCH), MOST_TASKS_A_BATCH)

    def most_deals(self, played: int) -> int:
        """Of which a target is the mean."""
        return 1 + played // GAMES_A_FURTHER_DEAL if self.start is None else 100


def train(
    out: FilePath,
    *,
    players: int = Recipe.players,
    games: int = Recipe.games,
    seed: int = Recipe.seed,
    rate: float = Recipe.rate,
    decay: float = Recipe.decay,
    start: FilePath | None = None,
    powers: Iterable[str] | None = None,
    house: Iterable[str] | None = None,
    minutes: float = math.inf,
    jobs: int | None = None,
    scheduler: object = None,
    progress: bool = True,
) -> Training:
    """Train an evaluator by self-play. The same call resumes from the checkpoint in `out`.

    Args:
        out: The weights file, which a bot plays with `weights=`. `out`.svg gets the curve.
        rate: Of learning, at the start. It falls steadily.
        decay: Lambda: 0 learns from the next round's forecast, and 1 from the final scores.
        start: Weights to begin with, or "shipped". The default is random ones.
        powers: Those of every game. By default most games have all four, and some a mix.
        house: The house rules of every game. By default most games have none, and some a mix.
        minutes: Pause at the first checkpoint after this long.
        jobs: How many threads work. The default is one for each core.
        scheduler: A Dask `Client` or a scheduler's address, whose workers play the games.
    """
    path = users_path(out)
    recipe = Recipe(
        *(players, games, seed, rate, decay),
        start=None if start is None else os.fspath(start),
        powers=None if powers is None else list(State(2, powers).powers),
        house=None if house is None else list(State(2, house=house).house),
    )
    stretch = GAMES_A_SHORT_CHECKPOINT if recipe.games < SHORT_RUN else GAMES_A_CHECKPOINT
    deadline = time.monotonic() + 60 * real_number("minutes", minutes, 0, math.inf)
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(contextlib.closing(Threads(count_jobs(jobs))))
        playing = pool if scheduler is None else stack.enter_context(open_workers(jobs, scheduler))
        stack.enter_context(locked(path))
        weights = _resume(path, recipe) if path.exists() else _begin(path, recipe)
        played: int = weights.training["played"]
        bar = progress_bar(total=recipe.games, initial=played, unit="game", disable=not progress)
        stack.enter_context(bar)
        while played < recipe.games:
            span = range(played, min(played + stretch, recipe.games))
            error = _play_and_learn(weights.matrix, recipe, span, pool, playing, bar)
            played = span.stop
            bar.set_postfix_str(_checkpoint(path, weights, recipe, played, error))
            if time.monotonic() >= deadline:
                break
    training = Training(path, recipe.players, played, recipe.games, weights.training["curve"])
    write_bytes(path.with_name(path.name + ".svg"), training._repr_svg_().encode())
    return training


def _begin(path: Path, recipe: Recipe) -> Weights:
    record: dict[str, Any] = {"recipe": dataclasses.asdict(recipe), "played": 0, "curve": []}
    if recipe.start is None:
        matrix = _random_matrix(recipe.seed)
    else:
        start = _start_weights(recipe.start, recipe.players)
        record["start_digest"] = start.digest
        matrix, record["after"] = _copy(start.matrix), start.training | {"curve": []}
    weights = Weights(matrix, recipe.players, record)
    save_weights(path, weights, "exact")  # a folder that cannot be written fails now, not later
    return weights


def _resume(path: Path, recipe: Recipe) -> Weights:
    saved = load_weights(path)
    before = saved.training.get("recipe", {})
    for key, value in dataclasses.asdict(recipe).items():
        if before.get(key) != value:
            raise ValueError(
                f"{path} was trained with {key} {before.get(key)}, not {value}: give the same "
                "settings to resume, or train into a new file and name this one with --start"
            )
    if recipe.start and (digest := saved.training.get("start_digest")):
        with contextlib.suppress(FileNotFoundError):  # the checkpoint has all that is needed
            if _start_weights(recipe.start, recipe.players).digest != digest:
                raise ValueError(
                    f"{path} began from other weights than {recipe.start} has now: "
                    "train into a new file"
                )
    return dataclasses.replace(saved, matrix=_copy(saved.matrix))


def _start_weights(start: str, players: int) -> Weights:
    return shipped_weights(players) if start == "shipped" else load_weights(start)


def _random_matrix(seed: int) -> Matrix:
    rng = np.random.default_rng(seed)
    spreads = {"towers": 0.04, "players": 0.02, "dense": 0.06}
    parts = [
        rng.normal(0, spread, (LAYER_ROWS[part], SHAPE[1])) for part, spread in spreads.items()
    ]
    # Every stage begins with the same head for the score, and none for the temperature.
    head = np.concatenate([rng.normal(0, 0.1, (2, SHAPE[1])), np.zeros((2, SHAPE[1]))])
    heads = np.tile(head, (LAYER_ROWS["heads"] // len(head), 1))
    expert = np.concatenate([*parts, heads], dtype=np.float32)
    return _copy(np.tile(expert, (ARCHITECTURE["experts"], 1)))


def _copy(matrix: Matrix) -> Matrix:
    copy = aligned_zeros(SHAPE)
    copy[:] = matrix
    return copy


def _for_play(matrix: Matrix) -> Quantised:
    if not np.abs(matrix).max() < LARGEST_WEIGHT:
        raise ValueError("training has diverged since its last checkpoint: try a lower --rate")
    return quantised(matrix)


def _play_and_learn(
    matrix: Matrix,
    recipe: Recipe,
    games: range,
    pool: Workers,
    players: Workers,
    bar: Any,
) -> float:
    """Returns the forecasts' mean error, in points."""
    errors = []
    examples = b""
    # One turn more than there are batches: the last only learns.
    for first in range(games.start, games.stop + recipe.batch, recipe.batch):
        batch = range(first, min(first + recipe.batch, games.stop))
        frozen = players.share(_for_play(matrix))
        learned = first - recipe.batch  # the games before those whose examples are at hand
        rate = recipe.rate * max(1 - learned / recipe.games, LAST_RATE_SHARE)
        order = derived_seed("order", recipe.seed, first)
        learning = examples and pool.submit(learn, matrix, examples, recipe.players, rate, order)
        playing = [
            players.submit(
                play_games,
                frozen,
                recipe.players,
                min(GAMES_A_TASK, batch.stop - game),
                derived_seed("self-play", recipe.seed, game),
                recipe.decay,
                recipe.most_deals(game),
                *recipe.rules,
            )
            for game in batch[::GAMES_A_TASK]
        ]
        examples = b"".join(map(players.result_of, playing))
        if learning:
            errors.append(pool.result_of(learning))
        bar.update(len(batch))
    return sum(errors) / len(errors)


def _checkpoint(path: Path, weights: Weights, recipe: Recipe, played: int, error: float) -> str:
    """Save the weights with a new point on their curve, and say how they are doing."""
    network = Network(_for_play(weights.matrix))
    deals = GAMES_A_CURVE_POINT // recipe.players
    powers = DEFAULT_POWERS if recipe.powers is None else recipe.powers
    start = State(recipe.players, powers, house=recipe.house or ())
    wins, margin = duel(network, Heuristic(), start, deals, derived_seed("curve"))
    weights.training["played"] = played
    weights.training["curve"].append(
        {
            "games": played,
            "error": round(error, 3),
            "wins": round(wins, 3),
            "margin": round(margin, 2),
        }
    )
    save_weights(path, weights, "compact" if played == recipe.games else "exact")
    return f"against greedy: wins {wins:.0%}, margin {margin:+.1f}"
