"""The table's screen for a player's track record."""

import math
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..._analysis.grades import Verdict
from ..._analysis.track_record import (
    TrackRecord,
    advice_sentence,
    judged,
    level_sentence,
    trend_sentence,
)
from ..._bots.ladder import LADDER, NAMED_RUNGS
from ..._names import counted
from ..common.controls import Control
from ..common.jobs import Aside, Jobs, Steps
from ..common.seats import LEVELS, level_words
from .drills import Drills, SolvedDrills
from .records import DRILLS_FILE, Findings

MOST_DECISIONS = 600  # the latest, which are about 20 games
MOST_BARS = 20
MOST_MISTAKES = 4


@dataclass
class ProgressView:
    title: str
    summary: str
    left_out: list[tuple[str, str]]  # each file's name, and why
    top: int = len(LADDER)
    levels: list[float] = field(default_factory=list)  # of the games that have one
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)


class Progress:
    def __init__(self, folder: Path | None, name: str, jobs: Jobs) -> None:
        self._name, self._jobs = name, jobs
        self._solved = SolvedDrills(folder / DRILLS_FILE) if folder else None
        self._record: TrackRecord | None = None
        self._left_out: dict[str, str] = {}
        self._status = "Reading the saved games…"  # for as long as there is no record
        jobs.add("review", self._judge(folder))

    def view(self) -> ProgressView:
        title = "Your progress" if self._name == "You" else f"{self._name}'s progress"
        left_out = [(_as_text(name), _as_text(why)) for name, why in self._left_out.items()]
        if (record := self._record) is None:
            return ProgressView(title, self._status, left_out)
        left = len(self._unsolved())
        mistakes = [
            (kind.capitalize(), f"{cost:.1f} points a game")
            for kind, cost in islice(record.mistakes.items(), MOST_MISTAKES)
        ]
        practise = f"Practise {counted(left, 'mistake')}"
        controls = [Control(practise, {"do": "drill"}, left > 0, look="primary")]
        if not math.isnan(record.level):
            level = max(round(record.level), 1)
            rematch = {"do": "rematch", "level": LEVELS[level].spec}
            controls.append(Control(f"Play {level_words(level)}", rematch))
        levels = [level for level in record.levels if not math.isnan(level)][-MOST_BARS:]
        summary = _summary(record)
        return ProgressView(title, summary, left_out, len(LADDER), levels, mistakes, controls)

    def drills(self) -> Drills:
        if not (self._solved and (unsolved := self._unsolved())):
            raise ValueError("there is no mistake left to practise")
        return Drills(unsolved, self._solved, self._jobs)

    def save(self) -> None:
        if self._solved:
            self._solved.save()

    def _unsolved(self) -> list[Verdict]:
        drills = self._record.drills if self._record else []
        return [drill for drill in drills if self._solved and drill not in self._solved]

    def _judge(self, folder: Path | None) -> Steps[None]:
        found, games = Findings(seat=None, name=self._name), []
        yield Aside(self)
        if folder:
            found.add_folder(folder)
        found.keep_latest(MOST_DECISIONS)
        for number, game in enumerate(found.games, 1):
            self._status = f"Judging the moves of game {number} of {len(found.games)}…"
            moves = []
            for decision in game.decisions:
                yield Aside(self)
                moves.append(judged(*decision))
            games.append(tuple(moves))
        yield None
        self._status = "Play a game, and your level will be judged from your own moves."
        self._record = TrackRecord(tuple(games), found.advised) if games else None
        self._left_out = found.left_out


def _summary(record: TrackRecord) -> str:
    sentences = [level_sentence(record), advice_sentence(record), trend_sentence(record)]
    if not math.isnan(record.level):
        name, rung = min(NAMED_RUNGS.items(), key=lambda named: abs(named[1] - record.level))
        sentences.append(f"{name.title()} is level {rung}.")
    return " ".join(filter(None, sentences))


def _as_text(name: str) -> str:
    """A file's name may hold bytes that cannot be sent to a browser."""
    return name.encode(errors="replace").decode()
