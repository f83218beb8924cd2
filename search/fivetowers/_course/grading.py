"""Marking a student's notebook, by running it and then every check of its lesson."""

import json
import os
import re
import tempfile
from pathlib import Path
from subprocess import DEVNULL
from typing import Any, NamedTuple

from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import v4

from .._arena.entrants.hand_ins.reading import NOT_A_NOTEBOOK, code_cells
from .checks import WrongAnswer, is_right
from .exercises import EXERCISES

_EFFORT = re.compile(r"(?m)^(SEED, EFFORT = [^,\n]+), .*")
_MARK = "from fivetowers._course.grading import print_mark\nprint_mark({!r}, globals())"
_NOT_CHECKED = "its check did not finish"


class Marks(NamedTuple):
    lesson: int | None
    faults: dict[str, str | None]  # by exercise; None if it is right
    trouble: str = ""


def grade(path: Path, cell_limit: int) -> Marks:
    """Neither the outputs that it has nor its own check cells count."""
    try:
        code = [cell.code for cell in code_cells(path, path.read_bytes())]
    except (OSError, ValueError):
        return Marks(None, {}, NOT_A_NOTEBOOK)
    if (lesson := _lesson_of("\n".join(code))) is None:
        return Marks(None, {}, "it has none of the course's exercises")
    names = [name for name, exercise in EXERCISES.items() if exercise.lesson == lesson]
    # The experiments are not marked, so they are cut short.
    sources = [_EFFORT.sub(r"\1, 0.05", each) for each in code] + list(map(_MARK.format, names))
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))  # type: ignore[no-untyped-call]
    trouble = _run(notebook, cell_limit)
    marked = zip(names, notebook.cells[len(code) :], strict=True)
    return Marks(lesson, {name: _fault_in(cell) for name, cell in marked}, trouble)


def print_mark(exercise: str, names: dict[str, Any]) -> None:
    """This runs in the student's kernel."""
    try:
        is_done = is_right(exercise, names.get(EXERCISES[exercise].answer, ...))
        fault = None if is_done else "it is not answered"
    except WrongAnswer as wrong:
        fault = " ".join(str(wrong).split())
    print(f"\n{json.dumps({'fault': fault})}")


def _lesson_of(code: str) -> int | None:
    """A student may have deleted a check, or an answer."""
    signs = [
        exercise.lesson
        for name, exercise in EXERCISES.items()
        for sign in (rf"check\(\s*[\"']{name}[\"']", rf"(?m)^(def |class )?{exercise.answer}\b")
        if re.search(sign, code)
    ]
    return max(sorted(signs), key=signs.count, default=None)


def _run(notebook: Any, cell_limit: int) -> str:
    """Returns what cut it short."""
    reply = {"ename": "Timeout", "evalue": "too slow", "traceback": []}
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=cell_limit,
        interrupt_on_timeout=True,
        error_on_timeout=reply,
        allow_errors=True,
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    with tempfile.TemporaryDirectory() as folder:
        try:
            environment = os.environ | {"IPYTHONDIR": f"{folder}/ipython"}
            client.execute(cwd=folder, env=environment, stdout=DEVNULL, stderr=DEVNULL)
        except DeadKernelError:
            return "it ended its Python"
    return ""


def _fault_in(cell: Any) -> str | None:
    printed = "".join(each.text for each in cell.outputs if each.get("name") == "stdout")
    try:
        fault: str | None = json.loads(printed.splitlines()[-1])["fault"]
    except (IndexError, ValueError, KeyError, TypeError):
        return _NOT_CHECKED
    return fault
