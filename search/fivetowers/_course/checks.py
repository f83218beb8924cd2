"""Checking an exercise, and saying what is wrong with an answer."""

from collections.abc import Callable
from typing import Any

from .._names import unknown
from .exercises import EXERCISES
from .trials import Raised

_marker: Callable[[str, Any], None] | None = None


class WrongAnswer(AssertionError):
    """A notebook shows its message alone, since the traceback is not the reader's code."""

    def _render_traceback_(self) -> list[str]:
        return [f"✗ Not yet. {self}"]


def check(exercise: str, answer: Any) -> None:
    """Print whether the answer is right or still to be written. Raise `WrongAnswer` otherwise."""
    if exercise not in EXERCISES:
        raise ValueError(unknown("exercise", exercise, EXERCISES))
    if _marker:
        _marker(exercise, answer)
    elif is_right(exercise, answer):
        print("✓ Correct.")
    else:
        print("… Waiting for your answer, in the cell above.")


def hand_over_to(marker: Callable[[str, Any], None]) -> None:
    """While a notebook is being marked, `check` passes each exercise and its answer to this."""
    global _marker
    _marker = marker


def is_right(exercise: str, answer: Any) -> bool:
    """False if it is still to be written. Raises `WrongAnswer`."""
    try:
        fault = None if answer is Ellipsis else next(EXERCISES[exercise].faults(answer), None)
    except NotImplementedError:
        return False
    except Raised as error:
        raise WrongAnswer(str(error)) from error.__cause__
    if fault is not None:
        raise WrongAnswer(fault)
    return answer is not Ellipsis
