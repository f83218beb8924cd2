"""Timing moves without the time for which the program stood still, as after Ctrl-Z."""

import threading
import time
from typing import Self

_BEAT_SECONDS = 0.04
SHORTEST_PAUSE = 3 * _BEAT_SECONDS


class Stopwatch:
    """A thread beats steadily. A long gap in which the process did no work was a pause."""

    def __init__(self) -> None:
        self._pauses: list[tuple[float, float]] = []  # when each ended, and how long it lasted
        self._lock, self._stopped = threading.RLock(), threading.Event()
        self._last_beat = time.perf_counter(), time.process_time()
        self._thread = threading.Thread(target=self._keep_beating, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._thread.join()

    def since(self, start: float) -> float:
        """The seconds since this reading of `time.perf_counter`."""
        now = self._beat()
        paused = sum(min(length, end - start) for end, length in self._pauses if end > start)
        return now - start - paused

    def _keep_beating(self) -> None:
        while not self._stopped.wait(_BEAT_SECONDS):
            self._beat()

    def _beat(self) -> float:
        with self._lock:
            (then, worked), now = self._last_beat, time.perf_counter()
            self._last_beat = now, time.process_time()
            idle = now - then - (self._last_beat[1] - worked)
            if idle > SHORTEST_PAUSE:
                self._pauses.append((now, idle))
            return now
