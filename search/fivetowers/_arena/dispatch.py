"""Handing games out to workers, and finding the one to blame when a worker hangs or dies."""

import itertools
import multiprocessing
import pickle
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from pathlib import Path

import cloudpickle

from .._workers import Processes, Workers
from .games import Lineup, Playing
from .records import GameRecord
from .tasks import POLL_SECONDS, play_here, play_in_process, unpickled

SECONDS_A_TASK = 0.2  # quick games go in batches, so that handing them out costs little
MOST_GAMES_A_TASK = 100
TASKS_A_WORKER = 2  # one under way, and one waiting
_THREADS_OWN = threading.local()


class _Task:
    """A batch of games that has been handed to a worker."""

    def __init__(self, workers: Workers, parcel: Lineup | bytes, numbers: list[int]) -> None:
        self.numbers, self.trace = numbers, Path(tempfile.mkdtemp(prefix="fivetowers-"), "trace")
        self.trace.touch()
        weakref.finalize(self, shutil.rmtree, self.trace.parent, ignore_errors=True)
        self.forfeit: GameRecord | None = None
        self._seen, self._seen_at = b"", 0.0
        if isinstance(parcel, Lineup):
            self.future = workers.submit(play_here, parcel, numbers)
        elif isinstance(workers, Processes):
            self.future = workers.submit(play_in_process, parcel, numbers, self.trace)
        else:
            self.future = workers.submit(_play_for_cluster, parcel, numbers)

    def kill_if_late(self, lineup: Lineup) -> bool:
        """A trace that has stood still since an earlier look is not half written."""
        now, content = time.monotonic(), self.trace.read_bytes()
        if content != self._seen:
            self._seen, self._seen_at = content, time.monotonic()
        elif now - self._seen_at > POLL_SECONDS and (record := _traced(content)):
            self.forfeit = lineup.forfeit_if_late(record, now - self._seen_at)
        if self.forfeit:
            self.future.cancel()
        return self.forfeit is not None

    def blame(self, lineup: Lineup, workers: Workers) -> GameRecord:
        """The result of a game that has ended its worker a second time, when played alone."""
        if record := _traced(self.trace.read_bytes()):
            return record._replace(failure="ended its process")
        if isinstance(workers, Processes):
            raise ValueError(f"the workers die before they play: {self.future.exception()}")
        start = Playing(lineup, self.numbers[0]).record()
        return start._replace(failure="ended its worker", failed_seat=None)


def _traced(content: bytes) -> GameRecord | None:
    return GameRecord(*pickle.loads(content)) if any(content[:1]) else None


def play_all(lineup: Lineup, numbers: Iterator[int], workers: Workers) -> Iterator[GameRecord]:
    """The games, as they end. Closing the workers drops the rest."""
    in_process = type(workers) is Workers
    parcel = lineup if in_process else _pickled(lineup)
    tasks: list[_Task] = []
    suspects: list[int] = []  # were under way when a worker died, and are each tried alone
    trial, size = None, 1
    while True:
        if suspects and not tasks:
            tasks.append(trial := _Task(workers, parcel, [suspects.pop()]))
        most = 1 if in_process else TASKS_A_WORKER * workers.count
        room = 0 if suspects or trial in tasks else most
        while len(tasks) < room and (batch := list(itertools.islice(numbers, size))):
            tasks.append(_Task(workers, parcel, batch))
        if not tasks:
            return
        workers.revive()
        done = wait([task.future for task in tasks], POLL_SECONDS, FIRST_COMPLETED).done
        for task in [task for task in tasks if task.future in done or task.kill_if_late(lineup)]:
            tasks.remove(task)
            if task.forfeit or not workers.died_of(task.future.exception()):
                records = [task.forfeit] if task.forfeit else task.future.result()
                # A forfeit on time comes alone, and the rest of its batch is played again.
                if rest := set(task.numbers) - {record.game for record in records}:
                    numbers = itertools.chain(sorted(rest), numbers)
                size = _batch_size(records, size)
                yield from records
            elif task is trial:
                yield task.blame(lineup, workers)
            else:
                suspects += task.numbers


def _play_for_cluster(parcel: bytes, numbers: list[int]) -> list[GameRecord]:
    """Each thread of a Dask worker plays in a process of its own, which it can kill."""
    multiprocessing.current_process().daemon = False  # or it could start no process
    if not hasattr(_THREADS_OWN, "process"):
        _THREADS_OWN.process = Processes(1)
    return list(play_all(unpickled(parcel), iter(numbers), _THREADS_OWN.process))


def _batch_size(records: list[GameRecord], size: int) -> int:
    overhead = 0.02 if records[0].win_luck else 0.001
    seconds = overhead + sum(sum(record.seconds) for record in records) / len(records)
    return max(1, min(int(SECONDS_A_TASK / seconds), 2 * size, MOST_GAMES_A_TASK))


def _pickled(lineup: Lineup) -> bytes:
    """cloudpickle sends by value what a notebook or a script has defined."""
    try:
        return bytes(cloudpickle.dumps(lineup))
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(
            f"a bot or an evaluator cannot be sent to a worker ({error}): use jobs=1"
        ) from error
