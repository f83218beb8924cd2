"""The parent's hold on a child process."""

import contextlib
import pickle
import re
import shutil
import socket
import threading
from pathlib import Path
from traceback import FrameSummary
from typing import Any

import psutil

from ..._classwork.own_code import place
from .channel import Channel
from .serving import STACK_FILE, Surroundings, descendants, kill

_SECONDS_TO_END = 1
# How faulthandler writes what is not ASCII. It leaves the backslashes of a path alone.
_ESCAPE = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class Died(Exception):
    """A child has ended. The message has the place in a user's code, if that is known."""


class Child:
    def __init__(self, connection: socket.socket, surroundings: Surroundings) -> None:
        self._channel, self._scratch = Channel(connection), surroundings.scratch
        self._lock, self.has_ended = threading.Lock(), False
        try:
            self._process = psutil.Process(self._channel.receive())
            self._channel.send(surroundings)
            self._channel.receive()
        except (OSError, psutil.Error):
            connection.close()
            raise Died from None

    def call(self, method: object, *arguments: object) -> Any:
        """The first call gives a class. Later ones name a method of the object that it made."""
        try:
            self._channel.send((method, arguments))
            answer, error = self._channel.receive()
        except OSError:
            self.end()
            raise Died(place_in_stack(self._scratch / STACK_FILE)) from None
        if error:
            raise pickle.loads(error)
        return answer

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
            with contextlib.suppress(OSError):
                self._channel.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.end()
        self._channel.socket.close()
        shutil.rmtree(self._scratch, ignore_errors=True)


def place_in_stack(file: Path) -> str:
    try:
        stack = _ESCAPE.sub(lambda code: chr(int(code[0][2:], 16)), file.read_text("ascii"))
    except OSError:
        return ""
    stack = re.sub(r'File "<string>", line \d+ in <module>', "", stack)  # the launcher's own lines
    frames = re.findall(r'File "(.*)", line (\d+) in (.*)', stack)
    return place([FrameSummary(file, int(line), name) for file, line, name in reversed(frames)])
