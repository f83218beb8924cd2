"""Where the referees work: in this process, in one process for each core, or on a Dask cluster."""

import contextlib
import functools
import threading
import uuid
from concurrent.futures import Future, ThreadPoolExecutor

from ..._planning.evaluator import weights_digest
from ..._workers import Cluster, count_jobs, refuse_both
from ..entrants.entrant import Entrant
from ..processes import serving
from ..processes.child import Child, Died
from ..processes.launcher import Launcher
from .games import library_version
from .referee import GAMES, Order, Outcome, Referee, Setup

Task = Future[Outcome | None]  # None if the referee's process died


class Desks:
    """This process alone, which does each order as it is given."""

    count, orders_each, is_here = 1, 1, True

    def __init__(self, setup: Setup) -> None:
        self._referee = Referee(setup, is_callers=True)

    def submit(self, desk: int, order: Order, entrants: tuple[Entrant, ...]) -> Task:
        task = Task()
        task.set_result(self._referee.do(order))
        return task

    def outcome(self, task: Task) -> Outcome | None:
        return task.result()

    def close(self) -> None:
        """Abandon the orders that are left."""
        self._referee.close()


class _Worker:
    """A referee in a child process, which is replaced if it dies."""

    def __init__(self, setup: Setup, launcher: Launcher) -> None:
        self._setup, self.launcher = setup, launcher
        self._child: Child | None = None

    def do(self, order: Order) -> Outcome | None:
        try:
            if self._child is None:
                self._child = self.launcher.start(may_launch=True)
                self._child.make(Referee, self._setup)
            return self._child.call("do", order)  # type: ignore[no-any-return]
        except Died:
            self.close()
            return None

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.close()


class _LocalDesks(Desks):
    orders_each, is_here = 2, False  # one under way, and one waiting

    def __init__(self, setup: Setup, count: int) -> None:
        self.count, self._launcher = count, Launcher(GAMES)
        self._workers = [_Worker(setup, self._launcher) for _ in range(count)]
        self._threads = [ThreadPoolExecutor(1, "fivetowers-desk") for _ in range(count)]

    def submit(self, desk: int, order: Order, entrants: tuple[Entrant, ...]) -> Task:
        return self._threads[desk].submit(self._workers[desk].do, order)

    def close(self) -> None:
        self._launcher.close()
        for thread, worker in zip(self._threads, self._workers, strict=True):
            thread.shutdown(cancel_futures=True)
            worker.close()


class _DaskDesks(Desks):
    """The scheduler chooses the worker, so an order's desk is only a wish."""

    orders_each, is_here = 2, False

    def __init__(self, setup: Setup, scheduler: object, players: int) -> None:
        self._cluster, self._setup, self._players = Cluster(scheduler), setup, players
        self._run = uuid.uuid4().hex

    @property
    def count(self) -> int:  # type: ignore[override]
        return self._cluster.count

    def submit(self, desk: int, order: Order, entrants: tuple[Entrant, ...]) -> Task:
        built_ins = [entrant for entrant in entrants if entrant.is_built_in]
        ours = built_ins, self._players, _installation(built_ins, self._players)
        # Dask would take a tuple among a task's arguments apart.
        return self._cluster.submit(
            functools.partial(_on_cluster, self._run, self._setup, order, *ours)
        )

    def outcome(self, task: Task) -> Outcome | None:
        return None if self._cluster.lost_its_worker(task) else task.result()

    def close(self) -> None:
        self._cluster.close(on_each_worker=functools.partial(_leave_cluster, self._run))


def open_desks(setup: Setup, jobs: int | None, scheduler: object, players: int) -> Desks:
    refuse_both(jobs, scheduler)
    if scheduler is not None:
        return _DaskDesks(setup, scheduler, players)
    # A bot's own matches leave the other cores to its rivals. The results are the same.
    is_alone = (count := count_jobs(jobs)) == 1 or serving.is_child
    return Desks(setup) if is_alone else _LocalDesks(setup, count)


# On a Dask worker: the referee of each run and thread.
_ON_CLUSTER: dict[tuple[str, int], _Worker] = {}


def _on_cluster(
    run: str, setup: Setup, order: Order, built_ins: list[Entrant], players: int, wanted: list[str]
) -> Outcome | None:
    if _installation(built_ins, players) != wanted:
        raise ValueError("a worker has another version of fivetowers, or other weights")
    if (key := (run, threading.get_ident())) not in _ON_CLUSTER:
        _ON_CLUSTER[key] = _Worker(setup, Launcher(GAMES))
    return _ON_CLUSTER[key].do(order)


def _leave_cluster(run: str) -> None:
    for key in [key for key in list(_ON_CLUSTER) if key[0] == run]:
        with contextlib.closing(_ON_CLUSTER.pop(key)) as worker:
            worker.launcher.close()


def _installation(built_ins: list[Entrant], players: int) -> list[str]:
    """Another machine may have another version, or other weights under the same path."""
    weights = [entrant.weights_digest(players) for entrant in built_ins]
    return [library_version(), str(weights_digest("network", players)), *weights]
