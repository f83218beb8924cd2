"""A bot's answers on the suite, as work for the referees and as a file that can be resumed."""

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from ..._rules.errors import IllegalAction
from ..._rules.state import State
from ..._storage import lines
from ..._storage.files import write_bytes
from ..entrants.entrant import Entrant
from ..entrants.programs import Fault
from ..play.clock import Limit
from ..play.conditions import Conditions
from ..play.games import library_version
from ..play.referee import Referee
from ..play.resuming import Sheet, stem_for
from ..results.effort import NO_EFFORT, Effort
from ..results.results_file import is_begun
from .loss import Case, SuiteLoss, chosen_cases, loss_of

FORMAT = "fivetowers-suite-answers"
VERSION = 2  # version 1 does not say which files a user's bot depends on
_NO_LIMIT = Limit(math.inf, "on the suite")


class Suite(NamedTuple):
    start: State
    part: str
    games: int

    @classmethod
    def read(cls, part: bool | str, games: int | None, start: State) -> Self | None:
        if part is False:
            if games is not None:
                raise ValueError("suite_games goes with suite=True")
            return None
        name = "report" if part is True else part
        return cls(start, name, len(chosen_cases(start, name, games, "suite_games")))

    def cases(self) -> list[list[Case]]:
        return chosen_cases(*self)


class Answers(NamedTuple):
    game: int
    answers: list[tuple[str, float]]  # for each of its positions: the move, and its seconds
    evaluations: int | None = None
    mean_rounds: float | None = None

    @property
    def effort(self) -> Effort:
        return Effort(0, self.evaluations, self.mean_rounds, len(self.answers))


@dataclass(frozen=True)
class Questions:
    suite: Suite
    entrants: tuple[Entrant]
    move_limits: tuple[float]  # which the bot is told, though it is not held to it
    start_limit: float = math.inf

    def do(self, number: int, referee: Referee) -> Answers:
        clock, answers = referee.clock, []
        try:
            player = referee.player(0)
            clock.timed(_NO_LIMIT, player.stop, player.sit, 0, None, self.move_limits[0], False)
            for case in self.suite.cases()[number]:
                action = clock.timed(_NO_LIMIT, player.stop, player.choose, 0, case.state)
                case.state.apply(action)
                answers.append((str(action), round(clock.seconds, 6)))
        except (Fault, IllegalAction) as error:
            fault = error if isinstance(error, Fault) else f"played an illegal move: {error}"
            raise ValueError(f"{self.entrants[0].label} failed on the suite: it {fault}") from None
        effort = player.effort(0)
        return Answers(number, answers, effort.evaluations, effort.mean_rounds)


class AnswerSheet(Sheet):
    def __init__(self, entrant: Entrant, suite: Suite, conditions: Conditions) -> None:
        players, is_base = suite.start.players, not suite.start.powers
        name = f"{stem_for(entrant.label)}-suite-{players}{'-base' * is_base}-{suite.part}.jsonl"
        questions = Questions(suite, (entrant,), (conditions.move_limit + entrant.budget_seconds,))
        super().__init__(questions, suite.games, conditions.out and conditions.out / name)
        self._suite, self._label = suite, entrant.label
        self._answers: dict[int, Answers] = {}
        self._header = {
            "library": library_version(),
            "bot": entrant.label,
            "code": entrant.code_digest,
            "weights": entrant.weights_digest(players),
            "players": players,
            "part": suite.part,
        }
        if is_base:
            self._header["powers"] = []
        if not entrant.is_built_in:  # which may think for as long as it is told that it has
            self._header["move_limit"] = conditions.move_limit

    @property
    def done(self) -> int:
        return len(self._answers)

    def missing(self) -> Iterator[int]:
        return iter([game for game in range(self.total) if game not in self._answers])

    def other_bot(self, path: Path) -> str | None:
        versions, what = range(1, VERSION + 1), "a bot's answers on the suite"
        is_same = lines.read_header(path, FORMAT, versions, what) == self._header
        return None if is_same else "another bot"

    def stored_records(self, path: Path) -> Iterator[Answers]:
        cases = self._suite.cases()
        for number, entry in lines.entries(path):
            try:
                if (game := entry["game"]) in range(len(cases)):
                    pairs = zip(cases[game], entry["answers"], strict=True)
                    told = Effort.checked(0, entry.get("evaluations"), entry.get("mean_rounds"))
                    yield Answers(
                        game,
                        [(str(c.state.parse(move)), float(taken)) for c, (move, taken) in pairs],
                        told.evaluations,
                        told.mean_rounds,
                    )
            except (ValueError, TypeError, LookupError):
                raise ValueError(f"{path}, line {number}: these are not a game's answers") from None

    def count(self, records: Iterable[Answers]) -> None:
        self._answers |= {record.game: record for record in records}

    def file_to_add_to(self) -> Path | None:
        if self.path and not is_begun(self.path):
            header = {"format": FORMAT, "version": VERSION} | self._header
            write_bytes(self.path, lines.encoded([header]))
        return self.path

    def loss(self) -> SuiteLoss:
        rows = [
            (case, case.state.parse(move), seconds)
            for game, cases in enumerate(self._suite.cases())
            for case, (move, seconds) in zip(cases, self._answers[game].answers, strict=True)
        ]
        efforts = (self._answers[game].effort for game in range(self._suite.games))
        effort = functools.reduce(Effort.plus, efforts, NO_EFFORT)
        return loss_of(self._label, self._suite.games, rows, effort)
