"""What a notebook's process tells the one that marks it. A file outlasts any way of dying."""

import json
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..._classwork.finding import HandIn

NOT_ANSWERED = "it is not answered"
NOT_FINISHED = "its check did not finish"


class Job(NamedTuple):
    copy: HandIn
    lesson: int | None  # None if the notebook does not say
    skipped: frozenset[str]  # the steps that an earlier try did not survive
    cell_limit: int


class Step(NamedTuple):
    """A cell begins, or the check of an answer after the last cell."""

    name: str


class Verdict(NamedTuple):
    exercise: str
    fault: str | None  # None if it is right
    cell: str | None  # where the student checked it, or None after the last cell


class Note(NamedTuple):
    words: str


class Finished(NamedTuple):
    pass


Entry = Step | Verdict | Note | Finished
_KINDS = {kind.__name__: kind for kind in (Step, Verdict, Note, Finished)}


class Log:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._job, self._entries, self._bytes_read = folder / "job", folder / "entries", 0

    def begin(self, job: Job) -> None:
        self._job.write_bytes(pickle.dumps(job))
        self._entries.touch()

    def job(self) -> Job:
        job: Job = pickle.loads(self._job.read_bytes())
        return job

    def add(self, entry: Entry) -> None:
        with self._entries.open("a") as file:
            file.write(json.dumps([type(entry).__name__, *entry]) + "\n")

    def news(self) -> Iterator[Entry]:
        """The whole lines that have not been read yet."""
        with self._entries.open("rb") as file:
            file.seek(self._bytes_read)
            while (line := file.readline()).endswith(b"\n"):
                self._bytes_read += len(line)
                kind, *fields = json.loads(line)
                yield _KINDS[kind](*fields)
