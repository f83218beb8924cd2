"""What a worker is asked to do: play some games, in such a way that a bot can be given up."""

import contextlib
import ctypes
import functools
import io
import marshal
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import cloudpickle

from ..entrants.own_code import place
from ..results.records import GameRecord
from .games import Interrupted, Lineup, Playing, is_costly
from .stopwatch import Stopwatch
from .trace import start_of_game, tracing

POLL_SECONDS = 0.1
LONGEST_TASK = 1.0  # seconds; the rest of a batch that proves slow is handed out again


def play_in_process(parcel: bytes, numbers: list[int], folder: Path) -> list[GameRecord]:
    """The parent reads the game under way from `folder`, and kills this process if it stalls."""
    lineup = unpickled_lineup(parcel)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A bot loses no game by what it prints, and no print is lost when the worker is ended.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    with tracing(folder, len(numbers)) as tell:
        return play_here(lineup, numbers, tell)


def play_here(
    lineup: Lineup, numbers: list[int], tell: Callable[[bytes], object] | None = None
) -> list[GameRecord]:
    """May stop before the last of the games."""
    is_main = threading.current_thread() is threading.main_thread()
    has_alarm = is_main and hasattr(signal, "setitimer")
    records: list[GameRecord] = []
    playing: Playing | None = None

    def ring(_signal: int, frame: FrameType | None) -> None:
        if playing and _is_in_a_bot(frame) and (fault := playing.lateness()):
            raise Interrupted(fault)

    started = time.monotonic()
    with Stopwatch() as stopwatch, _ringing(ring) if has_alarm else contextlib.nullcontext():
        for number in numbers:
            if tell:
                tell(start_of_game(number))
            playing = Playing(lineup, number, stopwatch, tell)
            records.append(playing.play() if has_alarm else _play_on_thread(playing))
            if is_costly(records[-1]) or time.monotonic() - started > LONGEST_TASK:
                break
    return records


def _is_in_a_bot(frame: FrameType | None) -> bool:
    """Anywhere else, nothing would catch the interruption."""
    while frame and frame.f_code.co_name not in ("_make_bots", "_make_moves"):
        frame = frame.f_back
    return frame is not None


@contextlib.contextmanager
def _ringing(ring: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    started, handler = time.monotonic(), signal.signal(signal.SIGALRM, ring)
    left, interval = signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
    try:
        yield
    finally:  # the caller may have an alarm of their own
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if left:
            left = max(left - (time.monotonic() - started), 1e-6)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


def _play_on_thread(playing: Playing) -> GameRecord:
    """Where there is no alarm, as on Windows. A bot that waits in C is left behind."""
    outcome: Future[GameRecord] = Future()

    def play() -> None:
        try:
            outcome.set_result(playing.play())
        except BaseException as error:
            outcome.set_exception(error)

    (thread := threading.Thread(target=play, daemon=True)).start()
    try:
        while not wait([outcome], POLL_SECONDS).done:
            if fault := playing.lateness():
                frame = sys._current_frames().get(thread.ident or 0)  # noqa: SLF001
                return playing.record(fault + place(traceback.extract_stack(frame)))
        return outcome.result()
    finally:  # after Ctrl-C too; or a bot in a loop would slow all later games
        if not outcome.done():
            _interrupt(thread)


def _interrupt(thread: threading.Thread) -> None:
    """It gets the exception when it next runs Python code, which may be never."""
    raise_in, error = ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.py_object(Interrupted)
    raise_in(ctypes.c_ulong(thread.ident or 0), error)
    # Python 3.11 hangs every profiler and debugger until some thread has taken such an exception.
    with contextlib.suppress(Interrupted):
        raise_in(ctypes.c_ulong(threading.get_ident()), error)
        while True:
            time.sleep(0)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle sends by value what a notebook or a script has defined."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):  # it would drop the file's name, which a failure shows
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)


def pickled(content: object) -> bytes:
    try:
        _Pickler(buffer := io.BytesIO()).dump(content)
        return buffer.getvalue()
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(
            f"a bot or an evaluator cannot be sent to a worker ({error}): use jobs=1"
        ) from error


def unpickled(content: bytes) -> Any:
    try:
        return pickle.loads(content)
    except ImportError as error:  # as for the module of a `%%cython` cell
        raise ValueError(f"a worker cannot import a bot's code ({error}): use jobs=1") from None


@functools.lru_cache(maxsize=4)
def unpickled_lineup(content: bytes) -> Lineup:
    lineup: Lineup = unpickled(content)
    lineup.check_installation()
    return lineup
