"""The study board's rollout of one position."""

from ..._analysis.rollout import SCOUT, Lead, Rollout
from ..._bots.registry import bot
from ..._rules.actions import Bid
from ..._search.results import Analysis, RankedMove
from ..board.coach import Why
from ..common.controls import Control
from ..common.jobs import Aside, Jobs, Steps, aside
from .candidates_view import RankingPanel, figures_of, move_row
from .opinion import Opinion

FIRST_GAMES = 2000
MOVES = 4
ROUNDS = 8  # later ones would add far more noise than they show


class PlayedOut:
    """Plays out the best moves, and the one that was played."""

    def __init__(self, opinion: Opinion) -> None:
        self._opinion, self._games = opinion, FIRST_GAMES
        self._rollout: Rollout | None = None

    @property
    def analysis(self) -> Analysis | None:
        """None until the first games are in."""
        return self._rollout.analysis() if self._rollout and self._rollout.games else None

    def start(self, jobs: Jobs, longer: bool) -> None:
        if longer and self._rollout:
            self._games = max(self._games, 2 * self._rollout.games)
        jobs.add("search", self._run(self._games))

    def _run(self, games: int) -> Steps[None]:
        opinion = self._opinion
        yield Aside(self)
        self._rollout = self._rollout or Rollout(
            opinion.state, 0, MOVES, ROUNDS, bot(SCOUT, evaluator=opinion.judge), opinion.played
        )
        yield from aside(self, self._rollout.run(games, None))

    def panel(self, running: bool) -> RankingPanel:
        analysis, rows = self.analysis, []
        for move in analysis.moves if analysis else ():
            assert analysis is not None
            rows.append(row := move_row(self._opinion, move, [figures_of(move, analysis)]))
            row.played = "played" if move.action == self._opinion.played else None
            row.why = Why(self._why(move, analysis))
        status = "Choosing the moves to play out…" if running else "Stopped before the first game"
        if analysis:
            reach = f"{ROUNDS} rounds" if analysis.rounds == ROUNDS else "the rest of the game"
            status = f"Each move played out for {reach}, on the same deals"
            if (searched := self._opinion.analysis) and searched.proven:
                status += ". These are estimates, and Moves has the exact figures"
        controls = [
            Control("Stop", {"do": "stop"}, running),
            Control("Play more games", {"do": "longer"}, key="T"),
        ]
        return RankingPanel(rows, status, False, controls, running, rolled_out=True)

    def _why(self, move: RankedMove, analysis: Analysis) -> str:
        best, others = analysis.moves[0], analysis.moves[1:]
        if self._rollout is None or not others:
            return "There is no other move."
        other = move if move is not best else next((m for m in others if _differ(m, best)), None)
        if other is None or not _differ(other, best):
            rival = "the others" if other is None else "the top move"
            return f"It is expected to end the round in the same way as {rival}."
        rival = "the top move"
        if move is best:
            rival = f"“{other.action}”" if isinstance(other.action, Bid) else "the next build"
        against = other if move is best else best
        return _lead_words(self._rollout.lead(move.action, against.action), rival)


def _lead_words(lead: Lead, rival: str) -> str:
    if lead.always_equal:
        return "So far the winner was always the same, so only the margin tells these moves apart."
    size, side = abs(lead.size), "higher" if lead.size >= 0 else "lower"
    found = f"Its chance to win came out {size:.1%} {side} than with {rival}"
    if lead.is_real:
        least, most = size - lead.radius, min(size + lead.radius, 1)
        return f"{found}. That is a real difference, whose true size is {least:.1%} to {most:.1%}."
    return f"{found}, give or take {min(lead.radius, 1):.1%}. That is too close to call."


def _differ(one: RankedMove, other: RankedMove) -> bool:
    return (one.wins, one.margins) != (other.wins, other.margins)
