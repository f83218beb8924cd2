"""The parent's hold on a child process."""

import contextlib
import pickle
import re
import shutil
import threading
from pathlib import Path
from traceback import FrameSummary
from typing import Any

import psutil

from ..._classwork.own_code import place
from .channel import PICKLED, Channel
from .serving import STACK_FILE, Surroundings, descendants, kill

_SECONDS_TO_END = 1
# How faulthandler writes what is not ASCII. It leaves the backslashes of a path alone.
_ESCAPE = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class Died(Exception):
    """A child has ended. The message has the place in a user's code, if that is known."""


class Child:
    def __init__(self, channel: Channel, surroundings: Surroundings) -> None:
        self._channel, self._surroundings = channel, surroundings
        self._lock, self.has_ended = threading.Lock(), False
        try:
            self._process = psutil.Process(_opened(channel.receive()))
        except (OSError, psutil.Error):
            channel.close()
            raise Died from None

    def make(self, kind: type, *arguments: object) -> None:
        """The object that the child serves from now on."""
        self.ask(pickle.dumps((self._surroundings, kind, arguments)))

    def call(self, method: str, *arguments: object) -> Any:
        return self.ask(pickle.dumps((method, arguments)))

    def ask(self, message: bytes) -> Any:
        """A message that is no pickle goes to the object's `answer`, which is the quickest way."""
        try:
            self._channel.send(message)
            reply = self._channel.receive()
        except OSError:
            self.end()
            raise Died(place_in_stack(self._surroundings.scratch / STACK_FILE)) from None
        return _opened(reply) if reply[0] == PICKLED else reply

    def end(self) -> None:
        """With all that it has started. Any thread may do this, and a call then raises `Died`."""
        with self._lock:
            if self.has_ended:
                return
            self.has_ended, family = True, descendants(self._process)
            with contextlib.suppress(psutil.Error):
                self._process.terminate()  # on which it writes its stack
                self._process.wait(_SECONDS_TO_END)
            kill([self._process, *family])

    def close(self) -> None:
        self.end()
        self._channel.close()
        shutil.rmtree(self._surroundings.scratch, ignore_errors=True)


def _opened(reply: bytes) -> Any:
    answer, error = pickle.loads(reply)
    if error is not None:
        raise error
    return answer


def place_in_stack(file: Path) -> str:
    try:
        stack = _ESCAPE.sub(lambda code: chr(int(code[0][2:], 16)), file.read_text("ascii"))
    except OSError:
        return ""
    stack = re.sub(r'File "<string>", line \d+ in <module>', "", stack)  # the launcher's own lines
    frames = re.findall(r'File "(.*)", line (\d+) in (.*)', stack)
    return place([FrameSummary(file, int(line), name) for file, line, name in reversed(frames)])
