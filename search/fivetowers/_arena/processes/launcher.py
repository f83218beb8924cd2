"""Starting child processes that know nothing of their parent: not its arguments, nor its memory.

`multiprocessing` would run a script's main module again, and hands each child the parent's argv.
"""

import contextlib
import hmac
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from ..._classwork.own_code import is_own_file
from . import serving
from .channel import Channel
from .child import Child, Died

# A fork takes milliseconds and shares the libraries' memory, but only Linux makes it safe.
CAN_FORK = sys.platform == "linux"
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
_START = """\
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
sys.path[:0] = [folder for folder in {libraries!r} if folder not in sys.path]
import {preload}, {serving}
{serving}.{function}(*{arguments!r})
"""


class Launcher:
    """Nothing that it starts outlives `close`, or this process. `preload` names a module."""

    def __init__(self, preload: str) -> None:
        self._preload, self._lock, self._is_closed = preload, threading.Lock(), False
        self._scratch = Path(tempfile.mkdtemp(prefix="fivetowers-")).resolve()
        self._started: list[subprocess.Popen[bytes]] = []
        self._template = serving.template.dup() if serving.template else None

    def start(self, is_hand_in: bool = False, may_launch: bool = False) -> Child:
        """A hand-in can import the installed libraries. Others import what this process can."""
        with self._lock:
            if self._is_closed:
                raise Died
            scratch = Path(tempfile.mkdtemp(dir=self._scratch))
            channel = self._fork() if CAN_FORK else None
        path = None if is_hand_in else _import_path()
        surroundings = serving.Surroundings(scratch, os.getcwd(), path, may_launch)
        return Child(channel or self._spawn(), surroundings)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._started:
                if process.poll() is None:
                    with contextlib.suppress(psutil.Error):
                        root = psutil.Process(process.pid)
                        root.suspend()  # so that it forks no more
                        serving.kill([*serving.descendants(root), root])
                    process.wait()
            if self._template:
                self._template.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _fork(self) -> Channel:
        if self._template is None:
            requests, self._template = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with requests:
                ends = requests.fileno(), self._template.fileno()
                self._run("be_template", *ends, pass_fds=ends, stdin=subprocess.DEVNULL)
        (our_reading, its_writing), (its_reading, our_writing) = os.pipe(), os.pipe()
        with contextlib.suppress(ConnectionError):  # then the child seems to have died
            socket.send_fds(self._template, [b"+"], [its_reading, its_writing])
        os.close(its_reading)
        os.close(its_writing)
        return Channel.of_pipes(our_reading, our_writing)

    def _spawn(self) -> Channel:
        password = os.urandom(16)
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(0.2)
            with self._lock:
                if self._is_closed:
                    raise Died
                process = self._run("be_child", server.getsockname()[1], stdin=subprocess.PIPE)
            assert process.stdin
            with process.stdin:
                process.stdin.write(password)
            while process.poll() is None:
                with contextlib.suppress(TimeoutError), server.accept()[0] as connection:
                    connection.settimeout(10)
                    if hmac.compare_digest(connection.recv(len(password)), password):
                        connection.settimeout(None)
                        return Channel.of_socket(connection)
        raise Died

    def _run(self, function: str, *arguments: int, **options: Any) -> subprocess.Popen[bytes]:
        code = _START.format(
            libraries=[str(Path(np.__file__).parents[1]), str(Path(__file__).parents[3])],
            preload=self._preload,
            serving=serving.__name__,
            function=function,
            arguments=(os.getpid(), str(self._scratch), *arguments),
        )
        # With one hash seed, a set of cards has the same order in every process.
        environment = {"PYTHONHASHSEED": "0", **os.environ, **dict.fromkeys(_ONE_THREAD, "1")}
        # -P keeps the current folder, where a `random.py` may lie, off the import path.
        process = subprocess.Popen([sys.executable, "-P", "-c", code], env=environment, **options)
        self._started.append(process)
        return process


def _import_path() -> list[str]:
    """With the folders of the user's modules that have left the path, as after `%cd`."""
    folders = list(sys.path)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if "." not in name and isinstance(file, str) and is_own_file(file):
            folders.append(str(Path(file).parents[Path(file).stem == "__init__"]))
    return list(dict.fromkeys(folders))
