"""What runs in a child process: it makes one object, and calls its methods when asked."""

import contextlib
import faulthandler
import gc
import io
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import cloudpickle
import psutil

from .channel import PICKLED, Channel

STACK_FILE = "stack"
_POLL_SECONDS = 0.5

is_child = False
template: socket.socket | None = None  # the way to the template that this process was forked from


class Surroundings(NamedTuple):
    """Where a child finds itself."""

    scratch: Path  # for its temporary files, which are deleted for it
    folder: str
    import_path: list[str] | None  # None leaves it with the installed libraries alone
    may_launch: bool


def be_template(parent: int, scratch: str, requests: int, others_end: int) -> None:
    """Fork a child for each pair of pipes. No seed and no user's code ever come here."""
    global template
    template, listener = socket.socket(fileno=others_end), socket.socket(fileno=requests)
    listener.settimeout(_POLL_SECONDS)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that children leave no zombies
    gc.freeze()  # or the collector would make each child copy the memory that they share
    while os.getppid() == parent:
        try:
            channel = Channel.of_pipes(*socket.recv_fds(listener, 1, 2)[1])
        except TimeoutError:
            continue
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            _serve(channel)
        channel.close()
    _leave_nothing(scratch)


def be_child(parent: int, scratch: str, port: int) -> None:
    """Where forking is unsafe or impossible. The parent knows this process by a password."""
    connection = socket.create_connection(("127.0.0.1", port))
    connection.sendall(sys.stdin.buffer.read())

    def follow_parent() -> None:
        # On Windows, os.getppid() never changes, and may be that of a launcher.
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_POLL_SECONDS)
        _leave_nothing(scratch)

    threading.Thread(target=follow_parent, daemon=True).start()
    with connection:
        channel = Channel.of_socket(connection)
    _serve(channel)


def descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return list(process.children(recursive=True))
    except psutil.Error:
        return []


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _leave_nothing(scratch: str) -> NoReturn:
    """For when the parent was killed, and could not clear up."""
    kill(descendants(psutil.Process()))
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _serve(channel: Channel) -> NoReturn:
    leave = os._exit
    if hasattr(os, "register_at_fork"):  # or its own child would hide that this process has died
        os.register_at_fork(after_in_child=channel.close)
    try:
        channel.send(pickle.dumps((os.getpid(), None)))
        served: Any = None
        while True:
            message = channel.receive()
            try:
                if message[0] != PICKLED:
                    answer = served.answer(message)
                    reply = answer if type(answer) is bytes else pickle.dumps((answer, None))
                elif served is None:
                    surroundings, kind, arguments = pickle.loads(message)
                    _settle(surroundings)
                    served, reply = kind(*arguments), pickle.dumps((None, None))
                else:
                    method, arguments = pickle.loads(message)
                    reply = pickle.dumps((getattr(served, method)(*arguments), None))
            except Exception as error:
                reply = _with_error(error)
            channel.send(reply)
    except ConnectionError:  # the parent has finished with it
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        leave(1)


def _settle(surroundings: Surroundings) -> None:
    global is_child, template
    is_child = True
    if template and surroundings.may_launch:
        template.set_inheritable(False)
    elif template:
        template.close()
        template = None
    os.chdir(surroundings.folder)
    if surroundings.import_path:
        sys.path[:] = surroundings.import_path
    tempfile.tempdir = os.environ["TMPDIR"] = str(surroundings.scratch)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A bot loses no game by what it prints, and no print is lost when it is ended.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    _leave_a_stack(os.open(surroundings.scratch / STACK_FILE, os.O_WRONLY | os.O_CREAT))


def _leave_a_stack(file: int) -> None:
    """However this process ends, so that its parent can say at which line."""
    leave = os._exit

    def leave_with_stack(status: int) -> NoReturn:
        faulthandler.dump_traceback(file, all_threads=False)
        leave(status)

    os._exit = leave_with_stack
    faulthandler.enable(file, all_threads=False)
    if hasattr(faulthandler, "register"):  # not on Windows
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.register(signal.SIGTERM, file, all_threads=False, chain=True)


def _with_error(error: Exception) -> bytes:
    try:
        pickle.loads(reply := cloudpickle.dumps((None, error)))
    except Exception:  # a user's class of errors may not survive pickling
        return pickle.dumps((None, RuntimeError(repr(error))))
    return bytes(reply)
