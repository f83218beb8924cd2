"""The checks on numbers that callers give."""

import math
import numbers
import operator
import reprlib
from contextlib import suppress
from typing import Any


def whole_number(
    what: str, given: Any, lowest: int, highest: float, error: type[ValueError] = ValueError
) -> int:
    """`given` as a plain int. True and 2.0 are refused, and numpy's integers are not."""
    try:
        if lowest <= (number := operator.index(given)) <= highest and not isinstance(given, bool):
            return number
    except TypeError:
        pass
    raise error(f"{what} must be a whole number {_span(lowest, highest)}, not {_shown(given)}")


def real_number(what: str, given: Any, lowest: float, highest: float) -> float:
    """`given` as a plain float. NaN is in no range."""
    is_real = isinstance(given, numbers.Number) and not isinstance(given, bool | complex)
    with suppress(ArithmeticError):  # too large for a float
        if is_real and lowest <= given <= highest:
            return float(given)
    raise ValueError(f"{what} must be a number {_span(lowest, highest)}, not {_shown(given)}")


def _span(lowest: float, highest: float) -> str:
    return f"from {lowest:,}" + (f" to {highest:,}" if highest < math.inf else "")


def _shown(given: object) -> str:
    is_huge = isinstance(given, int) and given.bit_length() > 1000  # too long for repr
    return "a huge number" if is_huge else reprlib.repr(given)
