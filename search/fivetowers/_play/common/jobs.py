"""Slow work, which a presenter hands out. A widget runs it on threads, and a test inline."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Literal, TypeAlias

JobKind: TypeAlias = Literal["move", "search", "review"]


class Job:
    """`work` is called with the job, and may touch its presenter only inside `turn()`."""

    def __init__(self, kind: JobKind, work: Callable[["Job"], None], jobs: "Jobs") -> None:
        self.kind, self._work, self._jobs = kind, work, jobs
        self.ended = threading.Event()  # by finishing, or by being cancelled

    def run(self, after_turn: Callable[[], None] = lambda: None, pace: float = 0) -> None:
        """`pace` is the least time, in seconds, that a move which nobody clicked takes."""
        self._after_turn, self._due = after_turn, time.monotonic() + pace
        with suppress(CancelledError):
            try:
                if not self.ended.is_set():
                    self._work(self)
            except Exception as error:  # a user's evaluator can raise anything
                with self.turn():
                    self._jobs.on_failure(error)
            finally:
                self.ended.set()

    def keep_pace(self) -> None:
        self.ended.wait(self._due - time.monotonic())

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold the presenter's lock, or raise CancelledError if the job is no longer wanted."""
        self.ended.wait(0.001)  # so that a waiting event gets the lock first
        with self._jobs.lock:
            if self.ended.is_set():
                raise CancelledError
            yield
            self._after_turn()


class Jobs:
    """A presenter's jobs, and the lock that they share with its events and views."""

    def __init__(self, on_failure: Callable[[Exception], None]) -> None:
        self.lock, self.on_failure = threading.RLock(), on_failure
        self._waiting: list[Job] = []
        self._added: list[Job] = []

    def add(self, kind: JobKind, work: Callable[[Job], None]) -> None:
        self._waiting.append(job := Job(kind, work, self))
        self._added = [*self._unfinished(), job]

    def take(self) -> list[Job]:
        """The jobs that wait to be run. Each is handed out once."""
        with self.lock:
            waiting, self._waiting = self._waiting, []
        return [job for job in waiting if not job.ended.is_set()]

    def run_all(self) -> None:
        """Run every job on this thread, and those that follow from them."""
        while waiting := self.take():
            for job in waiting:
                job.run()

    def cancel(self, *kinds: JobKind) -> None:
        """Those of these kinds, or all. It needs no lock."""
        for job in self._unfinished(*kinds):
            job.ended.set()

    def are_pending(self, *kinds: JobKind) -> bool:
        """Whether one of these kinds, or of any, is waiting or running."""
        return bool(self._unfinished(*kinds))

    def _unfinished(self, *kinds: JobKind) -> list[Job]:
        wanted = (job for job in self._added if job.kind in kinds or not kinds)
        return [job for job in wanted if not job.ended.is_set()]
