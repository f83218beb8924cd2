"""Watching the processes that run notebooks: their time, their memory and their end."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NamedTuple

import psutil

from ..._workers import count_jobs
from .log import Entry, Finished, Job, Log, Step

MOST_MEGABYTES = 2000
_SCARCE_MEGABYTES = 500  # with less than this free, a notebook may not use more than this
_START_SECONDS = 120
_SECONDS_TO_OBEY = 3  # after an interrupt, before it is killed
_SECONDS_A_LOOK = 0.05
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Killed(NamedTuple):
    step: str | None  # None if it had not begun the notebook
    cause: str


class Supervisor:
    """Several threads may each `watch` a job."""

    def __init__(self) -> None:
        self._cores, self._is_cancelled = count_jobs(None), threading.Event()
        self._running: set[int] = set()

    def cancel(self) -> None:
        self._is_cancelled.set()

    def watch(self, job: Job) -> Iterator[Entry | Killed]:
        """Run it, and yield what it logs. The last is `Finished` or `Killed`."""
        with tempfile.TemporaryDirectory(
            prefix="fivetowers-", ignore_cleanup_errors=True
        ) as folder:
            log = Log(Path(folder))
            log.begin(job)
            with self._started(log) as child:
                yield from self._follow(child, log, job.cell_limit)

    @contextlib.contextmanager
    def _started(self, log: Log) -> Iterator[psutil.Popen]:
        # With -P, a `random.py` in the teacher's folder is not imported.
        command = [sys.executable, "-P", "-m", f"{__package__}.marker", log.folder]
        # It is killed in the end, so its temporary files must be where they are deleted for it.
        settings = {"TMPDIR": str(log.folder), "PYTHONIOENCODING": "utf-8:replace"}
        with (log.folder / "errors").open("wb") as errors:
            child = psutil.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | _ONE_THREAD | settings,
                start_new_session=True,
            )
        self._running.add(child.pid)
        try:
            yield child
        finally:
            self._running.discard(child.pid)
            _kill(child)

    def _follow(self, child: psutil.Popen, log: Log, cell_limit: int) -> Iterator[Entry | Killed]:
        meter, step, is_interrupted = _Meter(child), None, False
        while not self._is_cancelled.wait(_SECONDS_A_LOOK):
            has_ended = child.poll() is not None
            # With more jobs than cores, a second on the wall is less than a second of work.
            meter.look(share=min(1, self._cores / len(self._running)))
            for entry in log.news():
                yield entry
                if isinstance(entry, Finished):
                    return
                if isinstance(entry, Step):
                    step, meter.seconds, is_interrupted = entry.name, 0, False
            limit = cell_limit if step else _START_SECONDS
            if has_ended:
                cause = _cause_of_end(child.returncode, log)
            elif meter.is_too_large():
                cause = f"used too much memory ({meter.megabytes:,.0f} MB)"
            elif meter.seconds > limit + _SECONDS_TO_OBEY:
                cause = f"took more than {limit} s, and could not be interrupted"
            else:
                if meter.seconds > limit and not is_interrupted:
                    is_interrupted = True
                    with contextlib.suppress(OSError):
                        child.stdin.write(f"{step}\n".encode())
                continue
            yield Killed(step, cause)
            return
        raise CancelledError


class _Meter:
    def __init__(self, process: psutil.Process) -> None:
        self.seconds = self.megabytes = 0.0
        self._process, self._family = process, [process]
        self._wall = self._counted = time.monotonic()
        self._cpu = 0.0

    def look(self, share: float) -> None:
        wall, cpu, memory = time.monotonic(), self._cpu, 0
        with contextlib.suppress(psutil.Error):
            cpu = sum(self._process.cpu_times()[:2])
            if wall - self._counted > 1:  # which means reading every process of the machine
                self._family, self._counted = _family(self._process), wall
        for each in self._family:
            with contextlib.suppress(psutil.Error):
                memory += each.memory_info().rss
        passed = min(wall - self._wall, 1)  # more than that, and the machine was asleep
        self.seconds += min(passed, max(cpu - self._cpu, share * passed))
        self._wall, self._cpu, self.megabytes = wall, cpu, memory / 2**20

    def is_too_large(self) -> bool:
        return self.megabytes > MOST_MEGABYTES or (
            self.megabytes > _SCARCE_MEGABYTES > psutil.virtual_memory().available / 2**20
        )


def _family(process: psutil.Process) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def _kill(child: psutil.Popen) -> None:
    """With all that it started."""
    for each in _family(child):
        with contextlib.suppress(psutil.Error):
            each.kill()
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.stdin.close()
    child.wait()


def _cause_of_end(status: int, log: Log) -> str:
    how = signal.strsignal(-status) if status < 0 else f"status {status}"
    last_words = (log.folder / "errors").read_text("utf-8", "replace").splitlines()[-1:]
    return f"ended its Python ({': '.join([str(how), *last_words])})"
