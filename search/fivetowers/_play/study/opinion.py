"""What one bot makes of one position. Nothing that a user's bot or evaluator raises gets out."""

import functools
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from ..._analysis.compare import Comparison, source_of_figures
from ..._analysis.explain import Explainer, Explanation
from ..._analysis.grades import ranking_of
from ..._analysis.reasons.reasoner import Promises, Reason, Reasoner
from ..._bots.base import Bot
from ..._bots.driver import LONGEST_PROOF_SECONDS, Driver
from ..._bots.registry import analyse, bot, can_search, evaluator_of, label_of, watch
from ..._planning.evaluator import Evaluator
from ..._rules.actions import Action
from ..._rules.errors import IllegalAction
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..._search.running import SLICE_SECONDS
from ..._workers import Slices, to_the_end
from ..board.coach import Why
from ..common.jobs import SECONDS_A_VIEW, Aside, Jobs, Steps, aside
from ..common.presenter import failure

MOST_ROWS = 8  # of moves on a screen
_FIRST_THOUGHT_SECONDS = 0.005  # before a click is answered, so that its view has figures


class Report(NamedTuple):
    """Figures, and the reasons that go with them."""

    analysis: Analysis
    whys: Mapping[Action, Why]


class Consultant:
    """A bot that is asked about one position after another."""

    def __init__(self, spec: str | Bot) -> None:
        self.bot = bot(spec)
        self.label, self.evaluator = label_of(self.bot), evaluator_of(self.bot)
        # Rollouts, which guide uct, are too slow and too noisy to play or grade whole games.
        self.judge = Evaluator() if self.evaluator.source == "rollouts" else self.evaluator
        # With the others, the first explanation of a position can take seconds.
        self.is_quick = self.evaluator.source in ("network", "heuristic")
        self.promises: Promises = {}


