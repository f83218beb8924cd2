"""The process that runs one notebook, and logs each verdict as its `check` is called."""

import _thread  # noqa: PLC2701 (its `interrupt_main` is documented)
import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._classwork.notebook_file import Cell, read_notebook
from ..._classwork.own_code import described
from ..._classwork.running import open_notebook
from ..._drawing.svg import clipped
from .. import checks
from ..exercises import EXERCISES
from ..tutorials import tutorials
from .log import NOT_ANSWERED, NOT_FINISHED, Entry, Finished, Log, Note, Step, Verdict

_QUICK_EFFORT = 0.05
_MOST_LETTERS = 1000


class Marker:
    def __init__(self, log: Log) -> None:
        self._log, self._job = log, log.job()
        self._cells = read_notebook(self._job.copy.path).cells
        lessons = [cell.code for path in tutorials() for cell in read_notebook(path).cells]
        self._experiments = {code for code in lessons if not code.startswith("check(")}
        self._shell = open_notebook(self._job.copy)
        self._names = self._shell.ran.names
        self._told: set[Entry] = set()
        self._right: set[str] = set()
        self._checked_lessons: set[int] = set()
        self._endless: list[Any] = []  # the answers whose checks were interrupted
        self.step: str | None = None

    def run(self) -> None:
        checks.hand_over_to(self._check)
        for cell in self._cells:
            if (name := f"cell {cell.number}") not in self._job.skipped:
                with self._timed(name):
                    self._run_cell(cell)
                for words in self._shell.ran.notes:
                    self._tell(Note(clipped(words, _MOST_LETTERS)))
        for exercise in self._still_open():
            if (name := f"the check of {exercise}") not in self._job.skipped:
                with self._timed(name):
                    self._judge(exercise, self._names[EXERCISES[exercise].answer], None)
        self._log.add(Finished())

    @contextlib.contextmanager
    def _timed(self, step: str) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            if self.step == step:
                raise KeyboardInterrupt(f"it took more than {self._job.cell_limit} s")

        signal.signal(signal.SIGINT, interrupt)
        self.step = step
        with contextlib.suppress(KeyboardInterrupt):
            self._log.add(Step(step))
            try:
                yield
            finally:
                self.step = None

    def _run_cell(self, cell: Cell) -> None:
        """The lesson's own experiments are cut short. A cell that the student touched is not."""
        effort = self._names.get("EFFORT")
        if is_cut := effort is not None and cell.code in self._experiments:
            self._names["EFFORT"] = _QUICK_EFFORT
        self._shell.run(cell.code, f"{self._job.copy.path}, cell {cell.number}")
        if is_cut and self._names.get("EFFORT") is _QUICK_EFFORT:
            self._names["EFFORT"] = effort

    def _check(self, exercise: str, answer: Any) -> None:
        self._checked_lessons.add(EXERCISES[exercise].lesson)
        self._judge(exercise, answer, self.step)

    def _still_open(self) -> list[str]:
        """A student may have deleted a check, or mended an answer below it."""
        lessons = {self._job.lesson} if self._job.lesson else self._checked_lessons
        return [
            name
            for name, exercise in EXERCISES.items()
            if (exercise.lesson in lessons or not lessons)
            and name not in self._right
            and exercise.answer in self._names
            and not any(self._names[exercise.answer] is each for each in self._endless)
        ]

    def _judge(self, exercise: str, answer: Any, cell: str | None) -> None:
        if exercise in self._right:
            return
        self._tell(Verdict(exercise, NOT_FINISHED, cell))  # which stands if the process ends
        self._endless.append(answer)
        try:
            fault = None if checks.is_right(exercise, answer) else NOT_ANSWERED
        except checks.WrongAnswer as wrong:
            fault = str(wrong).replace("\n", "; ")
        except Exception as error:  # an answer so strange that the check itself failed
            fault = described(error)
        self._endless.pop()
        if fault is None:
            self._right.add(exercise)
        self._tell(Verdict(exercise, fault and clipped(fault, _MOST_LETTERS), cell))

    def _tell(self, entry: Entry) -> None:
        """Only once, and not without end, however often a loop calls `check`."""
        is_a_mark = isinstance(entry, Verdict) and entry.fault is None
        if entry not in self._told and (is_a_mark or len(self._told) < 1000):
            self._told.add(entry)
            self._log.add(entry)


def _obey(orders: int, marker: Marker) -> None:
    """The supervisor names a step that is late. If it has gone, this process goes too."""
    for line in os.fdopen(orders):
        if line.strip() != marker.step:
            continue
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:  # a real signal ends a sleep too
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def main(folder: str) -> None:
    orders, nowhere = os.dup(0), os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    marker = Marker(Log(Path(folder)))
    os.dup2(nowhere, 2)  # until now, it would have said why it could not start
    threading.Thread(target=_obey, args=[orders, marker], daemon=True).start()
    marker.run()


if __name__ == "__main__":
    main(sys.argv[1])
