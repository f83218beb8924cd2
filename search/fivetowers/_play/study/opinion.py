"""What one bot makes of one position. Nothing that a user's bot or evaluator raises gets out."""

import functools
import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from ..._analysis.compare import Comparison, source_of_figures
from ..._analysis.explain import Explainer, Explanation
from ..._analysis.grades import ranking_of
from ..._analysis.reasons.reasoner import Promises
from ..._bots.base import Bot
from ..._bots.driver import Driver
from ..._bots.registry import analyse, bot, can_search, evaluator_of, label_of, watch
from ..._planning.evaluator import Evaluator
from ..._rules.actions import Action
from ..._rules.errors import IllegalAction
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove
from ..._search.running import SLICE_SECONDS
from ..board.coach import Why
from ..common.jobs import Job, Jobs
from ..common.presenter import failure

MOST_ROWS = 8  # of moves on a screen


class Consultant:
    """A bot, which may still be thinking about one position when it is asked about the next."""

    def __init__(self, spec: str | Bot) -> None:
        self.bot, self.busy = bot(spec), threading.Lock()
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

    def why(self, move: RankedMove, analysis: Analysis, running: bool) -> Why:
        """The reason, unless that is slow to find and a `running` job is at work on it."""
        if running and not (self._explainer or self._consultant.is_quick):
            return Why("…")
        if not self.failure:
            with self._noting_failure():
                self._explainer = self._explainer or self._new_explainer()
                played = ranking_of(self.played, analysis) if self.played else None
                reasons = self._explainer.reasoner.reasons(move, analysis, played)
                return Why.of(*reasons) if move is analysis.moves[0] else Why.of(next(reasons))
        return Why("")

    def start(self, jobs: Jobs) -> None:
        """Hand out the thinking. A search gets a slice now, so that the next view has figures."""
        if self.driver:
            self._think(self.driver)
            jobs.add("search", functools.partial(self._search, self.driver))
        elif not (self._answer or self.failure):
            jobs.add("search", self._ask)

    def _think(self, driver: Driver) -> None:
        if not (driver.finished or self.failure):
            with self._noting_failure():
                driver.think(SLICE_SECONDS)

    def _search(self, driver: Driver, job: Job) -> None:
        self._prepare_explainer(job)
        driver.prove(halt=job.ended)
        while not (driver.finished or self.failure):
            with job.turn():
                self._think(driver)

    def _ask(self, job: Job) -> None:
        """An answer that comes after Stop is kept, since it is still about this position."""
        with self._consultant.busy, self._noting_failure():
            if not (job.ended.is_set() or self._answer):
                analysis = analyse(self.state, self._consultant.bot)
                for move in analysis.moves:
                    functools.reduce(State.apply, move.line, self.state)
                self._answer = analysis
        self._prepare_explainer(job)

    def _prepare_explainer(self, job: Job) -> None:
        """Outside the lock, fill an explainer with what all explanations of the position share."""
        with job.turn():
            analysis = None if self._explainer or self._consultant.is_quick else self.analysis
        if analysis and is_ranked(analysis):
            with self._noting_failure():
                explainer = self._new_explainer()
                for move in analysis.moves[:MOST_ROWS]:
                    explainer.reasoner.reason(move, analysis)
                self._explainer = explainer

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


def comparison_of(answers: Mapping[Opinion, Analysis]) -> Comparison:
    sources = tuple(source_of_figures(each.bot, analysis) for each, analysis in answers.items())
    return Comparison(tuple(each.label for each in answers), tuple(answers.values()), sources)


def is_ranked(analysis: Analysis) -> bool:
    """Whether every move has the figures that a grade and an explanation need."""
    return all(math.isfinite(sum((m.win, m.margin, *m.margins))) for m in analysis.moves)
