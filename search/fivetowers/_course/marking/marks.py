"""A notebook's marks, from what its process logged."""

from collections.abc import Iterable
from typing import NamedTuple

from ..._classwork.copies import Copies
from ..._classwork.finding import HandIn
from ..._classwork.notebook_file import Notebook, read_notebook
from ..exercises import EXERCISES
from .log import NOT_ANSWERED, Job, Note, Verdict
from .supervisor import Killed, Supervisor

_NO_EXERCISES = "it has none of the course's exercises"
# The first edition of the lessons has no metadata. Its first cell has this id, and it lacks these.
_FIRST_EDITION_ID = "cell-0"
_NOT_IN_FIRST_EDITION = ("fewest_leaves", "expectiminimax", "sampled_value")


class Marks(NamedTuple):
    faults: dict[str, str | None]  # by exercise; None if it is right
    notes: list[str]  # of cells that failed, and lines that were not run


def mark(hand_in: HandIn, cell_limit: int, copies: Copies, supervisor: Supervisor) -> Marks:
    """An exercise is right if any check of it passes. Stored outputs count for nothing."""
    try:
        notebook = read_notebook(hand_in.path)
    except ValueError as error:
        return Marks({}, [str(error)])
    ours = notebook.metadata.get("fivetowers")
    is_stated = isinstance(ours, dict) and "lesson" in ours
    lesson = notebook.metadata["fivetowers"]["lesson"] if is_stated else None
    if is_stated and not _exercises_of([lesson]):
        return Marks({}, [_NO_EXERCISES])

    verdicts, notes, skipped = list[Verdict](), list[str](), frozenset[str]()
    while True:  # A step that has to be killed is left out of the next try.
        copy = copies.lend(hand_in)
        try:
            *entries, end = supervisor.watch(Job(copy, lesson, skipped, cell_limit))
        finally:
            copies.take_back(copy)
        verdicts += [each for each in entries if isinstance(each, Verdict)]
        notes += [each.words for each in entries if isinstance(each, Note)]
        exercises = _exercises_of([lesson]) or _exercises_seen(notebook, verdicts)
        faults = {name: _fault(name, verdicts) for name in exercises}
        if not isinstance(end, Killed):
            break
        notes.append(f"{end.step or 'before its first cell, it'} {end.cause}")
        if end.step is None or end.step in skipped or (faults and not any(faults.values())):
            break
        skipped |= {end.step}
    notes += [
        f"{each.exercise} is of another lesson, and is not marked"
        for each in verdicts
        if each.cell and each.exercise not in faults
    ]
    return Marks(faults, list(dict.fromkeys([_NO_EXERCISES] * (not faults) + notes)))


def _exercises_of(lessons: Iterable[object]) -> list[str]:
    lessons = list(lessons)
    return [name for name, exercise in EXERCISES.items() if exercise.lesson in lessons]


def _exercises_seen(notebook: Notebook, verdicts: list[Verdict]) -> list[str]:
    """For a notebook without our metadata: those of the lessons that it checked, or answered."""
    checked = {each.exercise for each in verdicts if each.cell}
    right = {each.exercise for each in verdicts if each.fault is None}
    seen = checked or right or {each.exercise for each in verdicts}
    is_first_edition = notebook.first_id == _FIRST_EDITION_ID
    return [
        name
        for name in _exercises_of(EXERCISES[each].lesson for each in seen)
        if name in checked or not (is_first_edition and name in _NOT_IN_FIRST_EDITION)
    ]


def _fault(exercise: str, verdicts: list[Verdict]) -> str | None:
    """Of the wrong answers, the last that the student checked says the most."""
    own = [each for each in verdicts if each.exercise == exercise]
    if any(each.fault is None for each in own):
        return None
    # A check logs that it has not finished, and then its verdict.
    final = {each.cell: each.fault for each in own}
    wrong = {cell: fault for cell, fault in final.items() if fault != NOT_ANSWERED}
    if cells := [cell for cell in wrong if cell]:
        return f"{wrong[cells[-1]]} (checked in {cells[-1]})"
    return wrong.get(None, NOT_ANSWERED)
