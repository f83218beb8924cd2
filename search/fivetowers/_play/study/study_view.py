"""What the study board shows of a place in a game: the board, the prompt and the ways to move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ..._analysis.history import Transition, actions_before, round_number, round_numbers
from ..._names import counted
from ..._rules.state import PartialBuild, State
from ..board.board_view import Board, Card, board_view
from ..board.build_view import draft_view, next_step_hint, tally_view
from ..common.controls import Control, Prompt, bid_controls, confirm_control, undo_control
from ..common.presenter import Event, View
from .candidates_view import ComparisonPanel, RankingPanel
from .explorer import TreePanel
from .lines import Line, Lines
from .review_view import ProgressPanel, PuzzlePanel, ReviewPanel

Panel: TypeAlias = (
    RankingPanel | ComparisonPanel | TreePanel | ReviewPanel | ProgressPanel | PuzzlePanel
)


@dataclass
class Tick:
    """A place on the timeline."""

    label: str
    seat: int | None
    grade: str | None
    shared: bool  # with the line that this variation left
    here: bool
    message: Event


@dataclass(kw_only=True)
class StudyView(View):
    kind: str = "study"
    board: Board
    round: int
    over: bool
    prompt: Prompt
    tally: list[Card | None]
    controls: list[Control]
    steps: list[Control]
    ticks: list[Tick]
    lines: list[Control]
    tab: str = "moves"
    tabs: Sequence[Control] = ()
    panel: Panel | None = None
    leave: Event | None = None  # the way back to a table


def place_view(
    lines: Lines, names: Sequence[str], draft: PartialBuild | None, grades: Mapping[int, str]
) -> StudyView:
    """`grades` are those of the game's own moves, by their index in its review."""
    state, moves = lines.state, lines.moves
    controls = bid_controls(state) if state.phase == "bid" else []
    if draft:
        controls = [confirm_control(not draft.owed), undo_control(bool(draft.steps))]
    number, rounds = lines.all.index(lines.line), round_numbers(lines.line.game)
    before = actions_before(lines.line.game)
    return StudyView(
        board=draft_view(draft, names) if draft else board_view(state, names, moves[: lines.index]),
        round=rounds[lines.index],
        over=state.phase == "over",
        prompt=Prompt(*_prompt(state, names, draft)),
        tally=[] if draft is None else tally_view(draft),
        controls=controls,
        steps=_step_controls(lines),
        ticks=[
            Tick(
                label=_tick_label(moves, stop, rounds[stop], names),
                seat=moves[stop].before.to_move if stop < len(moves) else None,
                grade=grades.get(before + stop) if lines.line.fork is None else None,
                shared=lines.line.fork is not None and stop < lines.line.fork,
                here=stop == lines.index,
                message={"do": "go", "index": stop, "line": number},
            )
            for stop in lines.stops
        ],
        lines=[_line_control(lines, line) for line in lines.all] if len(lines.all) > 1 else [],
    )


def _prompt(state: State, names: Sequence[str], draft: PartialBuild | None) -> tuple[str, str]:
    if state.phase == "deal":
        return "A deal is due", "The record of this game stops here."
    if state.to_move is None:
        winners = " and ".join(names[seat] for seat in state.winners())
        return "Game over", f"{winners} won with {counted(max(state.scores()), 'point')}."
    if draft is None:
        return f"{names[state.to_move]} to bid", "Make a bid, or look at a ranked move first."
    return f"{names[state.to_move]} to build", next_step_hint(draft)


def _step_controls(lines: Lines) -> list[Control]:
    back, on, far = lines.index > lines.stops[0], lines.index < lines.stops[-1], len(lines.stops)
    return [
        Control("First", {"do": "by", "steps": -far}, back, key="Home"),
        Control("Previous", {"do": "by", "steps": -1}, back, key="ArrowLeft"),
        Control("Next", {"do": "by", "steps": 1}, on, key="ArrowRight"),
        Control("Last", {"do": "by", "steps": far}, on, key="End"),
    ]


def _tick_label(moves: Sequence[Transition], stop: int, round_: int, names: Sequence[str]) -> str:
    if stop == len(moves):
        return "The end of this line"
    seat = moves[stop].before.to_move
    assert seat is not None
    return f"Round {round_}, {names[seat]}: {moves[stop].action}"


def _line_control(lines: Lines, line: Line) -> Control:
    """Going back to the main line lands where the present variation, or its parent, left it."""
    number = lines.all.index(line)
    if line in lines.earlier:
        label, index = f"Before edit {number + 1}", len(line.game.history)
    elif line.fork is None:
        label, index = "Main line", lines.line.shared_with(line)
        if lines.line.fork is None:
            index = lines.index if lines.line is line else len(line.game.history)
    else:
        action = line.game.history[line.fork]
        move = str(action) if len(str(action)) < 10 else type(action).__name__.lower()
        round_ = round_number(line.game, line.fork)
        label, index = f"{number}. Round {round_}: {move}", line.fork + 1
    return Control(label, {"do": "go", "index": index, "line": number}, chosen=line is lines.line)
