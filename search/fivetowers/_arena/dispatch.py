"""Handing games out to workers, and finding the one to blame when a worker hangs or dies."""

import contextlib
import itertools
import pickle
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from pathlib import Path

import cloudpickle

from .._workers import Workers
from .games import Lineup, Playing
from .records import GameRecord
from .tasks import POLL_SECONDS, play_in_process, play_on_thread

SECONDS_A_TASK = 0.2  # quick games go in batches, so that handing them out costs little
MOST_GAMES_A_TASK = 100
TASKS_A_WORKER = 2  # one under way, and one waiting


class _Task:
    """A batch of games that has been handed to a worker."""

    def __init__(
        self, workers: Workers, parcel: Lineup | bytes, numbers: list[int], folder: str
    ) -> None:
        self.numbers, self.trace = numbers, Path(folder, uuid.uuid4().hex)
        self._seen, self._seen_at = b"", 0.0
        self.trace.write_bytes(b"")
        if workers.are_local_processes:
            self.future = workers.submit(play_in_process, parcel, numbers, self.trace)
        else:
            self.future = workers.submit(play_on_thread, parcel, numbers)

    def kill_if_late(self, lineup: Lineup) -> list[GameRecord]:
        """Returns the game that is forfeited, if any. A trace that stands still is whole."""
        now, content = time.monotonic(), self.trace.read_bytes()
        if content != self._seen:
            self._seen, self._seen_at = content, time.monotonic()
        elif now - self._seen_at > POLL_SECONDS and (record := _traced(content)):
            forfeit = lineup.forfeit_if_late(record, now - self._seen_at)
            if forfeit and self.future.cancel():
                return [forfeit]
        return []

    def blame(self, lineup: Lineup, workers: Workers) -> GameRecord:
        """The result of a game that has ended its worker a second time, when played alone."""
        if record := _traced(self.trace.read_bytes()):
            return record._replace(failure="ended its process")
        if workers.are_local_processes:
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
    again: list[int] = []
    trial, size = None, 1
    with tempfile.TemporaryDirectory(prefix="fivetowers-", ignore_cleanup_errors=True) as folder:
        while True:
            if suspects and not tasks:
                tasks.append(trial := _Task(workers, parcel, [suspects.pop()], folder))
            room = 1 if in_process else TASKS_A_WORKER * workers.count
            while len(tasks) < room and not suspects and trial not in tasks:
                if not (batch := [again.pop()] if again else list(itertools.islice(numbers, size))):
                    break
                tasks.append(_Task(workers, parcel, batch, folder))
            if not tasks:
                return
            done = wait([task.future for task in tasks], POLL_SECONDS, FIRST_COMPLETED).done
            for task in tuple(tasks):
                if task.future not in done:
                    if not (records := task.kill_if_late(lineup)):
                        continue
                elif not ((error := task.future.exception()) and workers.died_of(error)):
                    records = task.future.result()
                elif task is trial:
                    records = [task.blame(lineup, workers)]
                else:
                    records = []
                    suspects += task.numbers
                if records:  # a forfeit on time comes alone, and the rest of its batch is put back
                    again += set(task.numbers) - {record.game for record in records}
                    size = _batch_size(records, size)
                yield from records
                tasks.remove(task)
                with contextlib.suppress(PermissionError):  # Windows, until the process has gone
                    task.trace.unlink()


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
