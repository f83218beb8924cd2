"""Drills: a player's own mistakes, which come back until they are solved at the first try."""

import hashlib
import json
import reprlib
from collections.abc import Sequence
from pathlib import Path

from ..._analysis.grades import THRESHOLDS, Verdict
from ..._names import counted
from ..._planning.evaluator import Evaluator
from ..._rules.game import Game
from ..._rules.state import State
from ..._storage.files import read_json, write_json
from ..common.controls import Control
from ..common.jobs import Jobs
from ..common.presenter import Event
from ..study.lines import Line, Lines
from ..study.review_view import Puzzle
from ..study.study import Study
from ..study.study_view import StudyView

FORMAT, VERSION = "fivetowers-drills", 1


class SolvedDrills:
    """The file that remembers them. Several tables may add to it."""

    def __init__(self, path: Path) -> None:
        self._path, self._unsaved = path, set[str]()
        self._keys = self._read()

    def __contains__(self, drill: Verdict) -> bool:
        return _key(drill.state) in self._keys | self._unsaved

    def add(self, drill: Verdict) -> None:
        self._unsaved.add(_key(drill.state))

    def save(self) -> None:
        if self._unsaved:
            keys = self._read() | self._unsaved
            write_json(self._path, {"format": FORMAT, "version": VERSION, "solved": sorted(keys)})
            self._keys, self._unsaved = keys, set()

    def _read(self) -> set[str]:
        match read_json(self._path) if self._path.exists() else None:
            case None:
                return set()
            case {"format": "fivetowers-drills", "version": 1, "solved": list(keys)}:
                return set(map(str, keys))
            case content:
                raise ValueError(
                    f"{self._path.name} is not a list of solved drills of version {VERSION}: "
                    f"{reprlib.repr(content)}"
                )


class Drills:
    """One drill after another, on a study board."""

    def __init__(self, drills: Sequence[Verdict], solved: SolvedDrills, jobs: Jobs) -> None:
        self._queue, self._solved = list(drills), solved
        self.board, self._is_first_try = Study(drills[0].state, jobs=jobs), True
        self._set_next()

    def act(self, event: Event) -> None:
        if event.get("do") == "puzzle" and self._queue:
            self._set_next()
            return
        self.board.act(event)
        puzzle = self.board.puzzle
        if self._is_first_try and puzzle and (puzzle.attempt or puzzle.revealed):
            self._is_first_try = False
            if puzzle.attempt and puzzle.attempt.grade not in THRESHOLDS:
                self._solved.add(self._queue.pop())

    def compose(self) -> StudyView:
        view = self.board.compose()
        view.tabs, view.round, view.steps, view.ticks = [], 0, [], []
        if puzzle := self.board.puzzle:
            view.panel = panel = puzzle.panel(self.board.names)
            panel.title = (
                f"{counted(len(self._queue), 'drill')} left" if self._queue else "All solved"
            )
            if panel.reply and puzzle.move not in self._solved:
                panel.reply += " This one will come back."
            panel.controls = [
                Control("Show answer", {"do": "reveal"}, puzzle.revealed is None),
                Control("Next drill", {"do": "puzzle"}, bool(self._queue)),
            ]
        return view

    def _set_next(self) -> None:
        """It goes to the back of the queue, which it leaves when it is solved."""
        self._queue.append(drill := self._queue.pop(0))
        state = drill.state
        seats = range(state.players)
        self.board.names = ["You" if seat == drill.seat else _rival(seat, state) for seat in seats]
        self.board.lines = Lines(Line(Game(start=state, seed=0)))
        self.board.pose(Puzzle(0, 1, drill, Evaluator()))
        self._is_first_try = True


def _rival(seat: int, state: State) -> str:
    return (
        "Rival" if state.players == 2 else f"Rival {(seat - (state.to_move or 0)) % state.players}"
    )


def _key(state: State) -> str:
    return hashlib.blake2b(json.dumps(state.to_dict()).encode(), digest_size=8).hexdigest()
