"""Where long work runs: in slices on this thread, on other threads, or on a Dask cluster."""

import contextlib
import pickle
import reprlib
import sys
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, TypeAlias, TypeVar

from ._checks import whole_number

Result = TypeVar("Result")
# Work that yields every so often, so that its caller can answer a click, or abandon it.
Slices: TypeAlias = Generator[None, None, Result]

MOST_JOBS = 1024
CONNECTION_SECONDS = 10
_NO_WORKERS = "The Dask scheduler has no workers. Waiting for one: start it with `dask worker {}`."
_LOST = "the Dask scheduler was lost; what was saved so far is kept, and the same call resumes it"


def to_the_end(slices: Slices[Result], after_each: Callable[[], object] = lambda: None) -> Result:
    """`after_each` may raise, to abandon the work."""
    with contextlib.closing(slices):
        while True:
            try:
                next(slices)
            except StopIteration as end:
                result: Result = end.value
                return result
            except RuntimeError as error:
                if isinstance(error.__cause__, StopIteration):  # a user's own, which Python wrapped
                    raise error.__cause__ from None
                raise
            after_each()


class Workers:
    """This thread itself, which does each task as it is submitted."""

    count = 1

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(task(*arguments))
        return future

    def close(self) -> None:
        """Abandon the tasks that are left."""

    def share(self, value: object) -> object:
        """What to pass to many tasks in the place of a large value, so that it is sent once."""
        return value

    def result_of(self, future: Future[Result]) -> Result:
        while not wait([future], 0.1).done and not future.cancelled():
            self.check()  # a wait with no timeout would also be deaf to Ctrl-C on Windows
        return future.result()

    def check(self) -> None:
        """Raises ConnectionError if the workers are lost."""


class Threads(Workers):
    """For tasks that release the GIL."""

    def __init__(self, count: int) -> None:
        self.count, self._pool = count, ThreadPoolExecutor(count, "fivetowers-worker")

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        return self._pool.submit(task, *arguments)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Cluster(Workers):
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
        self.check()

    @property
    def count(self) -> int:  # type: ignore[override]
        """Workers come and go."""
        self.check()
        return max(1, self._counted[1])

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        self.check()
        future: Future[Result] = self._executor.submit(_in_python, _python(), task, *arguments)
        return future

    def check(self) -> None:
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

    def lost_its_worker(self, future: Future[Any]) -> bool:
        """Of a task that has ended. Raises ConnectionError if the scheduler is what was lost."""
        if future.cancelled() or isinstance(future.exception(), CancelledError):
            raise ConnectionError(_LOST)
        return isinstance(future.exception(), self._killed)

    def share(self, value: object) -> object:
        """As a task's result, it outlives any worker; scattered data would not."""
        return self._client.submit(pickle.loads, pickle.dumps(value), pure=False)

    def close(self, on_each_worker: Callable[[], object] | None = None) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)
            if on_each_worker:
                with contextlib.suppress(OSError, CancelledError):  # the scheduler may be going
                    self._client.run(on_each_worker, on_error="ignore")
        if self._own_client:
            self._client.close()


def _python() -> str:
    return "{}.{}".format(*sys.version_info)


def _in_python(version: str, task: Callable[..., Result], *arguments: object) -> Result:
    """A user's bot is sent as bytecode, which another version would misread."""
    if _python() != version:
        raise ValueError(
            f"a Dask worker runs Python {_python()}, and this is Python {version}: "
            "start the workers with the same version"
        )
    return task(*arguments)


@contextlib.contextmanager
def open_workers(jobs: int | None, scheduler: object = None) -> Iterator[Workers]:
    """`jobs` threads, by default one a core; or the workers of a Dask scheduler."""
    refuse_both(jobs, scheduler)
    workers = Threads(count_jobs(jobs)) if scheduler is None else Cluster(scheduler)
    try:
        yield workers
    except CancelledError:
        if scheduler is None:
            raise
        raise ConnectionError(_LOST) from None
    finally:
        workers.close()


def refuse_both(jobs: object, scheduler: object) -> None:
    if scheduler is not None and jobs is not None:
        raise ValueError("a scheduler has its own workers: leave jobs out")


def count_jobs(jobs: object) -> int:
    if jobs is None and sys.platform == "emscripten":
        return 1  # a browser's Python has no threads
    if jobs is None:
        import joblib  # it knows of the limits that a container sets

        return int(joblib.cpu_count())
    return whole_number("jobs", jobs, 1, MOST_JOBS)
