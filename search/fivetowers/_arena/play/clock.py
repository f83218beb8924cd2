"""Timing bots, and stopping one that is late."""

import threading
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from ..entrants.programs import Fault
from ..processes.child import Died

TOO_SLOW, ENDED = "took more than", "ended its process"
_BEAT_SECONDS = 0.04
_SHORTEST_PAUSE = 3 * _BEAT_SECONDS


def is_costly(failure: str | None) -> bool:
    """Whether a bot stalled or died, which wastes far more time than another forfeit."""
    return (failure or "").startswith((TOO_SLOW, ENDED))


class Limit(NamedTuple):
    seconds: float
    purpose: str  # as in "for a move"

    @property
    def fault(self) -> str:
        return f"{TOO_SLOW} {self.seconds:g} s {self.purpose}"


class Clock:
    """A thread beats steadily, and looks whether the bot that was asked is late.

    A long gap in which the process did no work was a pause, as after Ctrl-Z, and does not count.
    """

    def __init__(self) -> None:
        self.seconds = 0.0  # that the last call took
        self._asked: tuple[float, Limit, Callable[[], object]] | None = None
        self._pauses: list[tuple[float, float]] = []  # when each ended, and how long it lasted
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._last_beat = time.perf_counter(), time.process_time()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def timed(
        self, limit: Limit, stop: Callable[[], object], call: Callable[..., Any], *arguments: object
    ) -> Any:
        """What `call` returns. If it is late, `stop` is called, and this raises a `Fault`."""
        self._asked = (started := time.perf_counter()), limit, stop
        try:
            answer = call(*arguments)
        except Died as place:
            fault = limit.fault if self._since(started) > limit.seconds else ENDED
            raise Fault(f"{fault}{place}") from None
        finally:
            self._asked = None
        self.seconds = time.perf_counter() - started
        if self.seconds > _SHORTEST_PAUSE:
            self.seconds = self._since(started)
        if self.seconds > limit.seconds:
            raise Fault(limit.fault)
        return answer

    def close(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._stopped.wait(_BEAT_SECONDS):
            self._beat()
            if asked := self._asked:
                started, limit, stop = asked
                if self._since(started) > limit.seconds and self._asked is asked:
                    stop()

    def _since(self, start: float) -> float:
        now = self._beat()
        paused = sum(min(length, end - start) for end, length in self._pauses if end > start)
        return now - start - paused

    def _beat(self) -> float:
        with self._lock:
            (then, worked), now = self._last_beat, time.perf_counter()
            self._last_beat = now, time.process_time()
            idle = now - then - (self._last_beat[1] - worked)
            if idle > _SHORTEST_PAUSE:
                self._pauses.append((now, idle))
            return now
