"""Asking a user's evaluator, and checking what it answers."""

import reprlib
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._rules.state import State

LARGEST_MARGIN = 10_000  # points: far beyond any game's, and safe to add up in float32
ROUNDING = 1e-4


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


def ask(model: Any, states: list[State]) -> tuple[Figures, Figures]:
    """The model's wins, scaled to sum to 1 in each position, and its margins."""
    shape = len(states), states[0].players
    is_batched = hasattr(model, "evaluate_many")
    try:
        answer = model.evaluate_many(states) if is_batched else [model(each) for each in states]
    except Exception as error:
        error.add_note(f"This came from the evaluator {label_of_model(model)}.")
        raise
    if is_batched:
        wins, margins = _read_batch(answer, shape)
    elif all(isinstance(each, Value) for each in answer):
        wins, margins = _read_batch(tuple(zip(*answer, strict=True)), shape)
    else:
        wins, margins = np.array([_read_chances(each, shape[1]) for each in answer]), None
    wins = wins.clip(0, 1)
    totals = wins.sum(axis=1, keepdims=True)
    shares = np.divide(wins, totals, out=np.full(shape, 1 / shape[1]), where=totals > 0)
    wins = np.where(abs(totals - 1) < ROUNDING, wins, shares)
    margins = np.zeros(shape) if margins is None else margins
    return wins.astype(np.float32), margins.astype(np.float32)


def label_of_model(model: object) -> str:
    return getattr(model, "__name__", type(model).__name__)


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
