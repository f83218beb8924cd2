"""Handing games out to workers, and finding the one to blame when a worker hangs or dies."""

import functools
import itertools
import multiprocessing
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from dataclasses import dataclass, field

from ..._workers import Processes, Workers
from ..results.records import GameRecord
from .games import ENDED, Lineup, is_costly
from .stopwatch import Stopwatch
from .tasks import POLL_SECONDS, pickled, play_here, play_in_process, unpickled_lineup
from .trace import Scene, Trace

SECONDS_A_TASK = 0.2  # quick games go in batches, so that handing them out costs little
MOST_GAMES_A_TASK = 200
TASKS_A_WORKER = 2  # one under way, and one waiting
GRACE_SECONDS = 0.5  # for a worker to stop a late bot itself, which saves starting another
_THREADS_OWN = threading.local()

# Gives the result of a game that need not be played.
Walkover = Callable[[Lineup, int], GameRecord | None]


@dataclass(eq=False)
class Job:
    """The games that one match still needs."""

    lineup: Lineup
    numbers: Iterator[int]
    deaths: Counter[int] = field(default_factory=Counter)  # of workers, by the game under way

    @functools.cached_property
    def parcel(self) -> bytes:
        return pickled(self.lineup)


class _Task:
    """A batch of games that has been handed to a worker."""

    def __init__(self, workers: Workers, job: Job, numbers: list[int]) -> None:
        self.job, self.numbers, self._workers = job, numbers, workers
        self._trace = Trace() if isinstance(workers, Processes) else None
        self._forfeit: GameRecord | None = None
        self._scene: Scene | None = None
        self._seen_at = self._looked_at = time.perf_counter()
        if self._trace:
            self.future = workers.submit(play_in_process, job.parcel, numbers, self._trace.folder)
        elif workers.is_here:
            self.future = workers.submit(play_here, job.lineup, numbers)
        else:
            self.future = workers.submit(_play_for_cluster, job.parcel, numbers)

    def kill_if_late(self, stopwatch: Stopwatch) -> bool:
        if self._trace is None or time.perf_counter() - self._looked_at < 2 * POLL_SECONDS:
            return False
        lineup, scene, self._looked_at = self.job.lineup, self._trace.scene(), time.perf_counter()
        if scene is None or scene != self._scene:
            self._scene, self._seen_at = scene, time.perf_counter()
            return False
        record, seconds = scene.forfeit(lineup.settings), stopwatch.since(self._seen_at)
        if record.failed_seat is None:
            return False
        is_starting = scene.bots_made < lineup.settings.players
        fault = lineup.lateness(
            scene.game, record.failed_seat, is_starting, seconds - GRACE_SECONDS
        )
        if fault and self._trace.has_stack:  # and the pool has not noticed
            fault = f"{ENDED} process"
        if not (fault and self.future.cancel()):
            return False
        given_up_at = time.monotonic() + 1
        while not self._trace.has_stack and time.monotonic() < given_up_at:
            time.sleep(0.02)
        time.sleep(0.02)  # for the rest of the stack
        self._forfeit = record._replace(failure=fault + self._trace.last_place())
        return True

    def outcome(self) -> list[GameRecord]:
        """Of some of the games, or of none."""
        if self._forfeit:
            return [self._forfeit]
        error = self._workers.error_of(self.future)
        return self._blame(error) if self._workers.died_of(error) else self.future.result()

    def _blame(self, error: BaseException | None) -> list[GameRecord]:
        """A worker may die by chance, or with its pool. A game that keeps killing one is lost."""
        settings, scene = self.job.lineup.settings, self._trace and self._trace.scene()
        number = scene.game if scene else self.numbers[0]
        self.job.deaths[number] += 1
        if self.job.deaths[number] < (5 if isinstance(error, BrokenExecutor) else 2):
            return []
        if self._trace and scene:
            fault = f"{ENDED} process{self._trace.last_place()}"
            return [scene.forfeit(settings)._replace(failure=fault)]
        if self._trace:
            raise ValueError(f"the workers die before they play: {error}")
        return [GameRecord.unplayed(number, settings.players)._replace(failure=f"{ENDED} worker")]


class _Pace:
    """How many games go in a batch, as learned for each bot from its last one."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}

    def size(self, lineup: Lineup) -> int:
        return min(self._sizes.get(bot, 1) for bot in lineup.settings.bots)

    def learn(self, lineup: Lineup, records: list[GameRecord]) -> None:
        settings, seconds = lineup.settings, Counter[str]()
        for record in records:
            for index, taken in zip(settings.seating(record.game), record.seconds, strict=True):
                seconds[settings.bots[index]] += taken  # type: ignore[assignment]
        overhead = 0.02 if lineup.luck else 0.0005
        for bot in settings.bots:
            fitting = int(SECONDS_A_TASK / (overhead + 2 * seconds[bot] / len(records)))
            grown = 4 * self._sizes.get(bot, 1)
            self._sizes[bot] = max(1, min(fitting, grown, MOST_GAMES_A_TASK))
        if is_costly(last := records[-1]) and last.failed_seat is not None:
            self._sizes[settings.bots[settings.seating(last.game)[last.failed_seat]]] = 1


def play_all(
    jobs: Iterable[Job], workers: Workers, walkover: Walkover | None = None
) -> Generator[tuple[Job, list[GameRecord]], None, None]:
    """The games, as they end. Closing the workers drops the rest."""
    waiting, tasks, pace = deque(jobs), list[_Task](), _Pace()
    with Stopwatch() as stopwatch:
        while waiting or tasks:
            room = 1 if workers.is_here else TASKS_A_WORKER * workers.count
            while waiting and len(tasks) < room:
                job = waiting[0]
                size = 1 if job.deaths else pace.size(job.lineup)
                if not (batch := list(itertools.islice(job.numbers, size))):
                    vars(waiting.popleft()).pop("parcel", None)  # it may hold a large model
                elif walkover and walkover(job.lineup, batch[0]):
                    lost = (walkover(job.lineup, each) for each in (*batch, *job.numbers))
                    yield job, list(filter(None, lost))
                else:
                    tasks.append(_Task(workers, job, batch))
            workers.revive()
            wait([task.future for task in tasks], POLL_SECONDS, FIRST_COMPLETED)
            for task in [t for t in tasks if t.future.done() or t.kill_if_late(stopwatch)]:
                tasks.remove(task)
                job, records = task.job, task.outcome()
                if rest := sorted(set(task.numbers) - {record.game for record in records}):
                    job.numbers = itertools.chain(rest, job.numbers)
                    waiting.appendleft(job)
                if records:
                    job.deaths.pop(records[-1].game, None)
                    pace.learn(job.lineup, records)
                    yield job, records


def _play_for_cluster(parcel: bytes, numbers: list[int]) -> list[GameRecord]:
    """Each thread of a Dask worker plays in a process of its own, which it can kill."""
    multiprocessing.current_process().daemon = False  # or it could start no process
    if not hasattr(_THREADS_OWN, "process"):
        _THREADS_OWN.process = Processes(1)
    job = Job(unpickled_lineup(parcel), iter(numbers))
    return [record for _, records in play_all([job], _THREADS_OWN.process) for record in records]