class Opinion:
    """A built-in search improves it a slice at a time, and any other bot is asked once."""

    def __init__(
        self, consultant: Consultant, state: State, played: Action | None, names: Sequence[str]
    ) -> None:
        self.state, self.played, self.names = state, played, names
        self.label, self.judge, self._consultant = consultant.label, consultant.judge, consultant
        self.bot = consultant.bot
        self.failure: str | None = None
        self.driver: Driver | None = None
        self._answer: Analysis | None = None
        self._explainer: Explainer | None = None
        self._report: Report | None = None
        if can_search(consultant.bot):
            with self._noting_failure():
                self.driver = watch(state, consultant.bot, played)

    @property
    def analysis(self) -> Analysis | None:
        """None if the bot has failed, or has not answered yet."""
        if self.driver and not self.failure:
            with self._noting_failure():
                return self.driver.analysis()
        return self._answer

    def explain(self, move: RankedMove, analysis: Analysis) -> Explanation | None:
        """None if there are no figures to explain, or the evaluator fails."""
        if not self.failure and is_ranked(analysis):
            with self._noting_failure():
                self._explainer = self._explainer or self._new_explainer()
                return self._explainer.explain(move, analysis)
        return None

    def best_reason(self, analysis: Analysis) -> str:
        """Empty if it is slow to find, and no job has found it yet."""
        if (self._explainer or self._consultant.is_quick) and not self.failure:
            with self._noting_failure():
                return next(self._reasons(analysis.moves[0], analysis)).text
        return ""

    def listed(self, analysis: Analysis) -> list[RankedMove]:
        """The best moves, and the one that was played."""
        ranks = enumerate(analysis.moves)
        return [move for rank, move in ranks if rank < MOST_ROWS or move.action == self.played]

    def report(self, running: bool) -> Report | None:
        """Reasons are too slow for a click to wait for, so a `running` job's latest will do."""
        if running and self._report and not self.failure:
            return self._report
        if (analysis := self.analysis) is None:
            return None
        if running:
            return Report(analysis, {})
        if not self._report or _progress(self._report.analysis) != _progress(analysis):
            to_the_end(self._explain_all())
        return self._report

    def start(self, jobs: Jobs, explains: bool) -> None:
        """Hand out the thinking."""
        if self.driver:
            self._think(self.driver, _FIRST_THOUGHT_SECONDS)
            jobs.add("search", self._search(self.driver, explains))
        elif not (self._answer or self.failure):
            jobs.add("search", self._ask())

    def _think(self, driver: Driver, seconds: float = SLICE_SECONDS) -> None:
        if not (driver.finished or self.failure):
            with self._noting_failure():
                driver.think(seconds)

    def _search(self, driver: Driver, explains: bool) -> Steps[None]:
        yield from self._prepare_explainer()
        if explains:
            yield from self._explain_all()
        yield from aside(driver, driver.prove(LONGEST_PROOF_SECONDS, SLICE_SECONDS))
        is_done = False
        while not is_done:
            due = time.monotonic() + SECONDS_A_VIEW
            while not (is_done := driver.finished or bool(self.failure)) and time.monotonic() < due:
                self._think(driver)
                yield None
            if explains:
                yield from self._explain_all()

    def _explain_all(self) -> Slices[None]:
        """Make a new report, a reason at a time."""
        if (analysis := self.analysis) is None:
            return
        whys = {move.action: Why("") for move in self.listed(analysis)}
        for move in self.listed(analysis) if is_ranked(analysis) else ():
            reasons: list[Reason] = []
            with self._noting_failure():
                if move is analysis.moves[0]:
                    yield from self._reasoner().prepare(analysis)
                found = self._reasons(move, analysis)
                for reason in found if move is analysis.moves[0] else islice(found, 1):
                    reasons.append(reason)
                    yield
                whys[move.action] = Why.of(*reasons)
            if self.failure:
                break
        self._report = Report(analysis, whys)

    def _reasons(self, move: RankedMove, analysis: Analysis) -> Iterator[Reason]:
        played = ranking_of(self.played, analysis) if self.played else None
        return self._reasoner().reasons(move, analysis, played)

    def _reasoner(self) -> Reasoner:
        self._explainer = self._explainer or self._new_explainer()
        return self._explainer.reasoner

    def _ask(self) -> Steps[None]:
        """An answer that comes after Stop is kept, since it is still about this position."""
        yield Aside(self.bot)
        with self._noting_failure():
            if not self._answer:
                analysis = analyse(self.state, self.bot)
                for move in analysis.moves:
                    functools.reduce(State.apply, move.line, self.state)
                self._answer = analysis
        yield None
        yield from self._prepare_explainer()

    def _prepare_explainer(self) -> Steps[None]:
        """Fill an explainer with what all explanations of the position share."""
        analysis = None if self._explainer or self._consultant.is_quick else self.analysis
        if analysis and is_ranked(analysis):
            yield Aside(self)
            with self._noting_failure():
                explainer = self._new_explainer()
                for move in analysis.moves[:MOST_ROWS]:
                    explainer.reasoner.reason(move, analysis)
                self._explainer = explainer
            yield None

    def _new_explainer(self) -> Explainer:
        searched, consultant = bool(self.driver and self.driver.evaluator), self._consultant
        return Explainer(
            self.state, self.names, consultant.evaluator, searched, consultant.promises
        )

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except IllegalAction as error:
            named = str(error).startswith(self.label)  # `analyse` names the bot itself
            self.failure = str(error) if named else f"{self.label} expects an illegal move: {error}"
        except (Exception, SystemExit) as error:
            self.failure = failure(self.label, error)


def _progress(analysis: Analysis) -> tuple[int, bool]:
    return analysis.simulations, analysis.proven


def comparison_of(answers: Mapping[Opinion, Analysis]) -> Comparison:
    sources = tuple(source_of_figures(each.bot, analysis) for each, analysis in answers.items())
    return Comparison(tuple(each.label for each in answers), tuple(answers.values()), sources)


def is_ranked(analysis: Analysis) -> bool:
    """Whether every move has the figures that a grade and an explanation need."""
    return all(math.isfinite(sum((m.win, m.margin, *m.margins))) for m in analysis.moves)
