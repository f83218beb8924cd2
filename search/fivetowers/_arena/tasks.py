"""What a worker is asked to do: play some games, in such a way that a bot can be given up."""

import functools
import mmap
import pickle
import signal
import threading
import time
from concurrent.futures import Future, wait
from pathlib import Path
from typing import cast

import pebble.concurrent

from .games import Lineup, Playing
from .records import GameRecord

POLL_SECONDS = 0.2
_TRACE_BYTES = 2**16  # as for a line of the results file


def play_in_process(parcel: bytes, numbers: list[int], trace: Path) -> list[GameRecord]:
    """The parent reads the game under way from `trace`, and kills this process if it stalls."""
    lineup = unpickled(parcel)
    with trace.open("r+b") as file:
        file.truncate(_TRACE_BYTES)
        with mmap.mmap(file.fileno(), _TRACE_BYTES) as memory:
            return [Playing(lineup, number).play(memory) for number in numbers]


def play_here(lineup: Lineup, numbers: list[int]) -> list[GameRecord]:
    """In the caller's own process, which is not ours to kill."""
    is_main = threading.current_thread() is threading.main_thread()
    play = _play_with_alarm if is_main and hasattr(signal, "setitimer") else _play_on_thread
    return [play(Playing(lineup, number)) for number in numbers]


class _TooLate(BaseException):
    """Not an Exception, so that a bot is unlikely to catch it."""


def _play_with_alarm(playing: Playing) -> GameRecord:
    def ring(*_: object) -> None:
        if forfeit := playing.forfeit_if_late():
            raise _TooLate(forfeit)

    started, handler = time.monotonic(), signal.signal(signal.SIGALRM, ring)
    left, interval = signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
    try:
        return playing.play()
    except _TooLate as late:
        return cast(GameRecord, late.args[0])
    finally:  # the caller may have an alarm of their own
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if left:
            left = max(left - (time.monotonic() - started), 1e-6)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


def _play_on_thread(playing: Playing) -> GameRecord:
    """A bot that is late is left behind, since nothing can stop a thread."""
    outcome: Future[GameRecord] = pebble.concurrent.thread(playing.play)()
    while not wait([outcome], POLL_SECONDS).done:
        if forfeit := playing.forfeit_if_late():
            return forfeit
    return outcome.result()


@functools.lru_cache(maxsize=2)
def unpickled(content: bytes) -> Lineup:
    try:
        lineup: Lineup = pickle.loads(content)
    except ImportError as error:  # as for the module of a `%%cython` cell
        raise ValueError(f"a worker cannot import a bot's code ({error}): use jobs=1") from None
    lineup.check_installation()
    return lineup
