"""What the study board shows of a place in a game: the board, the prompt and the ways to move."""

from collections.abc import Mapping, Sequence

from .._analysis.history import Transition, round_number, round_numbers
from .._names import counted
from .._rules.state import PartialBuild, State
from .board_view import View, board_view, card_view, mark_last_build
from .build_view import next_step_hint, show_draft, tally_view
from .controls import bid_controls, control
from .lines import Line, Lines


def place_view(
    lines: Lines, names: Sequence[str], draft: PartialBuild | None, grades: Mapping[int, str]
) -> View:
    """`grades` are those of the main line's moves, by their index."""
    state, moves = lines.state, lines.line.moves
    board = board_view(state, names)
    board["dealt"] = [card_view(card) for card in state.display]  # a build leaves no gaps here
    controls = bid_controls(state) if state.phase == "bid" else []
    if draft is None:
        mark_last_build(board, moves[: lines.index])
    else:
        show_draft(board, draft)
        controls = [
            control("Confirm", not draft.owed, {"do": "confirm"}, key="C", look="primary"),
            control("Undo", bool(draft.steps), {"do": "undo"}, key="U", look="quiet"),
        ]
    title, detail = _prompt(state, names, draft)
    number, on_main = lines.all.index(lines.line), lines.line is lines.main
    rounds = round_numbers(lines.line.game)
    return {
        "board": board,
        "round": lines.round,
        "over": state.phase == "over",
        "prompt": {"title": title, "detail": detail, "yours": False},
        "tally": [] if draft is None else tally_view(draft),
        "controls": controls,
        "steps": _step_controls(lines),
        "ticks": [
            {
                "label": _tick_label(moves, stop, rounds[stop], names),
                "seat": moves[stop].before.to_move if stop < len(moves) else None,
                "grade": grades.get(stop) if on_main else None,
                "shared": lines.line.fork is not None and stop < lines.line.fork,
                "here": stop == lines.index,
                "message": {"do": "go", "index": stop, "line": number},
            }
            for stop in lines.stops
        ],
        "lines": [_line_control(lines, line) for line in lines.all] if len(lines.all) > 1 else [],
    }


def _prompt(state: State, names: Sequence[str], draft: PartialBuild | None) -> tuple[str, str]:
    if state.phase == "deal":
        return "A deal is due", "The record of this game stops here."
    if state.to_move is None:
        winners = " and ".join(names[seat] for seat in state.winners())
        return "Game over", f"{winners} won with {counted(max(state.scores()), 'point')}."
    if draft is None:
        return f"{names[state.to_move]} to bid", "Point at a move to see it; click it to play it."
    return f"{names[state.to_move]} to build", next_step_hint(draft)


def _step_controls(lines: Lines) -> list[View]:
    back, on, far = lines.index > lines.stops[0], lines.index < lines.stops[-1], len(lines.stops)
    return [
        control("First", back, {"do": "by", "steps": -far}, key="Home"),
        control("Previous", back, {"do": "by", "steps": -1}, key="ArrowLeft"),
        control("Next", on, {"do": "by", "steps": 1}, key="ArrowRight"),
        control("Last", on, {"do": "by", "steps": far}, key="End"),
    ]


def _tick_label(moves: Sequence[Transition], stop: int, round_: int, names: Sequence[str]) -> str:
    if stop == len(moves):
        return "The end of this line"
    seat = moves[stop].before.to_move
    assert seat is not None
    return f"Round {round_}, {names[seat]}: {moves[stop].action}"


def _line_control(lines: Lines, line: Line) -> View:
    """Going back to the main line lands where the present variation left it."""
    number = lines.all.index(line)
    if line.fork is None:
        label, index = "Main line", lines.index if lines.line.fork is None else lines.line.fork
    else:
        action = line.game.history[line.fork]
        move = str(action) if len(str(action)) < 10 else type(action).__name__.lower()
        label, index = (
            f"{number}. Round {round_number(line.game, line.fork)}: {move}",
            line.fork + 1,
        )
    message = {"do": "go", "index": index, "line": number}
    return control(label, True, message) | {"chosen": line is lines.line}
