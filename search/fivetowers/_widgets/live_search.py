"""Searches of one position that run in the background, and are shown as they go."""

import threading
import time
from collections.abc import Sequence

from .._bots.pondering import Pondering
from .._search.running import SLICE_SECONDS
from .screen import Screen

JOB = "search"
SECONDS_A_VIEW = 0.25


def think_live(screen: Screen, ponderings: Sequence[Pondering]) -> None:
    """Give each search a first slice now, so that the next view has figures, and go on."""
    screen._background.stop(JOB)
    for pondering in ponderings:
        if not pondering.finished:
            pondering.think(SLICE_SECONDS)
    screen._background.start(JOB, lambda halt: _think_on(screen, ponderings, halt))


def _think_on(screen: Screen, ponderings: Sequence[Pondering], halt: threading.Event) -> None:
    for pondering in ponderings:
        pondering.prove(halt=halt)
    shown = time.monotonic()
    # The wait lets a click have the lock.
    while not halt.wait(0.001) and (unfinished := [p for p in ponderings if not p.finished]):
        with screen._lock:
            if halt.is_set():
                return
            for pondering in unfinished:
                pondering.think(SLICE_SECONDS)
            if time.monotonic() - shown > SECONDS_A_VIEW:
                screen._publish(revised=False)
                shown = time.monotonic()
