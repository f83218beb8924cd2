"""What a worker is asked to do: play some games, in such a way that a bot can be given up."""

import ctypes
import functools
import mmap
import pickle
import threading
import time
from concurrent.futures import wait
from pathlib import Path

import pebble.concurrent

from .games import Lineup, Playing
from .records import GameRecord

POLL_SECONDS = 0.2
_TRACE_BYTES = 2**16  # as for a line of the results file


def play_in_process(parcel: bytes, numbers: list[int], trace: Path) -> list[GameRecord]:
    """The parent reads the game under way from `trace`, and kills this process if it stalls."""
    lineup = _unpickled(parcel)
    with trace.open("r+b") as file:
        file.truncate(_TRACE_BYTES)
        with mmap.mmap(file.fileno(), _TRACE_BYTES) as memory:
            return [Playing(lineup, number).play(memory) for number in numbers]


class _Abandoned(BaseException):
    """Not an Exception, so that a bot is unlikely to catch it."""


def play_on_thread(parcel: Lineup | bytes, numbers: list[int]) -> list[GameRecord]:
    """For a process that is not ours to kill: the caller's own, or a Dask worker."""
    lineup = _unpickled(parcel) if isinstance(parcel, bytes) else parcel
    playing, idents = Playing(lineup, numbers[0]), []

    @pebble.concurrent.thread(name="fivetowers-games")
    def play() -> list[GameRecord]:
        idents.append(ctypes.c_ulong(threading.get_ident()))
        nonlocal playing
        return [(playing := Playing(lineup, number)).play() for number in numbers]

    outcome = play()
    try:
        while not wait([outcome], POLL_SECONDS).done:
            record, asked_at = (game := playing).record(), game.asked_at
            if forfeit := lineup.forfeit_if_late(record, time.perf_counter() - asked_at):
                return [forfeit]
        return outcome.result()
    finally:
        # Only the C API can raise in another thread, where a loop would otherwise spin for ever.
        if idents and not outcome.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(idents[0], ctypes.py_object(_Abandoned))


@functools.lru_cache(maxsize=2)
def _unpickled(content: bytes) -> Lineup:
    lineup: Lineup = pickle.loads(content)
    lineup.check_installation()
    return lineup
