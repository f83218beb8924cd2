"""What a worker leaves on disk as it plays, so that its parent can tell who hung or killed it."""

import contextlib
import faulthandler
import mmap
import os
import re
import shutil
import signal
import tempfile
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from traceback import FrameSummary
from typing import NamedTuple, NoReturn

from ..._rules.game import Game
from ..entrants.own_code import place
from ..results.records import GameRecord, Settings
from .games import BOT_MADE

_BYTES_A_GAME = 2**14  # the longest history has under 10 kB
# How faulthandler writes what is not ASCII. It leaves the backslashes of a path alone.
_ESCAPE = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")


class Scene(NamedTuple):
    """The game that was under way."""

    game: int
    bots_made: int
    history: str

    def forfeit(self, settings: Settings) -> GameRecord:
        """By the seat that was starting or thinking, if any was. Its `failure` is still to say."""
        seats = settings.players
        record = GameRecord.unplayed(self.game, seats)._replace(history=self.history)
        game: Game = record.replay(settings)
        seat = self.bots_made if self.bots_made < seats else game.state.to_move
        return record._replace(scores=game.state.scores(), failed_seat=seat)


class Trace:
    """The parent's end."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="fivetowers-"))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)

    def scene(self) -> Scene | None:
        steps = self._read("steps").partition(b"\0")[0].rpartition(b"\n")[2]
        if not (found := re.match(rb"(\d+):(%b*)(.*;)?" % re.escape(BOT_MADE), steps)):
            return None
        return Scene(int(found[1]), len(found[2]), (found[3] or b"").decode().removesuffix(";"))

    def last_place(self) -> str:
        """Where in a user's code the process ended, once it has."""
        stack = _ESCAPE.sub(lambda code: chr(int(code[0][2:], 16)), self._read("stack").decode())
        frames = re.findall(r'File "(.*)", line (\d+) in (\S*)', stack)
        return place([FrameSummary(file, int(line), name) for file, line, name in reversed(frames)])

    @property
    def has_stack(self) -> bool:
        return bool(self._read("stack"))

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:  # the task has not begun
            return b""


@contextlib.contextmanager
def tracing(folder: Path, games: int) -> Iterator[Callable[[bytes], object]]:
    """The worker's end. Gives the function that notes a step."""
    with (folder / "steps").open("w+b") as steps, (folder / "stack").open("wb") as stack:
        leave = os._exit

        def leave_a_stack(status: int) -> NoReturn:
            faulthandler.dump_traceback(stack)
            leave(status or 1)  # the pool would not notice a worker that leaves with 0

        steps.truncate(games * _BYTES_A_GAME)
        faulthandler.enable(stack)
        if hasattr(faulthandler, "register"):  # not on Windows
            faulthandler.register(signal.SIGTERM, stack, chain=True)
        os._exit = leave_a_stack
        try:
            with mmap.mmap(steps.fileno(), 0) as memory:
                yield memory.write
        finally:
            os._exit = leave
            faulthandler.disable()
            if hasattr(faulthandler, "register"):
                faulthandler.unregister(signal.SIGTERM)


def start_of_game(number: int) -> bytes:
    return b"\n%d:" % number
