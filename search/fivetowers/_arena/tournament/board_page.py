"""A tournament as one HTML page, with no script and no link to anything else."""

import math
import os
from collections.abc import Iterator

from ..._drawing.svg import SEAT_COLOURS, escaped
from ..._names import counted
from ..results.tables import milliseconds
from .standings import Board, Standing

_STYLE = f"""
body {{ max-width: 1100px; margin: 2em auto; padding: 0 1em; background: #fffdf8; color: #2b2740;
       font: 15px/1.45 system-ui, sans-serif; }}
h1 {{ margin-bottom: 0; }} h2 {{ margin: 1.6em 0 0.2em; }} p {{ max-width: 46em; }}
.wide {{ overflow-x: auto; }} .note, thead, small {{ color: #625d78; }}
table {{ border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 4px 8px; text-align: right; white-space: nowrap; }}
.name {{ text-align: left; max-width: 16em; overflow: hidden; text-overflow: ellipsis; }}
.standings {{ width: 100%; }} .standings tr:not(.why) {{ border-top: 1px solid #eadfc8; }}
.why td {{ padding-top: 0; color: #a3271a; text-align: left; white-space: normal;
          overflow-wrap: anywhere; }}
.range {{ width: 30%; min-width: 90px; }} .range svg {{ display: block; width: 100%; height: 14px;
  overflow: visible; stroke: {SEAT_COLOURS[0]}; fill: {SEAT_COLOURS[0]}; }}
.cross td, .cross thead th {{ min-width: 2em; padding: 3px 1px; text-align: center; }}
.cross {{ font-size: 12px; }} .cross td {{ border: 1px solid #fffdf8; }}
.cross thead span {{ display: inline-block; writing-mode: vertical-rl; rotate: 180deg;
  max-height: 9em; overflow: hidden; text-overflow: ellipsis; font-weight: 400; }}
.cross thead th {{ vertical-align: bottom; }} .cross .name {{ font-weight: 400; padding: 0 8px; }}
pre {{ padding: 0.8em; background: #f5efdf; overflow-x: auto; }} summary {{ cursor: pointer; }}
li {{ overflow-wrap: anywhere; }}
"""


def board_page(board: Board) -> str:
    games = sum(match.games for match in board.matches.values())
    size = f"{counted(len(board.standings), 'entrant')}, {counted(games, 'game')}"
    if first := next(iter(board.matches.values()), None):
        size += f" for {first.games // first.deals} players"
        size += f", {counted(first.deals, 'deal')} in each match"
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>5 Towers: tournament</title><style>{_STYLE}</style>\n"
        f"<main><h1>5 Towers tournament</h1><p>{size}.</p>\n<h2>Standings</h2>"
        f'<p class="note">Elo measures strength, with {escaped(board.anchor)} at 0. With two '
        "players, a lead of 100 wins 64 games in 100. The true figure lies within the interval 95 "
        "times in 100, so more deals could reorder neighbours whose intervals overlap. "
        "A forfeit counts as a loss.</p>\n"
        f"{_scrolling('Standings', 'standings', ''.join(_standings(board)))}\n"
        f"{_crosstable(board) + _games(board) if games else ''}</main></html>\n"
    )


def _scrolling(label: str, look: str, rows: str) -> str:
    table = f'<table class="{look}">{rows}</table>'
    return f'<div class="wide" role="region" aria-label="{label}" tabindex="0">{table}</div>'


def _name(standing: Standing, more: str = "") -> str:
    name = escaped(standing.name)
    return f'<th class="name" scope="row" title="{name}">{name}{more}</th>'


