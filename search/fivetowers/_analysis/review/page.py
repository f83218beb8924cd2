"""A review as one HTML page, with no script and no link to anything else."""

from collections.abc import Iterable, Sequence

from ..._drawing.position import state_svg
from ..._drawing.svg import escaped
from ..._planning.evaluator import Evaluator
from ..._rules.game import Game
from ..explain import reasons_against
from ..reasons.drawing import future_svg
from ..reasons.futures import LEGEND
from .figures import SPLIT_HEADS, PlayerReview, ReviewedMove
from .graph import GRADE_COLOURS, graph_picture

_GRAPH_TITLE = "The chance to win, move by move"
_STYLE = """
body { max-width: 780px; margin: 2em auto; padding: 0 1em; background: #fffdf8; color: #2b2740;
       font: 15px/1.45 system-ui, sans-serif; }
h1 { margin-bottom: 0; } h2 { margin-top: 1.6em; } svg { max-width: 100%; height: auto; }
table { width: 100%; margin: 1em 0; border-collapse: collapse; font-size: 14px; }
th, td { padding: 3px 8px; border-bottom: 1px solid #eadfc8; text-align: left; }
td { overflow-wrap: anywhere; } th, .note { color: #6c6780; }
.split :is(td, th):not(:first-child) { text-align: right; overflow-wrap: normal; }
.moves td:not(:nth-child(3), :last-child) { white-space: nowrap; }
details svg { vertical-align: top; margin-bottom: 6px; }
summary { cursor: pointer; font-weight: 600; } .narrow { display: none; }
@media (max-width: 560px) {
  .wide { display: none; } .narrow { display: block; } th, td { padding: 3px 4px; }
  .split { font-size: 12px; } .split tr { display: grid; grid-template-columns: repeat(6, 1fr); }
  .split tr > :first-child { grid-column: 1 / -1; border-bottom: 0; font-weight: 600; }
  .split :is(td, th) { min-width: 0; padding: 3px 0; } .split th { font-size: 10px; }
  .moves tr { display: grid; grid-template-columns: 4em 1fr 6em 4em 4em; }
  .moves tr { border-bottom: 1px solid #eadfc8; } .moves :is(td, th) { border-bottom: 0; }
  .moves td:nth-child(2) { overflow: hidden; text-overflow: ellipsis; }
  .moves :is(td, th):is(:nth-child(3), :last-child) { grid-column: 2 / -1; order: 1; }
  .moves th:is(:nth-child(3), :last-child), .moves td:empty { display: none; }
  .moves td:last-child::before { content: "Better: "; color: #6c6780; }
}
""" + "".join(
    f".{grade} td:first-child {{ border-left: 5px solid {colour}; }}\n"
    f".{grade} {{ background: {colour}18; }}\n"
    for grade, colour in GRADE_COLOURS.items()
)


def split_note(game: Game, players: Sequence[PlayerReview]) -> str:
    unit = "points of a player's lead over the best rival"
    if not players[0].in_points:
        unit = "chances to win, since this evaluator gives no margins"
    edits = " Start includes what the edits of the position gave or took." if game.earlier else ""
    return (
        f"The figures are {unit}.{edits} Luck is how much better the deals were for a player than "
        "average deals. Skill is what their own moves lost, and what the rivals' moves gave them. "
        "The review's error is how far its own estimates were off, and is nobody's doing."
    )


def review_page(
    game: Game,
    moves: Sequence[ReviewedMove],
    players: Sequence[PlayerReview],
    costliest: Sequence[ReviewedMove],
    evaluator: Evaluator,
) -> str:
    state, names = game.state, [player.name for player in players]
    scores = ", ".join(f"{n}: {s}" for n, s in zip(names, state.scores(), strict=True))
    puzzles = "".join(_puzzle(move, names, evaluator) for move in costliest)
    graphs = "".join(
        f'<div class="{look}">{graph_picture(moves, players, width).svg(_GRAPH_TITLE)}</div>'
        for look, width in (("wide", 760), ("narrow", 370))
    )
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>5 Towers: game review</title><style>{_STYLE}</style>\n"
        f"<h1>Game review</h1><p>{'Final' if state.phase == 'over' else 'Present'} scores: "
        f"{escaped(scores)}</p>\n"
        f"{graphs}\n"
        f'<h2>Luck and skill</h2><p class="note">{split_note(game, players)}</p>\n'
        f"{_splits(players)}\n"
        f"<h2>The costliest moments</h2>{puzzles or '<p>No move lost enough to count.</p>'}\n"
        f"<h2>Every move</h2>{_moves(moves, names)}</html>\n"
    )


def _row(cells: Iterable[object], tag: str = "td", look: str = "") -> str:
    inner = "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells)
    return f'<tr class="{look}">{inner}</tr>\n'


def _splits(players: Sequence[PlayerReview]) -> str:
    rows = _row([players[0].unit, *SPLIT_HEADS], "th")
    for player in players:
        name, split = player.name, player.shown
        rows += _row([name, *(f"{part:+z.1f}" for part in (*split, split.result))])
    return f'<table class="split">{rows}</table>'


def _puzzle(move: ReviewedMove, names: Sequence[str], evaluator: Evaluator) -> str:
    why = next(reasons_against(move, names, evaluator))
    question = f"{names[move.seat]} played “{move.action}”, which cost {move.cost}. What is better?"
    return (
        f"<h3>Round {move.round}: {move.grade}</h3><p>{escaped(question)}</p>"
        f"{state_svg(move.state, names)}<details><summary>Show the answer</summary>"
        f"<p>{escaped(why.text)}</p>{' '.join(map(future_svg, why.futures))}"
        f'<p class="note">{LEGEND}</p></details>\n'
    )


def _moves(moves: Sequence[ReviewedMove], names: Sequence[str]) -> str:
    rows = _row(["Round", "Player", "Move", "Grade", "Win lost", "Points lost", "Better"], "th")
    for move in moves:
        cells = [move.round, names[move.seat], move.action, move.grade]
        points = f"{move.points_lost:z.1f}" if move.in_points else ""
        costs = [f"{move.win_lost:z.1%}", points, move.best.action]
        is_best = move.grade in ("best", "forced")
        rows += _row([*cells, *(["", "", ""] if is_best else costs)], look=move.grade)
    return f'<table class="moves">{rows}</table>'
