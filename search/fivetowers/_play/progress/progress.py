"""The table's screen for a player's track record."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..._analysis.grades import Verdict
from ..._analysis.track_record import JudgedMove, TrackRecord, judged_moves
from ..._bots.ladder import LADDER, NAMED_RUNGS
from ..._names import counted
from ..common.controls import Control
from ..common.jobs import Job, Jobs
from ..common.seats import LEVELS, level_words
from ..saves.shelf import saved_games
from .drills import Drills, SolvedDrills
from .records import DRILLS_FILE, places_of

MOST_GAMES = 20  # the latest
SURE_GAMES = 5  # that give a level to within about one
MOST_MISTAKES = 4


@dataclass
class ProgressView:
    title: str
    summary: str
    top: int = len(LADDER)
    levels: list[float] = field(default_factory=list)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)


class Progress:
    def __init__(self, folder: Path | None, name: str, jobs: Jobs) -> None:
        self._name, self._jobs = name, jobs
        self._solved = SolvedDrills(folder / DRILLS_FILE) if folder else None
        self._places = list(islice(places_of(saved_games(folder), None, name), MOST_GAMES))[::-1]
        self._record: TrackRecord | None = None
        self._games_judged = 0
        jobs.add("review", self._judge)

    def view(self) -> ProgressView:
        title = "Your progress" if self._name == "You" else f"{self._name}'s progress"
        if (record := self._record) is None:
            if self._games_judged < len(self._places):
                at = f"{self._games_judged + 1} of {len(self._places)}"
                return ProgressView(title, f"Judging the moves of game {at}…")
            return ProgressView(title, "Play a game, and your level will be judged from its moves.")
        left, level = len(self._unsolved()), min(max(round(record.level), 1), len(LADDER))
        mistakes = [
            (kind.capitalize(), f"{cost:.1f} points a game")
            for kind, cost in islice(record.mistakes.items(), MOST_MISTAKES)
        ]
        controls = [
            Control(
                f"Practise {counted(left, 'mistake')}", {"do": "drill"}, left > 0, look="primary"
            ),
            Control(f"Play {level_words(level)}", {"do": "rematch", "level": LEVELS[level].spec}),
        ]
        summary = _summary(record)
        return ProgressView(title, summary, len(LADDER), record.levels, mistakes, controls)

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

    def _judge(self, job: Job) -> None:
        games: list[tuple[JudgedMove, ...]] = []
        for place in self._places:
            games += filter(None, [judged_moves(*place)])
            with job.turn():
                self._games_judged += 1
                if games and self._games_judged == len(self._places):
                    self._record = TrackRecord(tuple(games))


def _summary(record: TrackRecord) -> str:
    games, trend = len(record.levels), record.trend
    name, rung = min(NAMED_RUNGS.items(), key=lambda named: abs(named[1] - record.level))
    words = (
        f"The moves of {counted(games, 'game')} are those of level {record.level:.1f} of "
        f"{len(LADDER)}, where {name.title()} is level {rung}."
    )
    if games < SURE_GAMES:
        return f"{words} That is a rough guess until there are {SURE_GAMES} games."
    if abs(trend) < 1:
        return f"{words} The later games are about as good as the earlier ones."
    side = "above" if trend > 0 else "below"
    return f"{words} The later games are {abs(trend):.1f} levels {side} the earlier ones."
