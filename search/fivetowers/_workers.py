"""Where long work runs: in this process, on this machine's cores, or on a Dask cluster."""

import contextlib
import copy
import functools
import os
import pickle
import reprlib
import signal
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import pebble

from ._checks import whole_number

Result = TypeVar("Result")

MOST_JOBS = 1024
CONNECTION_SECONDS = 10
_NO_WORKERS = "The Dask scheduler has no workers. Waiting for one: start it with `dask worker {}`."
_LOST = "the Dask scheduler was lost; what was saved so far is kept, and the same call resumes it"


class Workers:
    """This process itself, which does each task as it is submitted."""

    count = 1

    @property
    def is_here(self) -> bool:
        return type(self) is Workers

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(task(*arguments))
        return future

    def share(self, value: object) -> object:
        """What to pass to many tasks in the place of a large value, so that it is sent once."""
        return value

    def result_of(self, future: Future[Result]) -> Result:
        while not wait([future], 0.1).done and not future.cancelled():
            self.revive()  # a wait with no timeout would also be deaf to Ctrl-C on Windows
        return future.result()

    def error_of(self, future: Future[Any]) -> BaseException | None:
        """What a task that has ended raised. Raises ConnectionError if the workers are lost."""
        return future.exception()

    def died_of(self, error: BaseException | None) -> bool:
        """Whether a task failed because its worker died. Later tasks get a new one."""
        return False

    def revive(self) -> None:
        """Call this while waiting. If the pool has broken, it fails the tasks and starts anew."""

    def close(self) -> None:
        """Abandon the tasks that are left."""


class Threads(Workers):
    """For tasks that release the GIL."""

    def __init__(self, count: int) -> None:
        self.count, self._pool = count, ThreadPoolExecutor(count, "fivetowers-worker")

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        return self._pool.submit(task, *arguments)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Processes(Workers):
    """A Pebble pool, in which cancelling a task kills its process and starts another."""

    def __init__(self, count: int) -> None:
        from joblib.externals.loky.backend import get_context  # slow to import

        # Forking a kernel is unsafe, and "spawn" would run a script without a main guard again.
        context = copy.copy(get_context("loky"))
        one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        context.Process = functools.partial(context.Process, env=one_thread)
        self._new_pool = functools.partial(
            pebble.ProcessPool, count, initializer=_serve, initargs=[os.getpid()], context=context
        )
        self.count, self._pool = count, self._new_pool()
        self._futures: weakref.WeakSet[Future[Any]] = weakref.WeakSet()

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        self.revive()
        self._futures.add(future := self._pool.schedule(task, arguments))
        return future

    def died_of(self, error: BaseException | None) -> bool:
        return isinstance(error, pebble.ProcessExpired | BrokenExecutor)

    def revive(self) -> None:
        if not self._pool.active:  # as when a process dies between tasks
            self.close()
            self._pool = self._new_pool()

    def close(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()
        for future in self._futures:
            if not future.done():
                future.set_exception(BrokenExecutor("the workers have stopped"))


def _serve(parent: int) -> None:
    """A worker ends at once when it is told to, and does not outlive a parent that is killed."""
    import psutil

    def follow_parent() -> None:
        # On Windows, os.getppid() never changes, and may be that of a launcher.
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Pebble's handler would wait for the GIL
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
        self.revive()

    @property
    def count(self) -> int:  # type: ignore[override]
        """Workers come and go."""
        self.revive()
        return max(1, self._counted[1])

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        self.revive()
        future: Future[Result] = self._executor.submit(task, *arguments)
        return future

    def revive(self) -> None:
        if self._client.status != "running":
            raise ConnectionError(_LOST)
        if time.monotonic() - self._counted[0] > 2:
            try:
                threads = sum(self._client.nthreads().values())
            except (
                OSError,
                RuntimeError,
                AttributeError,
                CancelledError,
            ):  # by how far it has shut
                raise ConnectionError(_LOST) from None
            if self._counted[1] and not threads:
                print(_NO_WORKERS.format(self._client.scheduler.address), file=sys.stderr)
            self._counted = time.monotonic(), threads

    def error_of(self, future: Future[Any]) -> BaseException | None:
        if future.cancelled() or isinstance(future.exception(), CancelledError):
            raise ConnectionError(_LOST)
        return future.exception()

    def share(self, value: object) -> object:
        """As a task's result, it outlives any worker; scattered data would not."""
        return self._client.submit(pickle.loads, pickle.dumps(value), pure=False)

    def died_of(self, error: BaseException | None) -> bool:
        return isinstance(error, self._killed)

    def close(self) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
        if self._own_client:
            self._client.close()


@contextlib.contextmanager
def open_workers(
    jobs: int | None, scheduler: object = None, apart: bool = False
) -> Iterator[Workers]:
    """`jobs` processes, by default one a core; or those of a Dask scheduler's address or Client.

    One job is done in this process, unless it must be `apart`.
    """
    if scheduler is not None and jobs is not None:
        raise ValueError("a scheduler has its own workers: leave jobs out")
    count = count_jobs(jobs)
    if scheduler is not None:
        workers: Workers = _Cluster(scheduler)
    else:
        workers = Workers() if count == 1 and not apart else Processes(count)
    try:
        yield workers
    except CancelledError:
        if scheduler is None:
            raise
        raise ConnectionError(_LOST) from None
    finally:
        workers.close()


def count_jobs(jobs: object) -> int:
    if jobs is None:
        import joblib  # it knows of the limits that a container sets

        return int(joblib.cpu_count())
    return whole_number("jobs", jobs, 1, MOST_JOBS)
