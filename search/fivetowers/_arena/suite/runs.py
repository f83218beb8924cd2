"""Several bots on the suite at once: shared among workers, and resumable."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..._progress import progress_bar
from ..._rules.state import State
from ..._storage import lines
from ..._storage.files import FilePath, users_path, write_bytes
from ..._workers import Workers
from ..entrants.entrant import Entrant, playing_here
from ..entrants.own_code import described
from ..play.conditions import Conditions
from ..play.dispatch import TASKS_A_WORKER
from ..play.games import library_version
from ..play.running import set_aside, stem_for
from ..play.tasks import POLL_SECONDS, pickled, unpickled
from ..results.results_file import is_begun
from .loss import Case, SuiteLoss, answer, chosen_cases, loss_of

FORMAT = "fivetowers-suite-answers"
VERSION = 1
Answers = list[tuple[str, float]]  # for each position of one game: the move, and its seconds


class Suite(NamedTuple):
    players: int
    part: str
    games: int

    @classmethod
    def read(cls, part: bool | str, games: int | None, start: State) -> Self | None:
        if part is False:
            if games is not None:
                raise ValueError("suite_games goes with suite=True")
            return None
        if start != State(start.players):
            raise ValueError("the suite has positions only with all powers, and no house rules")
        name = "report" if part is True else part
        return cls(start.players, name, len(chosen_cases(start.players, name, games)))

    def cases(self) -> list[list[Case]]:
        return chosen_cases(*self)


class _Sheet:
    """One bot's answers, by game."""

    def __init__(self, entrant: Entrant, suite: Suite, folder: FilePath | None) -> None:
        self.entrant, self._suite, self.answers = entrant, suite, dict[int, Answers]()
        name = f"{stem_for(entrant.label)}-suite-{suite.players}-{suite.part}.jsonl"
        self._path = None if folder is None else users_path(folder) / name
        if self._path:
            self._open(self._path)

    @functools.cached_property
    def parcel(self) -> bytes:
        return pickled(self.entrant)

    def add(self, game: int, answers: Answers) -> None:
        self.answers[game] = answers
        if self._path:
            lines.append(self._path, [{"game": game, "answers": answers}])

    def loss(self) -> SuiteLoss:
        rows = [
            (case, case.state.parse(move), seconds)
            for game, cases in enumerate(self._suite.cases())
            for case, (move, seconds) in zip(cases, self.answers[game], strict=True)
        ]
        return loss_of(self.entrant.label, self._suite.games, rows)

    def _open(self, path: Path) -> None:
        header = {
            "library": library_version(),
            "bot": self.entrant.label,
            "code": self.entrant.code_digest,
            "weights": self.entrant.weights_digest(self._suite.players),
            "players": self._suite.players,
            "part": self._suite.part,
        }
        what = "a bot's answers on the suite"
        if is_begun(path) and lines.read_header(path, FORMAT, [VERSION], what) != header:
            set_aside(path)
        if not is_begun(path):
            write_bytes(path, lines.encoded([{"format": FORMAT, "version": VERSION} | header]))
        cases = self._suite.cases()
        for number, entry in lines.entries(path):
            try:
                if (game := entry["game"]) < len(cases):
                    self.answers[game] = [
                        (str(case.state.parse(move)), float(seconds))
                        for case, (move, seconds) in zip(cases[game], entry["answers"], strict=True)
                    ]
            except (ValueError, TypeError, LookupError):
                raise ValueError(f"{path}, line {number}: these are not a game's answers") from None
        lines.mend_end(path)


def suite_losses(
    entrants: Sequence[Entrant],
    suite: Suite,
    conditions: Conditions,
    folder: FilePath | None,
    workers: Workers,
    progress: bool,
) -> list[SuiteLoss]:
    """The bots take turns game by game, so that a busy spell of the machine slows them alike."""
    sheets = [_Sheet(entrant, suite, folder) for entrant in entrants]
    wanted = [(s, game) for game in range(suite.games) for s in sheets if game not in s.answers]
    total = suite.games * len(sheets)
    with (
        playing_here(entrants if workers.is_here else ()),
        progress_bar(
            total=total, initial=total - len(wanted), unit="game", leave=False, disable=not progress
        ) as bar,
    ):
        for sheet, game, answers in _ask_all(iter(wanted), suite, conditions.move_limit, workers):
            sheet.add(game, answers)
            bar.update()
    return [sheet.loss() for sheet in sheets]


def _ask_all(
    wanted: Iterator[tuple[_Sheet, int]], suite: Suite, move_limit: float, workers: Workers
) -> Iterator[tuple[_Sheet, int, Answers]]:
    tasks: dict[Future[Answers], tuple[_Sheet, int]] = {}
    while True:
        room = 1 if workers.is_here else TASKS_A_WORKER * workers.count
        for sheet, game in itertools.islice(wanted, max(room - len(tasks), 0)):
            entrant = sheet.entrant if workers.is_here else sheet.parcel
            tasks[workers.submit(_ask, entrant, suite, game, move_limit)] = sheet, game
        if not tasks:
            return
        workers.revive()
        wait(tasks, POLL_SECONDS, FIRST_COMPLETED)
        for future in [future for future in tasks if future.done()]:
            sheet, game = tasks.pop(future)
            if workers.died_of(workers.error_of(future)):
                raise ValueError(f"a worker died while {sheet.entrant.label} was on the suite")
            yield sheet, game, future.result()


def _ask(sent: Any, suite: Suite, game: int, move_limit: float) -> Answers:
    entrant: Entrant = unpickled(sent) if isinstance(sent, bytes) else sent
    try:
        player = entrant.fresh(None, move_limit + entrant.budget_seconds)
        answers = [answer(player, entrant.label, case) for case in suite.cases()[game]]
    except (Exception, SystemExit) as error:
        raise ValueError(f"{entrant.label} failed on the suite: {described(error)}") from error
    return [(str(action), round(seconds, 6)) for _, action, seconds in answers]
