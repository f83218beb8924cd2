"""Lesson 9: Cython."""

import inspect
import re
import sys
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from ..._planning.evaluator import Evaluator
from ...reference import fits
from ..trials import Faults, call, compare, shown
from .first_steps import random_game

SAMPLES = 400


def overall_speedup(answer: Any) -> Faults:
    inputs = [(share, factor) for share in (0.5, 0.9, 0.2, 0, 1) for factor in (2, 1, 10, 1000)]
    mistakes: dict[str, Callable[..., Any]] = {
        "That is the new time: the speed-up is its inverse.": lambda s, f: 1 - s + s / f,
        "`share` is the part that gets faster.": lambda s, f: 1 / (s + (1 - s) / f),
    }
    yield from compare(answer, lambda s, f: 1 / (1 - s + s / f), inputs, mistakes)


def count_fitting(answer: Any) -> Faults:
    def values(bits: int) -> list[int]:
        return [value for value in range(16) if bits >> value & 1]

    def counting(rule: Callable[[int, int], bool]) -> Callable[[int, int], int]:
        return lambda top, bits: sum(rule(value, top) for value in values(bits))

    def describe(top: int, bits: int) -> str:
        return f"For the top card {top} and the values {values(bits)}, whose bits are {bits}"

    rng = np.random.default_rng(0)
    sets = [*(1 << value for value in range(16)), 0, *rng.integers(2**16, size=12).tolist()]
    inputs = [(top, bits & ~(1 << top)) for bits in sets for top in range(16)]
    mistakes = {
        "Nothing fits on a 0, not even a 9.": counting(lambda v, top: v == 9 or fits(v, top)),
        "Anything fits on an 8.": counting(lambda v, top: top != 0 and (v < top or v == 9)),
        "A 9 fits on anything but a 0.": counting(lambda v, top: v < top or top == 8),
        "The 8 and the 9 are special.": counting(lambda v, top: v < top),
    }
    yield from _staleness(answer, "count_fitting")
    yield from compare(answer, counting(fits), inputs, mistakes, describe=describe)
    yield from _not_compiled(answer)


def sampled_value(answer: Any) -> Faults:
    yield from _staleness(answer, "sampled_value")
    rng, judge = np.random.default_rng(0), Evaluator()
    for number in range(6):
        due = [state for state in random_game(number, 2 + number % 2) if state.phase == "deal"]
        state, seat = due[1 + number], number // 2 % 2
        given = f"For seat {seat} in ft.State.from_dict({state.to_dict()})"
        dealt = [state.apply(state.random_action(rng)) for _ in range(SAMPLES)]
        wins = np.array(judge.evaluate_many(dealt))[0, :, seat]
        found = call(answer, state, seat, SAMPLES, 1, given=given)
        reach = 4.5 * wins.std() * (2 / SAMPLES) ** 0.5 + 1e-4
        if not isinstance(found, Real) or not abs(float(found) - wins.mean()) < reach:
            yield f"{given}, it gives {shown(found)}, where about {wins.mean():.3f} is right."
            return
        singles = [call(answer, state, seat, 1, seed, given=given) for seed in (*range(30), 0)]
        if singles[0] != singles[-1]:
            yield "With the same seed, it gives different answers."
        if np.std(singles) < wins.std() / 4:
            yield "With one sample, its answer hardly depends on the seed, though deals differ."
    yield from _not_compiled(answer)


def _not_compiled(answer: Any) -> Faults:
    if inspect.isfunction(answer):
        yield "The answers are right, but this is still Python: keep `%%cython` as the first line."


def _staleness(answer: Any, name: str) -> Faults:
    """A cell that does not hand its function to Python leaves the previous one in its place."""
    shell: Any = get_ipython()
    cells = shell.history_manager.input_hist_raw if shell else []
    defining = [c for c in cells if re.search(rf"(?m)^(def|cdef|cpdef)\b[^(]*\b{name}\s*\(", c)]
    if not defining or not defining[-1].lstrip().startswith("%%cython"):
        return
    body = defining[-1].lstrip().partition("\n")[2]
    if re.search(rf"(?m)^cdef\b[^(]*\b{name}\s*\(", body):
        yield f"Python cannot see a `cdef` function. Declare {name} with `def` or `cpdef`."
    module = sys.modules.get(getattr(answer, "__module__", ""))
    if module and module.__name__.startswith("_cython_magic_"):
        source = Path(module.__file__ or "").with_name(f"{module.__name__}.pyx")
        if source.is_file() and source.read_text("utf-8").split() != body.split():
            yield "Your cell did not compile, so this is an earlier answer. Mend the cell first."
