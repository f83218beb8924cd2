"""Asking a user's evaluator, and checking what it answers."""

import reprlib
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._rules.state import State
from .._settings import MARGIN_WEIGHT

LARGEST_MARGIN = 10_000  # points: far beyond any game's, and safe to add up in float32
ROUNDING = 1e-4
LEAST_CHANCE = 1e-12  # keeps the log-odds of a certain result finite
LOG_ODDS_A_POINT = 0.12  # of a win, in a usual position


class Value(NamedTuple):
    """What a position is worth, with a figure for each seat."""

    wins: tuple[float, ...]  # the chance to win, with ties shared
    margins: tuple[float, ...]  # the expected final lead over the best rival, in points


EvaluationFunction: TypeAlias = Callable[[State], ArrayLike | Value]
Figures: TypeAlias = NDArray[np.float32]


@runtime_checkable
class BatchEvaluator(Protocol):
    """A model that a search can use: it is asked about positions between rounds."""

    def evaluate_many(self, states: list[State], /) -> tuple[ArrayLike, ArrayLike | None]:
        """Chances to win and final margins, each (len(states), players). Margins may be None."""


class UsersModel:
    """A user's model, which may not be safe for threads, and what has been seen of its answers."""

    def __init__(self, model: Any) -> None:
        self._model, self._turn = model, threading.RLock()
        self.label: str = getattr(model, "__name__", type(model).__name__)
        self.is_batched = hasattr(model, "evaluate_many")
        self.gives_margins = True  # until an answer has none

    def __reduce__(self) -> tuple[Any, ...]:
        return UsersModel, (self._model,), {"gives_margins": self.gives_margins}

    def ask_in_turn(self, states: list[State]) -> tuple[Figures, Figures]:
        with self._turn:
            return self.ask(states)

    def ask(self, states: list[State]) -> tuple[Figures, Figures]:
        """Its wins, scaled to sum to 1 in each position, and its margins, or else zeros."""
        shape = len(states), states[0].players
        wins, margins = self._checked(self._answer(states), shape)
        wins = wins.clip(0, 1)
        totals = wins.sum(axis=1, keepdims=True)
        shares = np.divide(wins, totals, out=np.full(shape, 1 / shape[1]), where=totals > 0)
        wins = np.where(abs(totals - 1) < ROUNDING, wins, shares)
        if margins is None:
            margins, self.gives_margins = np.zeros(shape), False
        return wins.astype(np.float32), margins.astype(np.float32)

    def _answer(self, states: list[State]) -> Any:
        try:
            if self.is_batched:
                return self._model.evaluate_many(states)
            return [self._model(state) for state in states]
        except Exception as error:
            error.add_note(f"This came from the evaluator {self.label}.")
            raise

    def _checked(
        self, answer: Any, shape: tuple[int, int]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
        if self.is_batched:
            return _read_batch(answer, shape)
        if all(isinstance(each, Value) for each in answer):
            return _read_batch(tuple(zip(*answer, strict=True)), shape)
        return np.array([_read_chances(each, shape[1]) for each in answer]), None


def leads_of(wins: Figures, margins: Figures, seat: int) -> NDArray[np.float64]:
    """The seat's utility in each of some like positions, in points, so that differences add up.

    A chance to win flattens out near 0 and 1, and its log-odds do not. The margins give the rate
    of exchange with points, and they take over as the result becomes certain.
    """
    own, margin = wins[:, seat].astype(float), margins[:, seat].astype(float)
    others = np.delete(wins, seat, axis=1).sum(axis=1, dtype=float)
    log_odds = np.log((own + LEAST_CHANCE) / (others + LEAST_CHANCE))
    if not margin.std() or not log_odds.std():
        return np.asarray(margin + log_odds / LOG_ODDS_A_POINT)
    log_odds_a_point = log_odds.std() / margin.std()
    win_weight = log_odds_a_point * own.mean() * others.mean()  # what a point adds to the win
    leads = win_weight * log_odds / log_odds_a_point + MARGIN_WEIGHT * margin
    return np.asarray(leads / (win_weight + MARGIN_WEIGHT))


def _read_chances(answer: object, players: int) -> NDArray[np.float64]:
    chances = _numbers(answer)
    if chances is None or chances.shape != (players,) or not all((chances >= 0) & (chances <= 1)):
        raise ValueError(
            f"the evaluator must return {players} numbers from 0 to 1, one for each seat, "
            f"but returned {reprlib.repr(answer)}"
        )
    return chances


def _read_batch(
    answer: object, shape: tuple[int, int]
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        found = f"one array, {answer.shape}" if hasattr(answer, "shape") else reprlib.repr(answer)
        raise ValueError(
            f"the evaluator's evaluate_many must return (wins, margins), two arrays of shape "
            f"{shape}, or (wins, None), but returned {found}"
        )
    wins = _read_figures("wins", answer[0], shape, 0, 1)
    if answer[1] is None:
        return wins, None
    return wins, _read_figures("margins", answer[1], shape, -LARGEST_MARGIN, LARGEST_MARGIN)


def _read_figures(
    what: str, given: object, shape: tuple[int, int], lowest: int, highest: int
) -> NDArray[np.float64]:
    figures = _numbers(given)
    if figures is None or figures.shape != shape:
        found = reprlib.repr(given) if figures is None else figures.shape
        raise ValueError(
            f"the evaluator's {what} must be numbers in the shape {shape}, "
            f"a row for each state and a column for each seat, not {found}"
        )
    fits = (figures >= lowest - ROUNDING) & (figures <= highest + ROUNDING)
    if not fits.all():
        row, seat = np.argwhere(~fits)[0]
        found = "NaN" if np.isnan(figures[row, seat]) else f"{figures[row, seat]:g}"
        raise ValueError(
            f"the evaluator's {what} must be finite numbers from {lowest:,} to {highest:,}, "
            f"but {what}[{row}, {seat}] is {found}"
        )
    return figures


def _numbers(given: object) -> NDArray[np.float64] | None:
    try:
        return np.asarray(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        return None


Value.__module__ = BatchEvaluator.__module__ = "fivetowers"