def _standings(board: Board) -> Iterator[str]:
    yield (
        '<thead><tr><th>Rank</th><th class="name">Bot</th><th>Elo</th><th>95% interval</th>'
        "<td></td><th>Wins</th><th>Games</th><th>Forfeits</th><th>ms a move</th></tr></thead>"
    )
    rated = [each for each in board.standings if not math.isnan(each.elo)]
    # One that forfeits all is so far down that it would squeeze the others together.
    sound = [each for each in rated if each.forfeits < each.games] or rated
    span = min((e.low for e in sound), default=0), max((e.high for e in sound), default=0)
    for rank, each in enumerate((board.standings[bot] for bot in board.ranking()), 1):
        cells = ["<td></td>"] * 8
        if each in rated:
            interval = f"{each.low:+z.0f} to {each.high:+z.0f}"
            cells[:4] = [
                f"<td>{rank}</td>",
                f"<td><b>{each.elo:+z.0f}</b></td>",
                f"<td>{'the zero point' if each.name == board.anchor else interval}</td>",
                f'<td class="range">{_range(each, *span) if each in sound else ""}</td>',
            ]
        if each.games:
            counts = f"{each.win_share:.1%}", f"{each.games:,}", f"{each.forfeits:,}"
            cells[4:] = (f"<td>{x}</td>" for x in (*counts, milliseconds(each.seconds_per_move)))
        kind = f" <small>{escaped(each.plays_as)}</small>" if each.plays_as else ""
        yield f"<tr>{cells[0]}{_name(each, kind)}{''.join(cells[1:])}</tr>\n"
        if why := each.trouble:
            yield f'<tr class="why"><td></td><td colspan="8">It {escaped(why)}</td></tr>\n'


def _range(standing: Standing, least: float, most: float) -> str:
    figures = standing.low, standing.elo, standing.high, 0
    low, elo, high, zero = (f"{(x - least) / (most - least or 1):.1%}" for x in figures)
    return (
        f'<svg aria-hidden="true"><line x1="{zero}" x2="{zero}" y1="-5" y2="19" stroke="#d9cfb8"/>'
        f'<line x1="{low}" x2="{high}" y1="7" y2="7" stroke-width="2"/>'
        f'<circle cx="{elo}" cy="7" r="3.5"/></svg>'
    )


def _crosstable(board: Board) -> str:
    bots = [bot for bot in board.ranking() if board.standings[bot].games]
    rivals = {table[-1] for table in board.matches}
    is_gauntlet = rivals.isdisjoint(table[0] for table in board.matches) and len(bots) > 2
    is_gauntlet &= all(len(table) == 2 for table in board.matches)
    columns = [bot for bot in bots if bot in rivals or not is_gauntlet]
    heads = (f"<th><span>{escaped(board.standings[bot].name)}</span></th>" for bot in columns)
    rows = [f"<thead><tr><td></td>{''.join(heads)}</tr></thead>"]
    for bot in (bot for bot in bots if bot not in rivals or not is_gauntlet):
        cells = "".join(_cell(board, bot, other) for other in columns)
        rows.append(f"<tr>{_name(board.standings[bot])}{cells}</tr>\n")
    return (
        '<h2>Crosstable</h2><p class="note">Of the games that the bot on the left or the bot above '
        "won when they met, the percentage that went to the bot on the left. Equal bots get 50.</p>"
        f"{_scrolling('Crosstable', 'cross', ''.join(rows))}\n"
    )


def _cell(board: Board, bot: int, other: int) -> str:
    if math.isnan(share := board.crosstable[bot][other]):
        return "<td></td>"
    colour = f"rgb({'43 125 224' if share > 0.5 else '224 96 58'} / {abs(share - 0.5):.2f})"
    title = escaped(f"{board.standings[bot].name} against {board.standings[other].name}")
    return f'<td style="background: {colour}" title="{title}">{share * 100:.0f}</td>'


def _games(board: Board) -> str:
    if not board.is_kept:
        return (
            "<h2>The games</h2><p>The games were not kept. To study them, play the tournament "
            "with <code>--out</code> and a folder.</p>"
        )
    first = next(iter(board.matches.values()))
    folder = os.path.basename(first.path.parent)
    code = (
        f"import fivetowers as ft\n\nmatch = ft.MatchResult.load({f'{folder}/{first.path.name}'!r})"
        "\nft.study(match.game(0), names=match.names(0))"
    )
    lines = "".join(f"{escaped(line)}\n" for line in code.splitlines())
    files = "".join(
        f"<li>{escaped(', '.join(board.standings[bot].name for bot in table))}: "
        f"<code>{escaped(match.path.name)}</code></li>\n"
        for table, match in board.matches.items()
    )
    return (
        f"<h2>The games</h2><p>Each match has a file, with games 0 to {first.games - 1}. To open "
        f"one on the study board, run this in a notebook beside the folder {escaped(folder)}.</p>"
        f'<pre tabindex="0">{lines}</pre><details><summary>The file of each match</summary>'
        f"<ul>{files}</ul></details>"
    )
