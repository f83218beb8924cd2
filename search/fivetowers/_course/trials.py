"""Trying an answer on many inputs, against a reference."""

import copy
import linecache
import math
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .._classwork.own_code import is_own_file

Function = Callable[..., Any]
Faults = Iterator[str]


class Exercise(NamedTuple):
    lesson: int
    answer: str  # the name that it has in the notebook
    faults: Callable[[Any], Faults]


class Raised(Exception):
    """The answer raised an error. The message has the input and the line."""


def call(answer: Function, *arguments: Any, given: str | None = None) -> Any:
    """`given` describes the arguments, if their reprs would not."""
    try:
        return answer(*arguments)
    except NotImplementedError:
        raise
    except (Exception, SystemExit) as error:
        what = "".join(traceback.format_exception_only(error)).strip()
        inputs = given or f"For {call_text(arguments)}"
        raise Raised(f"{inputs}, your code raised {what}{_line_of(error)}") from error


def compare(
    answer: Function,
    reference: Function,
    inputs: Iterable[tuple[Any, ...]],
    mistakes: Mapping[str, Function] | None = None,
    *,
    agree: Callable[[Any, Any], bool] | None = None,
    describe: Callable[..., str] | None = None,
) -> Faults:
    """The first input on which they differ.

    `mistakes` are known wrong answers, by their hints. A hint is given only if the answer is the
    same as its mistake on every input.
    """
    agree, inputs = agree or is_close, list(inputs)

    def result(function: Function, arguments: tuple[Any, ...]) -> Any:
        with np.errstate(all="ignore"):
            given = describe(*arguments) if describe else f"For {call_text(arguments)}"
            return call(function, *copy.deepcopy(arguments), given=given)

    def is_made(mistake: Function) -> bool:
        try:
            return all(agree(result(answer, each), result(mistake, each)) for each in inputs)
        except Raised:
            return False

    for arguments in inputs:
        if not agree(found := result(answer, arguments), right := result(reference, arguments)):
            hints = [hint for hint, mistake in (mistakes or {}).items() if is_made(mistake)]
            hints += ["Does it lack a `return`?"] * (found is None)
            given = describe(*arguments) if describe else f"For {call_text(arguments)}"
            fault = f"{given}, it gives {shown(found)}, where {shown(right)} is right."
            yield " ".join([fault, *hints[:1]])
            return


def is_close(found: Any, right: Any) -> bool:
    try:
        numbers = np.asarray(found)
        is_numeric = numbers.dtype.kind in "biuf" and numbers.shape == np.shape(right)
    except ValueError:  # a ragged list
        return False
    return is_numeric and bool(np.allclose(numbers, right, 1e-3, 1e-6))


def whole(value: Any) -> int | None:
    """The whole number that it equals, so that 3.0 is as good as 3."""
    return int(float(value)) if isinstance(value, Real) and float(value).is_integer() else None


def call_text(arguments: Iterable[Any]) -> str:
    return f"({', '.join(map(shown, arguments))})"


def shown(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    if type(value) in (list, tuple):
        text = call_text(value)
        text = f"[{text[1:-1]}]" if type(value) is list else text
    else:
        text = re.sub(r" at 0x\w+", "", repr(value))
    return text if len(text) <= 400 else f"{text[:400]}…"


def _line_of(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if is_own_file(f.filename) or "_cython_magic_" in f.filename]
    if not own:
        return ""
    number, name = own[-1].lineno or 0, own[-1].name.rpartition(".")[2]
    line = linecache.getline(own[-1].filename, number).strip()
    is_compiled = "_cython_magic_" in own[-1].filename  # its first line was `%%cython`
    return f"\nIn {name}, line {number + is_compiled} of its cell" + (f": {line}" if line else ".")
