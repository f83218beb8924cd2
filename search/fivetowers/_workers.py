"""Where long work runs: in this process, on this machine's cores, or on a Dask cluster."""

import contextlib
import os
import queue
import reprlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from typing import Any, TypeVar

from ._checks import whole_number

Result = TypeVar("Result")

MOST_JOBS = 1024
CONNECTION_SECONDS = 10


class Workers:
    """This process itself, which does each task as it is submitted."""

    count = 1
    are_local_processes = False

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(task(*arguments))
        return future

    def died_of(self, error: BaseException) -> bool:
        """Whether a task failed because its worker died. Later tasks get a new one."""
        return False

    def close(self) -> None:
        """Abandon the tasks that are left."""


class _Processes(Workers):
    """loky starts fresh interpreters, where forking a kernel would be unsafe.

    It also pickles by value what a notebook's cell has defined.
    """

    are_local_processes = True

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = self._new_pool()

    def _new_pool(self) -> Executor:
        from joblib.externals.loky import ProcessPoolExecutor

        one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        pool: Executor = ProcessPoolExecutor(
            self.count, initializer=_serve, initargs=(os.getpid(),), env=one_thread
        )
        return pool

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        try:
            return self._pool.submit(task, *arguments)
        except BrokenExecutor:
            self._pool.shutdown(wait=False)
            self._pool = self._new_pool()
            return self._pool.submit(task, *arguments)

    def died_of(self, error: BaseException) -> bool:
        return isinstance(error, BrokenExecutor)

    def close(self) -> None:
        # loky forgets the tasks that it kills but not their numbers, and then fails on those.
        waiting = getattr(self._pool, "_work_ids", None)
        with suppress(queue.Empty):
            while waiting is not None:
                waiting.get_nowait()
        self._pool.shutdown(kill_workers=True)  # type: ignore[call-arg]


def _serve(parent: int) -> None:
    """Ctrl-C is the parent's to act on, and a worker does not outlive a parent that is killed."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.getppid() == parent:  # on Windows a launcher may stand between them
        threading.Thread(target=follow_parent, daemon=True).start()


class _Cluster(Workers):
    def __init__(self, scheduler: object) -> None:
        try:
            import distributed
        except ImportError:
            raise ValueError("a scheduler needs Dask: pip install distributed") from None
        self._killed: type[Exception] = distributed.KilledWorker
        self._own_client = isinstance(scheduler, str)
        if isinstance(scheduler, str):
            try:
                scheduler = distributed.Client(
                    scheduler, timeout=CONNECTION_SECONDS, set_as_default=False
                )
            except (OSError, ValueError) as error:
                raise ValueError(f"no Dask scheduler answers at {scheduler!r}: {error}") from None
        if not isinstance(scheduler, distributed.Client):
            raise ValueError(f"scheduler is an address or a Client, not {reprlib.repr(scheduler)}")
        self._client: Any = scheduler
        self._executor = self._client.get_executor(pure=False)
        self._counted = -float("inf"), 1

    @property
    def count(self) -> int:  # type: ignore[override]
        """Workers come and go."""
        if time.monotonic() - self._counted[0] > 2:
            self._counted = time.monotonic(), max(1, sum(self._client.nthreads().values()))
        return self._counted[1]

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = self._executor.submit(task, *arguments)
        return future

    def died_of(self, error: BaseException) -> bool:
        return isinstance(error, self._killed)

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        if self._own_client:
            self._client.close()


@contextlib.contextmanager
def open_workers(jobs: int | None, scheduler: object = None) -> Iterator[Workers]:
    """`jobs` processes, by default one a core; or those of a Dask scheduler's address or Client."""
    if scheduler is not None and jobs is not None:
        raise ValueError("a scheduler has its own workers: leave jobs out")
    count = count_jobs(jobs)
    if scheduler is not None:
        workers: Workers = _Cluster(scheduler)
    else:
        workers = Workers() if count == 1 else _Processes(count)
    try:
        yield workers
    finally:
        workers.close()


def count_jobs(jobs: object) -> int:
    if jobs is None:
        import joblib  # it knows of the limits that a container sets

        return int(joblib.cpu_count())
    return whole_number("jobs", jobs, 1, MOST_JOBS)
