"""A contest's rule that a hand-in uses neither the library's bots nor its network."""

import contextlib
import contextvars
import json
import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from traceback import FrameSummary
from typing import NamedTuple

# It names the file in which a breach is noted, since the hand-in may catch the error. It is in the
# environment, so that it binds a hand-in's workers too.
_VARIABLE = "FIVETOWERS_OWN_WORK"
_log: int | None = None  # that file, in the hand-in's own process

# A hand-in may still test itself against the library's bots, which the arena makes for it.
IS_EXEMPT = contextvars.ContextVar("is_exempt", default=False)


class Breach(NamedTuple):
    words: str
    frames: list[FrameSummary]


def require_own_work() -> None:
    """For the rest of this process, whose temporary files are deleted for it."""
    global _log
    _log, os.environ[_VARIABLE] = tempfile.mkstemp()


def refuse_if_barred(what: str, advice: str) -> None:
    if _VARIABLE in os.environ and not IS_EXEMPT.get():
        _note(words := f"this contest bars {what}: {advice}")
        raise RuntimeError(words)


def take_breach() -> Breach | None:
    """The first barred call since this was last asked, whether or not its error was caught."""
    if _log is None or not os.fstat(_log).st_size:
        return None
    with open(_log, "r+b", closefd=False) as file:
        file.seek(0)
        words, frames = json.loads(file.readline())
        file.truncate(0)
    return Breach(words, [FrameSummary(*frame) for frame in frames])


def _note(words: str) -> None:
    with contextlib.suppress(OSError), open(os.environ[_VARIABLE], "ab") as file:
        if file.tell():
            return
        # A pool's thread may run none of the student's lines, and then the main thread has one.
        main = sys._current_frames().get(threading.main_thread().ident or 0)  # noqa: SLF001
        stack = traceback.extract_stack(main) + traceback.extract_stack()
        frames = [(frame.filename, frame.lineno, frame.name) for frame in stack]
        file.write(f"{json.dumps([words, frames])}\n".encode())


@contextlib.contextmanager
def exempt() -> Iterator[None]:
    token = IS_EXEMPT.set(True)
    try:
        yield
    finally:
        IS_EXEMPT.reset(token)
