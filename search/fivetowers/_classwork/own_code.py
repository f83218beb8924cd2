"""Telling a user's code from libraries', so that a failure names a line of their own."""

import functools
import os
import site
import sysconfig
import traceback
from collections.abc import Sequence
from pathlib import Path
from traceback import FrameSummary

from .._drawing.svg import clipped

_LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        str(Path(__file__).parents[1]),
    )
)


@functools.cache
def is_own_file(name: str) -> bool:
    is_generated = name.startswith(("<frozen", "<string>")) or name.endswith((".pyx", ".pxd"))
    return not is_generated and not name.startswith(_LIBRARIES)


def place(frames: Sequence[FrameSummary]) -> str:
    """Words for the last of the frames that is the user's, to add to a message."""
    own = [frame for frame in frames if is_own_file(frame.filename)]
    own = own or [frame for frame in frames if frame.filename == "<string>"]  # from `python -c`
    if not own:
        return ""
    frame = own[-1]
    function = "" if frame.name == "<module>" else f", in {frame.name}"
    line = f": {clipped(frame.line, 100)}" if frame.line else ""
    return f" ({Path(frame.filename).name}, line {frame.lineno}{function}{line})"


def place_of_error(error: BaseException) -> str:
    return place(traceback.extract_tb(error.__traceback__))


def described(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        frame = FrameSummary(error.filename, error.lineno, "<module>", line=error.text or "")
        return f"{type(error).__name__}: {error.msg}{place([frame])}"
    what = "".join(traceback.format_exception_only(error)).strip()[:1000]
    return what + place_of_error(error)
