"""Slow work, which a presenter hands out as generators. What lies between two yields is a slice.

No event comes during a slice, so a job may use its presenter freely. A notebook runs the slices on
a thread, the page between its messages, and a test inline.
"""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from ..._workers import Slices

Result = TypeVar("Result")
JobKind: TypeAlias = Literal["move", "search", "review"]

PACE_SECONDS = 0.7  # the least time that a move nobody clicked takes, so that a person can follow
SECONDS_A_VIEW = 0.25  # while a job runs


@dataclass(frozen=True)
class Aside:
    """A job yields this if its next slice works on `subject`, and not on the presenter.

    Such a slice may take any time, as a user's bot may. Where there are threads, events go on
    meanwhile, and only other slices on the same subject wait.
    """

    subject: object


@dataclass(frozen=True)
class Paced:
    """A job yields this before it makes a move that nobody clicked."""


Steps: TypeAlias = Generator[Aside | Paced | None, None, Result]


def aside(subject: object, slices: Slices[Result]) -> Steps[Result]:
    """Run all of `slices` away from the presenter."""
    with closing(slices):
        try:
            while True:
                yield Aside(subject)
                next(slices)
        except StopIteration as end:
            result: Result = end.value
    yield None
    return result


class Job:
    def __init__(
        self, kind: JobKind, steps: Steps[None], on_failure: Callable[[Exception], None]
    ) -> None:
        self.kind, self._steps, self._on_failure = kind, steps, on_failure
        self.is_over = False  # by finishing, or by being cancelled
        self.awaits: Aside | Paced | None = None
        self._begun = time.monotonic()

    @property
    def delay(self) -> float:
        """The seconds for which a shell that people watch holds back the next slice."""
        is_paced = isinstance(self.awaits, Paced) and not self.is_over
        return max(self._begun + PACE_SECONDS - time.monotonic(), 0) if is_paced else 0

    def step(self) -> bool:
        """Run one slice, unless the job is over. Returns whether there are more."""
        try:
            if not self.is_over:
                self.awaits = next(self._steps)
        except StopIteration:
            self.is_over = True
        except Exception as error:  # a user's evaluator can raise anything
            if not self.is_over:
                self._on_failure(error)
            self.is_over = True
        if self.is_over:
            self._steps.close()
            return False
        return True


class Jobs:
    """A presenter's jobs."""

    def __init__(self, on_failure: Callable[[Exception], None]) -> None:
        # A shell that has threads holds this for each event, view and slice.
        self.lock, self._on_failure = threading.RLock(), on_failure
        self._waiting: list[Job] = []
        self._added: list[Job] = []

    def add(self, kind: JobKind, steps: Steps[None]) -> None:
        self._waiting.append(job := Job(kind, steps, self._on_failure))
        self._added = [*self._unfinished(), job]

    def take(self) -> list[Job]:
        """The jobs that wait to be run. Each is handed out once."""
        waiting, self._waiting = self._waiting, []
        return [job for job in waiting if not job.is_over]

    def run_all(self) -> None:
        """Run every job to its end at once, and those that follow from them."""
        while waiting := self.take():
            for job in waiting:
                while job.step():
                    pass

    def cancel(self, *kinds: JobKind) -> None:
        """Those of these kinds, or all. It needs no lock."""
        for job in self._unfinished(*kinds):
            job.is_over = True

    def are_pending(self, *kinds: JobKind) -> bool:
        """Whether one of these kinds, or of any, is waiting or running."""
        return bool(self._unfinished(*kinds))

    def _unfinished(self, *kinds: JobKind) -> list[Job]:
        wanted = (job for job in self._added if job.kind in kinds or not kinds)
        return [job for job in wanted if not job.is_over]
