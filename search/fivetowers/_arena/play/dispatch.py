"""Handing out the games of many sheets in batches, so that each referee loads few bots."""

import functools
import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from typing import Any

from ..entrants.pickling import Sealed
from .desks import Desks, Task
from .referee import Order, Outcome
from .resuming import Sheet

MOST_GAMES_A_BATCH = 200
MOST_DEATHS = 4  # of workers in a row, on one sheet; those that were waiting behind one count too
_POLL_SECONDS = 0.1  # a wait with no timeout is deaf to Ctrl-C on Windows

# Settles games without playing them. It returns None if they must be played.
Walkover = Callable[[Sheet, Iterator[int]], Outcome | None]


class _Job:
    """The games that one sheet still needs."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.keys = sheet, [entrant.key for entrant in sheet.work.entrants]
        self.batch_size, self.deaths, self.has_killed = 1, 0, False
        self.is_queued, self.batches_out = True, 0
        self._new, self._returned = sheet.missing(), deque[int]()

    @functools.cached_property
    def sealed(self) -> Sealed:
        return Sealed.of(self.sheet.work)

    def numbers(self) -> Iterator[int]:
        while self._returned:
            yield self._returned.popleft()
        while (number := next(self._new, None)) is not None:
            yield number

    def take_back(self, batch: list[int], done: int) -> None:
        """A batch is as large as the last that was done in time, or larger if all of it was."""
        self._returned = deque(sorted([*self._returned, *batch[done:]]))
        growth = 4 if done == len(batch) else 1
        self.batch_size = min(max(growth * done, 1), MOST_GAMES_A_BATCH)


class Dispatcher:
    """Sheets that share their first bot form a queue, and each desk takes a whole queue.

    So a gauntlet loads each hand-in once. A desk that finds no queue left joins the longest. With
    `in_turns` there is one queue, whose sheets take turns.
    """

    def __init__(
        self, sheets: Sequence[Sheet], desks: Desks, walkover: Walkover | None, in_turns: bool
    ) -> None:
        self._desks, self._walkover, self._in_turns = desks, walkover, in_turns
        jobs = [_Job(sheet) for sheet in sheets if not sheet.is_complete]
        groups = itertools.groupby(jobs, lambda job: in_turns or job.keys[0])
        self._untaken = deque(deque(group) for _, group in groups)
        self._queues: dict[int, deque[_Job]] = {}  # by desk
        self._tasks: dict[Task, tuple[int, _Job, list[int]]] = {}
        self._settled = deque[tuple[Sheet, Outcome]]()
        self._jobs_left = Counter(key for job in jobs for key in job.keys)
        self._loaded: set[str] = set()  # the entrants that have begun, and have games left

    def outcomes(self) -> Iterator[tuple[Sheet, Outcome]]:
        """As they come in."""
        while True:
            self._hand_out()
            if not (self._tasks or self._settled):
                return
            if not self._settled:
                wait(self._tasks, _POLL_SECONDS, FIRST_COMPLETED)
            for task in [task for task in self._tasks if task.done()]:
                self._collect(task)
            while self._settled:
                yield self._settled.popleft()

    def _hand_out(self) -> None:
        busy = Counter(desk for desk, _, _ in self._tasks.values())
        for orders in range(self._desks.orders_each):
            for desk in range(self._desks.count):
                if busy[desk] <= orders and self._submit_to(desk):
                    busy[desk] += 1

    def _submit_to(self, desk: int) -> bool:
        while queue := self._queue_of(desk):
            job = queue[0]
            if self._walkover and (outcome := self._walkover(job.sheet, job.numbers())):
                self._settled.append((job.sheet, outcome))
            elif batch := list(itertools.islice(job.numbers(), job.batch_size)):
                self._loaded.update(job.keys)
                work: Any = job.sheet.work if self._desks.is_here else job.sealed
                order = Order(work, batch, frozenset(self._loaded), job.has_killed)
                task = self._desks.submit(desk, order, tuple(job.sheet.work.entrants))
                self._tasks[task] = desk, job, batch
                job.batches_out += 1
                queue.rotate(-self._in_turns)
                return True
            queue.popleft().is_queued = False
            self._retire_if_done(job)
        return False

    def _queue_of(self, desk: int) -> deque[_Job]:
        if not self._queues.get(desk):
            longest = max(self._queues.values(), key=len, default=deque())
            self._queues[desk] = self._untaken.popleft() if self._untaken else longest
        return self._queues[desk]

    def _collect(self, task: Task) -> None:
        desk, job, batch = self._tasks.pop(task)
        if outcome := self._desks.outcome(task):
            self._settled.append((job.sheet, outcome))
        job.deaths = 0 if outcome else job.deaths + 1
        job.has_killed |= not outcome
        if job.deaths > MOST_DEATHS * self._desks.count:
            raise ValueError("the workers keep dying, and no bot is to blame")
        job.take_back(batch, done := len(outcome.records) if outcome else 0)
        job.batches_out -= 1
        if done < len(batch) and not job.is_queued:
            job.is_queued = True
            self._queues[desk].appendleft(job)
        self._retire_if_done(job)

    def _retire_if_done(self, job: _Job) -> None:
        if not (job.is_queued or job.batches_out):
            vars(job).pop("sealed", None)  # it may hold a large model
            self._jobs_left.subtract(job.keys)
            self._loaded.difference_update(key for key in job.keys if not self._jobs_left[key])
