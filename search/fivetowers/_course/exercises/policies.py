"""Lesson 11: policies, and learning them from a search."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..trials import Faults, compare


def _shares(weights: Any) -> Any:
    return weights / weights.sum()


def visit_policy(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    inputs = [
        (rng.integers(0, 30, n) + np.eye(n, dtype=int)[0], temperature)
        for n in (2, 3, 6) * 3
        for temperature in (1, 0.5, 2, 0.25)
    ]
    mistakes: dict[str, Callable[..., Any]] = {
        "It does not use `temperature`.": lambda visits, _: _shares(visits),
        "The power is 1 / temperature.": lambda visits, t: _shares(visits**t),
        "The shares must add up to 1.": lambda visits, t: visits ** (1 / t),
        "Take the powers first, and then the shares.": lambda v, t: _shares(v) ** (1 / t),
    }
    yield from compare(answer, lambda visits, t: _shares(visits ** (1 / t)), inputs, mistakes)


def improved_policy(answer: Any) -> Faults:
    rng = np.random.default_rng(0)
    inputs = [
        (_shares(rng.integers(1, 9, n)), rng.random(n).round(2), trust)
        for n in (2, 3, 5) * 3
        for trust in (1, 0, 5, 20)
    ]
    mistakes: dict[str, Callable[..., Any]] = {
        "The shares must add up to 1.": lambda p, q, trust: p * np.exp(trust * q),
        "It does not use `trust`.": lambda p, q, _: _shares(p * np.exp(q)),
        "It does not use `priors`.": lambda _, q, trust: _shares(np.exp(trust * q)),
        "The priors are shares, not logits.": lambda p, q, trust: _shares(np.exp(p + trust * q)),
    }
    yield from compare(answer, lambda p, q, t: _shares(p * np.exp(t * q)), inputs, mistakes)


def cross_entropy(answer: Any) -> Faults:
    def right(policy: Any, target: Any) -> Any:
        return -(target[target > 0] * np.log(policy[target > 0])).sum()

    rng = np.random.default_rng(0)
    inputs = [tuple(map(_shares, rng.integers(1, 9, (2, n)))) for n in (2, 3, 5) * 4]
    mistakes: dict[str, Callable[..., Any]] = {
        "It lacks the minus sign.": lambda policy, target: -right(policy, target),
        "Take the logarithm of the policy, not of the target.": lambda p, t: right(t, p),
        "It is the sum, not the mean.": lambda policy, target: right(policy, target) / len(policy),
        "The logarithm is the natural one.": lambda p, t: right(p, t) / np.log(2),
    }
    yield from compare(answer, right, inputs, mistakes)
    with_illegal = [(np.insert(policy, 1, 0), np.insert(target, 1, 0)) for policy, target in inputs]
    for fault in compare(answer, right, with_illegal):
        yield f"{fault} An action whose target is 0 adds nothing, even if its policy is 0 too."
