"""Ranked moves as rows, each with the change to the board that it is expected to lead to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..._analysis.compare import rows_of, with_source
from ..._analysis.grades import Verdict
from ..._rules.actions import Action, Bid, Build
from ..._rules.state import State
from ..._search.results import Analysis, RankedMove, effort
from ..board.board_view import SeatView, mark_added, seat_view
from ..board.coach import Why
from ..board.log import Words, action_words
from ..common.controls import Control
from ..common.presenter import Event, finite
from .opinion import MOST_ROWS, Opinion, comparison_of, is_ranked

_UNRANKED = "This bot names its move without figures. One with analyse(state) can rank its moves."


@dataclass
class Preview:
    bids: list[int | None]  # by seat
    builder: SeatView | None  # after the build
    taken: list[bool] | None  # for each card on display; None if the line stops within the round


@dataclass
class Figures:
    """One bot's figures for one move. Those that it does not give are None."""

    best: bool
    win: float | None
    error: float | None
    margin: float | None
    visits: int | None


@dataclass
class MoveRow:
    move: str
    words: Words
    message: Event
    preview: Preview
    cells: list[Figures | None]  # for each bot: None if it has not ranked the move
    played: str | None = None  # its grade, or just "played", if it is the game's next move
    why: Why | None = None


@dataclass
class RankingPanel:
    rows: list[MoveRow]
    effort: str
    proven: bool
    controls: list[Control]
    running: bool
    rolled_out: bool = False


@dataclass
class ComparisonPanel:
    rows: list[MoveRow]
    specs: list[str]
    efforts: list[str]
    agree: bool | None  # None until both have answered
    note: str  # why their figures differ
    controls: list[Control]
    running: bool


def ranking_panel(opinion: Opinion, controls: list[Control], running: bool) -> RankingPanel:
    report, rows = opinion.report(running), []
    analysis = report.analysis if report else None
    if report:
        ranked = is_ranked(report.analysis)
        for move in opinion.listed(report.analysis):
            rows.append(row := move_row(opinion, move, [figures_of(move, report.analysis)]))
            row.why = report.whys.get(move.action, Why("…")) if ranked else Why(_UNRANKED)
            if move.action == opinion.played:
                verdict = Verdict(opinion.state, report.analysis, move)
                row.played = verdict.grade if ranked else "played"
    status = _status(opinion, analysis, running)
    status = status if opinion.driver and analysis else f"{opinion.label}: {status}"
    return RankingPanel(rows, status, bool(analysis and analysis.proven), controls, running)


def comparison_panel(
    opinions: Sequence[Opinion], controls: list[Control], running: bool
) -> ComparisonPanel:
    analyses = {opinion: opinion.analysis for opinion in opinions}
    answers = {opinion: analysis for opinion, analysis in analyses.items() if analysis}
    comparison = comparison_of(answers)
    rows = []
    for moves in list(rows_of(comparison).values())[:MOST_ROWS]:
        ranked = zip(answers, moves, strict=True)
        cells = {opinion: figures_of(move, answers[opinion]) for opinion, move in ranked if move}
        rows.append(move_row(opinions[0], next(filter(None, moves)), [*map(cells.get, opinions)]))
    sources = dict(zip(answers, comparison.valued_by, strict=True))
    efforts = [
        with_source(_status(opinion, analysis, running), sources.get(opinion, ""))
        for opinion, analysis in analyses.items()
    ]
    specs = [opinion.label for opinion in opinions]
    agree = comparison.agree if answers == analyses else None
    return ComparisonPanel(rows, specs, efforts, agree, comparison.note, controls, running)


def _status(opinion: Opinion, analysis: Analysis | None, running: bool) -> str:
    if analysis is None:
        return "failed" if opinion.failure else "thinking…" if running else "stopped"
    is_plain_ranking = analysis.has_figures and not (opinion.driver or analysis.simulations)
    return "its own ranking" if is_plain_ranking else effort(analysis, MOST_ROWS)


def figures_of(move: RankedMove, analysis: Analysis) -> Figures:
    margin = finite(move.margin) if analysis.has_margins else None
    visits = int(move.visits) if analysis.simulations or move.visits else None
    return Figures(move is analysis.moves[0], finite(move.win), finite(move.error), margin, visits)


def move_row(opinion: Opinion, move: RankedMove, cells: list[Figures | None]) -> MoveRow:
    text, preview = str(move.action), _preview(opinion.state, move.line or [move.action])
    return MoveRow(text, action_words(move.action), {"do": "try", "move": text}, preview, cells)


def _preview(state: State, line: Sequence[Action]) -> Preview:
    bids = dict(enumerate(state.bids))
    builder, taken, position = None, Counter[str](), state
    for action in line:
        if (seat := position.to_move) is None:
            break  # a user's line may go on into the next round
        position = position.apply(action)
        if isinstance(action, Bid):
            bids[len(bids)] = action.amount
        elif isinstance(action, Build):
            mark_added(builder := seat_view(position, seat, name=""), action.steps)
            taken = Counter(step.card for step in action.steps if step.kind == "place")
    leaves = []
    for name in state.display:
        leaves.append(taken[name] > 0)
        taken[name] -= 1
    by_seat = [bids.get((seat - state.starter) % state.players) for seat in range(state.players)]
    return Preview(by_seat, builder, None if position.display else leaves)
