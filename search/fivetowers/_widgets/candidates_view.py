"""Ranked moves as rows, each with the change to the board that it is expected to lead to."""

from collections import Counter
from collections.abc import Sequence

from .._analysis.compare import Comparison, rows_of
from .._analysis.explain import Explainer
from .._analysis.grades import Verdict
from .._rules.actions import Action, Build
from .._rules.state import State
from .._search.results import Analysis, RankedMove, effort
from .board_view import View, added_cards, board_view
from .log import action_words

MOST_ROWS = 8


def candidates_view(
    state: State,
    analysis: Analysis,
    played: Action | None,
    explainer: Explainer,
    names: Sequence[str],
) -> View:
    moves = [m for rank, m in enumerate(analysis.moves) if rank < MOST_ROWS or m.action == played]
    rows = [
        _row(state, move, names)
        | {
            "win": move.win,
            "error": move.error if move.error >= 0 else None,
            "margin": move.margin,
            "visits": move.visits,
            "played": Verdict(state, analysis, move).grade if move.action == played else None,
            "why": explainer.explain(move, analysis).text,
        }
        for move in moves
    ]
    return {"rows": rows, "effort": effort(analysis), "proven": analysis.proven}


def comparison_view(state: State, comparison: Comparison, names: Sequence[str]) -> View:
    rows = []
    for moves in list(rows_of(comparison).values())[:MOST_ROWS]:
        cells = [
            move and {"win": move.win, "margin": move.margin, "best": move is analysis.moves[0]}
            for move, analysis in zip(moves, comparison.analyses, strict=True)
        ]
        rows.append(_row(state, next(filter(None, moves)), names) | {"cells": cells})
    efforts = [effort(analysis) for analysis in comparison.analyses]
    return {"rows": rows, "efforts": efforts, "agree": comparison.agree}


def _row(state: State, move: RankedMove, names: Sequence[str]) -> View:
    return {
        "move": str(move.action),
        "words": action_words(move.action),
        "message": {"do": "try", "move": str(move.action)},
        "preview": _preview(state, move.line, names),
    }


def _preview(state: State, line: Sequence[Action], names: Sequence[str]) -> View:
    """Every seat's bid, the builder's seat afterwards, and which cards leave the display."""
    bids = dict(enumerate(state.bids))
    builder, taken = None, Counter[str]()
    position = state
    for action in line:
        seat, position = position.to_move, position.apply(action)
        if isinstance(action, Build):
            after = board_view(position, names)["seats"][seat]
            for card in added_cards(after, action.steps).values():
                card["fresh"] = True
            builder = {key: after[key] for key in ("seat", "towers", "rubble", "score", "parts")}
            taken = Counter(step.card for step in action.steps if step.kind == "place")
        else:
            bids[len(bids)] = getattr(action, "amount", 0)
    leaves = []
    for name in state.display:
        leaves.append(taken[name] > 0)
        taken[name] -= 1
    turns = [(seat - state.starter) % state.players for seat in range(state.players)]
    return {"bids": [bids.get(turn) for turn in turns], "builder": builder, "taken": leaves}
