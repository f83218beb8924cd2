"""The evaluator as users hold it, and the shortlist of moves that it gives."""

from __future__ import annotations

import itertools
import pickle
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .._checks import whole_number
from .._evaluation.answers import BatchEvaluator, EvaluationFunction, Value
from .._rules.actions import Action
from .._rules.deck import checked_seed, derived_seed
from .._rules.requirements import as_states, require_decision, require_state
from .._rules.state import State
from .._settings import MARGIN_WEIGHT
from .._storage.files import FilePath
from .lookahead import Lookahead
from .sources import Source

EvaluatorLike: TypeAlias = FilePath | BatchEvaluator | EvaluationFunction
MOST_BUILDS_TRIED = 2000


@final
class Evaluator:
    """An evaluation function. `fivetowers.evaluator` makes one, and threads may share it."""

    def __init__(self, source: EvaluatorLike = "network", *, seed: int = 0) -> None:
        self._source = source_of(source)
        self._seed, self._calls = checked_seed(seed), itertools.count()
        self._idle: dict[int, list[Lookahead]] = defaultdict(list)  # by the number of players

    def __init_subclass__(cls) -> None:
        raise TypeError("do not subclass Evaluator: any object with evaluate_many(states) will do")

    @property
    def source(self) -> EvaluatorLike:
        """What it was made from."""
        given: EvaluatorLike = self._source.given
        return given

    def evaluate(self, state: State) -> Value:
        """In the middle of a round, this is the value with best play to the round's end."""
        wins, margins = self.evaluate_many([state])
        return Value(tuple(wins[0].tolist()), tuple(margins[0].tolist()))

    def evaluate_many(
        self, states: Iterable[State]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The wins and the margins, each of shape (len(states), players)."""
        batch = as_states(states)
        if not batch:
            return np.empty((0, 2)), np.empty((0, 2))
        players = require_state(batch[0]).players
        try:
            lookahead = self._idle[players].pop()
        except IndexError:
            lookahead = Lookahead(self._source.leaf(players))
        key = derived_seed("evaluate", self._seed, next(self._calls))
        figures = lookahead.evaluate_many(batch, key)
        self._idle[players].append(lookahead)
        return figures

    def __repr__(self) -> str:
        return f"<Evaluator {self._source.label}>"

    def __getstate__(self) -> tuple[bytes, int]:
        import cloudpickle  # a review holds its evaluator, which may be a lambda

        return cloudpickle.dumps(self._source), self._seed

    def __setstate__(self, state: tuple[bytes, int]) -> None:
        Evaluator.__init__(self, seed=state[1])
        self._source = pickle.loads(state[0])


def evaluator(source: EvaluatorLike = "network", *, seed: int = 0) -> Evaluator:
    """The shipped network, "heuristic", "rollouts", a weights file, or a model of your own.

    `seed` matters only to "rollouts", which plays one new random game for each position.
    """
    return Evaluator(source, seed=seed)


def source_of(given: EvaluatorLike) -> Source:
    return given._source if isinstance(given, Evaluator) else Source(given)  # noqa: SLF001


def steady_value(given: EvaluatorLike, state: State) -> Value:
    """As `evaluate`, but the same each time: rollouts are averaged."""
    figures = Lookahead(source_of(given).steady_leaf(state.players)).evaluate_many((state,), 0)
    return Value(*(tuple(each[0].tolist()) for each in figures))


def weights_digest(given: EvaluatorLike, players: int) -> str | None:
    """Tells one network from another. None for other evaluators."""
    weights = source_of(given).weights(players)
    return weights.digest if weights else None


def shortlist(state: State, width: int = 8, evaluator: EvaluatorLike = "network") -> list[Action]:
    """The `width` most promising actions, best first. It is quick however many are legal."""
    require_decision(state)
    width = whole_number("width", width, 1, 10**6)
    lookahead = Lookahead(source_of(evaluator).steady_leaf(state.players))
    ranked = lookahead.ranked_actions(state, width, 0)
    # The beam search keeps 16 builds at most. For more, others are evaluated one by one.
    others = _except(state.legal_actions(), ranked) if len(ranked) < width else ()
    if rest := list(itertools.islice(others, max(width, MOST_BUILDS_TRIED))):
        actions = ranked + rest
        wins, margins = lookahead.evaluate_many(tuple(map(state.apply, actions)), 0)
        utilities = (wins + MARGIN_WEIGHT * margins)[:, state.to_move]
        ranked = [actions[index] for index in np.argsort(-utilities, kind="stable")]
    return ranked[:width]


def _except(actions: Iterable[Action], known: list[Action]) -> Iterable[Action]:
    return (action for action in actions if action not in known)


Evaluator.__module__ = "fivetowers"
