"""Lesson 3: exact search."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._rules.actions import Bid
from ..trials import Faults, compare, whole

Rule = Callable[[list[Any]], Any]


def first_bid(answer: Any) -> Faults:
    reasons = {
        0: "After a pass, seat 1 takes 2 cards, which costs seat 0 six points.",
        1: "Seat 1 would still take its favourite, 2 cards.",
        2: "That is best for seat 0 only if it stands, and seat 1 would rather bid 3 than let it.",
    }
    amount = answer.amount if isinstance(answer, Bid) else whole(answer)
    if amount is None or amount not in range(4):
        yield "Answer with a number from 0 to 3."
    elif amount != 3:
        yield reasons[amount]


def fewest_leaves(answer: Any) -> Faults:
    def right(branching: int, depth: int) -> Any:
        return branching ** (depth // 2) + branching ** ((depth + 1) // 2) - 1

    mistakes = {
        "The best line is in both proofs, and counts once.": lambda b, d: right(b, d) + 1,
        "That is every leaf, as minimax needs.": lambda b, d: b**d,
        "With an odd depth, one side moves once more.": lambda b, d: 2 * b ** (d // 2) - 1,
    }
    inputs = [(branching, depth) for depth in (2, 3, 4, 5, 1) for branching in range(2, 7)]
    yield from compare(answer, right, inputs, mistakes, agree=lambda a, b: bool(np.all(a == b)))


def expectiminimax(answer: Any) -> Faults:
    def solver(**rules: Rule) -> Callable[[Any], Any]:
        def solve(node: Any) -> Any:
            return rules[node[0]](list(map(solve, node[1]))) if isinstance(node, tuple) else node

        return solve

    def tree(depth: int) -> Any:
        if depth == 0 or rng.random() < 0.1:
            return int(rng.integers(-9, 10))
        kind = str(rng.choice(["max", "min", "chance"]))
        return kind, [tree(depth - 1) for _ in range(rng.integers(2, 4))]

    rng, mean = np.random.default_rng(0), statistics.fmean
    mistakes = {
        "A chance node takes the mean, not the sum.": solver(max=max, min=min, chance=sum),
        "Nobody chooses at a chance node.": solver(max=max, min=min, chance=max),
        "A min node takes the smallest.": solver(max=max, min=max, chance=mean),
    }
    inputs = [(tree(depth),) for depth in (1, 2, 3, 4) for _ in range(15)]
    yield from compare(answer, solver(max=max, min=min, chance=mean), inputs, mistakes)


def paranoid(answer: Any) -> Faults:
    def solver(rules: Sequence[Rule]) -> Callable[[Any, int], Any]:
        def solve(tree: Any, seat: int) -> Any:
            if isinstance(tree, tuple):
                return tree[0]
            return rules[seat % len(rules)]([solve(each, (seat + 1) % len(rules)) for each in tree])

        return solve

    def tree(depth: int) -> Any:
        if depth == 0:
            return tuple(rng.integers(0, 10, 3).tolist())
        return [tree(depth - 1) for _ in range(rng.integers(1, 4))]

    rng = np.random.default_rng(0)
    mistakes = {
        "Seats 1 and 2 take the smallest value.": solver([max]),
        "Seat 2 is against seat 0 as well.": solver([max, min, max]),
    }
    inputs = [(tree(depth), seat) for depth in range(1, 6) for seat in (0, 0, 0, 1, 2) * 2]
    yield from compare(answer, solver([max, min, min]), inputs, mistakes)
