"""Lessons 7, 8 and 10: learning, and measuring."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..trials import Faults, compare


def lambda_targets(answer: Any) -> Faults:
    def targets(forecasts: list[float], result: float, lam: float, ahead: int = 1) -> list[float]:
        found = [result]
        for index in reversed(range(len(forecasts) - 1)):
            found.insert(0, (1 - lam) * forecasts[index + ahead] + lam * found[0])
        return found

    rng = np.random.default_rng(0)
    inputs = [
        (rng.random(rounds).round(1).tolist(), result, lam)
        for rounds in (3, 1, 2, 6)
        for lam in (0, 1, 0.5, 0.3, 0.9)
        for result in (1, 0, 0.5)
    ]
    mistakes: dict[str, Callable[..., Any]] = {
        "`lam` weighs the next target, not the forecast.": lambda f, r, x: targets(f, r, 1 - x),
        "Use the next forecast, not this one.": lambda f, r, x: targets(f, r, x, ahead=0),
        "It does not use `lam`.": lambda f, r, _: targets(f, r, 0),
        "That list is backwards.": lambda f, r, x: targets(f, r, x)[::-1],
    }
    yield from compare(answer, targets, inputs, mistakes)


def brier(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    inputs = [(rng.random(n).round(1), rng.choice([0, 0.5, 1], n)) for n in (2, 3, 5, 9) * 6]
    mistakes = {
        "Square each gap.": lambda said, won: np.mean(abs(said - won)),
        "It is the mean, not the sum.": lambda said, won: np.sum((said - won) ** 2),
        "Square the gaps before taking their mean.": lambda said, won: np.mean(said - won) ** 2,
    }
    yield from compare(answer, lambda said, won: np.mean((said - won) ** 2), inputs, mistakes)


def elo(answer: Any) -> Faults:
    inputs = [(share / 100,) for share in (50, 75, *range(3, 100, 4))]
    mistakes = {
        "The logarithm is to base 10.": lambda share: 400 * math.log(share / (1 - share)),
        "The better side's Elo is positive.": lambda share: 400 * math.log10(1 / share - 1),
    }
    yield from compare(answer, lambda x: 400 * math.log10(x / (1 - x)), inputs, mistakes)


def false_alarm(answer: Any) -> Faults:
    mistakes = {
        "That is how many false alarms to expect, and it can pass 1.": lambda count: 0.05 * count,
        "That is the chance of no false alarm.": lambda count: 0.95**count,
        "That is the chance that all of them mislead.": lambda count: 0.05**count,
    }
    inputs = [(count,) for count in range(1, 40)]
    yield from compare(answer, lambda count: 1 - 0.95**count, inputs, mistakes)


def relu_backward(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    shapes = [(3,), (2, 3), (4, 2)] * 8
    inputs = [tuple(rng.integers(-20, 20, (2, *shape)) / 10 + 0.05) for shape in shapes]
    mistakes: dict[str, Callable[..., Any]] = {
        "The sign of the sum decides, not that of the gradient.": lambda g, _: g * (g > 0),
        "Where it is open, a ReLU has a slope of 1.": lambda g, x: g * np.maximum(x, 0),
        "That is the slope alone: multiply the gradient by it.": lambda _, x: x > 0,
    }
    yield from compare(answer, lambda gradient, sums: gradient * (sums > 0), inputs, mistakes)


def puct(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    inputs = [
        (rng.random(n).round(2), rng.dirichlet(np.ones(n)).round(2), rng.integers(0, 9, n), c)
        for n in (2, 3, 5) * 3
        for c in (1, 0.5, 2.5)
    ]

    def right(values: Any, priors: Any, visits: Any, c: float) -> Any:
        return values + c * priors * np.sqrt(visits.sum()) / (1 + visits)

    mistakes: dict[str, Callable[[Any, Any, Any, float], Any]] = {
        "Return every move's score, not the best move.": lambda *given: np.argmax(right(*given)),
        "It does not use `c`.": lambda q, p, n, _: right(q, p, n, 1),
        "The root is of all the visits.": lambda q, p, n, c: q + c * p * np.sqrt(n) / (1 + n),
    }
    yield from compare(answer, right, inputs, mistakes)
