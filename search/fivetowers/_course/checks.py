"""Checking an exercise, and saying what is wrong with an answer."""

import reprlib
from typing import Any

from .._names import unknown
from .exercises import EXERCISES


class WrongAnswer(AssertionError):
    """A notebook shows its message alone, since the traceback is not the reader's code."""

    def _render_traceback_(self) -> list[str]:
        return [f"✗ Not yet. {self}"]


def check(exercise: str, answer: Any) -> None:
    """Print whether the answer is right or still to be written. Raise `WrongAnswer` otherwise."""
    if exercise not in EXERCISES:
        raise ValueError(unknown("exercise", exercise, EXERCISES))
    try:
        if answer is Ellipsis:
            raise NotImplementedError
        fault = next(EXERCISES[exercise](answer), None)
    except NotImplementedError:
        print("… Waiting for your answer, in the cell above.")
        return
    except Exception as error:
        given = "Your answer" if callable(answer) else reprlib.repr(answer)
        raise WrongAnswer(f"{given} led to {type(error).__name__}: {error}") from error
    if fault is not None:
        raise WrongAnswer(fault)
    print("✓ Correct.")
