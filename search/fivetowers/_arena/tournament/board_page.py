"""A tournament as one HTML page, with no script and no link to anything else."""

import math
import os
from collections.abc import Iterator

from ..._drawing.svg import SEAT_COLOURS, escaped
from ..._names import counted
from ..results.tables import milliseconds
from .played import Played, crosstable_axes
from .standings import ON_FORFEITS, Board, Standing

_STYLE = f"""
body {{ max-width: 1100px; margin: 2em auto; padding: 0 1em; background: #fffdf8; color: #2b2740;
       font: 15px/1.45 system-ui, sans-serif; }}
h1 {{ margin-bottom: 0; line-height: 1.2; }} h2 {{ margin: 1.6em 0 0.2em; }}
p {{ max-width: 46em; }} p, li {{ overflow-wrap: anywhere; }}
.wide {{ overflow-x: auto; }} .note, thead, small, .more td {{ color: #625d78; }}
table {{ border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 4px 8px; text-align: right; white-space: nowrap; }}
.name {{ text-align: left; }} small {{ font-weight: 400; }}
.standings {{ width: 100%; }} .standings tbody {{ border-top: 1px solid #eadfc8; }}
.standings .name, .more td {{ white-space: normal; overflow-wrap: anywhere; }}
.standings .name {{ width: 30%; }} .standings th, .standings td {{ vertical-align: baseline; }}
.more td {{ padding-top: 0; text-align: left; font-size: 13px; }} .why td {{ color: #a3271a; }}
.range {{ width: 25%; }} .range svg {{ display: block; width: 100%; height: 14px;
  overflow: visible; stroke: {SEAT_COLOURS[0]}; fill: {SEAT_COLOURS[0]}; }}
.cross td, .cross thead th {{ min-width: 2.4em; padding: 3px 1px; text-align: center; }}
.cross {{ font-size: 12px; }} .cross td {{ border: 1px solid #fffdf8; }}
.cross thead span {{ display: inline-block; writing-mode: vertical-rl; rotate: 180deg;
  max-height: 9em; overflow: hidden; text-overflow: ellipsis; font-weight: 400; }}
.cross thead th {{ vertical-align: bottom; }}
.cross .name {{ position: sticky; left: 0; max-width: min(16em, 30vw); padding: 0 8px 0 0;
  background: #fffdf8; font-weight: 400; overflow: hidden; text-overflow: ellipsis; }}
pre {{ padding: 0.8em; background: #f5efdf; white-space: pre-wrap; overflow-wrap: anywhere; }}
summary {{ cursor: pointer; }} .narrow {{ display: none; }}
@media (max-width: 760px) {{
  .detail {{ display: none; }} .narrow {{ display: table-row; }} .standings .name {{ width: 100%; }}
  .standings th, .standings td {{ padding-inline: 4px; }}
}}
"""
_HEADS = (
    '<thead><tr><th>Rank</th><th class="name">Bot</th><th>Elo</th>'
    '<th class="detail">95% interval</th><td class="detail"></td><th>Wins</th>'
    '<th class="detail">Games</th><th class="detail">Forfeits</th>'
    '<th class="detail">ms a move</th></tr></thead>'
)


def board_page(board: Board) -> str:
    played, games = Played(board), sum(match.games for match in board.matches.values())
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>5 Towers: tournament</title><style>{_STYLE}</style>\n"
        f"<main><h1>5 Towers tournament</h1><p>{_size(board, games, played)}</p>\n"
        "<h2>Standings</h2>"
        f'<p class="note">Elo measures strength, with {escaped(board.anchor)} at 0. With two '
        "players, a lead of 100 wins 64 games in 100. The true figure lies within the interval 95 "
        "times in 100, so more deals could reorder neighbours whose intervals overlap."
        f" {ON_FORFEITS if played.forfeited else ''} {board.luck_note or ''}</p>\n"
        f"{_scrolling('Standings', 'standings', _HEADS + ''.join(_standings(board, played)))}\n"
        f"{_unread(board)}"
        f"{_crosstable(board, played) if games > played.forfeited else ''}"
        f"{_games(board) if games else ''}</main></html>\n"
    )


def _size(board: Board, games: int, played: Played) -> str:
    size = f"{counted(len(board.standings), 'entrant')}, "
    size += f"{counted(games - played.forfeited, 'game')} played"
    size += f" and {played.forfeited:,} forfeited" * bool(played.forfeited)
    if first := next(iter(board.matches.values()), None):
        size += f". Each match has {counted(first.deals, 'deal')}"
        size += f" for {first.games // first.deals} players"
    return f"{size}."


def _scrolling(label: str, look: str, rows: str) -> str:
    table = f'<table class="{look}">{rows}</table>'
    return f'<div class="wide" role="region" aria-label="{label}" tabindex="0">{table}</div>'


def _name(standing: Standing, more: str = "") -> str:
    name = escaped(standing.name)
    return f'<th class="name" scope="row" title="{name}">{name}{more}</th>'


def _standings(board: Board, played: Played) -> Iterator[str]:
    """A bot that finished no game has shown no strength, so it has no rank."""
    standings, ranking = board.standings, board.ranking()
    ranked = [bot for bot in ranking if played.finished[bot] and not math.isnan(standings[bot].elo)]
    ends = [end for bot in ranked for end in (standings[bot].low, standings[bot].high)]
    for rank, bot in enumerate(dict.fromkeys(ranked + ranking), 1):
        each, place, elo, interval, picture = standings[bot], "", "", "", ""
        if rank <= len(ranked):
            place, elo, picture = str(rank), f"{each.elo:+z.0f}", _range(each, min(ends), max(ends))
            is_anchor = each.name == board.anchor
            interval = "the zero point" if is_anchor else f"{each.low:+z.0f} to {each.high:+z.0f}"
        wins, details, lines = "", ["", "", ""], []
        if games := each.games:
            wins, pace = f"{each.win_share:.1%}", milliseconds(each.seconds_per_move)
            details = [f"{games:,}", f"{each.forfeits:,}", pace]
            in_brief = [interval and f"Elo: {interval}", counted(games, "game")]
            in_brief += [f"{pace} ms a move"] * bool(played.finished[bot])
            lines.append(("narrow", ", ".join(filter(None, in_brief))))
        lines += _remarks(each, played.rivals_forfeits[bot])
        kind = f" <small>{escaped(each.plays_as)}</small>" if each.plays_as else ""
        yield (
            f"<tbody><tr><td>{place}</td>{_name(each, kind)}<td><b>{elo}</b></td>"
            f'<td class="detail">{interval}</td><td class="range detail">{picture}</td>'
            f"<td>{wins}</td>"
        )
        yield from (f'<td class="detail">{cell}</td>' for cell in details)
        for look, words in lines:
            yield f'</tr><tr class="more {look}"><td></td><td colspan="8">{escaped(words)}</td>'
        yield "</tr></tbody>\n"


def _remarks(standing: Standing, rivals_forfeits: int) -> Iterator[tuple[str, str]]:
    """The look and the words of each line below its figures."""
    if standing.trouble:
        yield "why", f"It {standing.trouble}"
    yield from (("", note[0].upper() + note[1:]) for note in standing.notes)
    if rivals_forfeits:
        yield "", f"Rivals forfeited {rivals_forfeits:,} of its {counted(standing.games, 'game')}."


def _unread(board: Board) -> str:
    lines = "".join(f"<li>{escaped(line)}</li>" for line in board.unread)
    return lines and f"<h2>Not entered</h2><ul>{lines}</ul>\n"


def _range(standing: Standing, least: float, most: float) -> str:
    figures = standing.low, standing.elo, standing.high, 0
    low, elo, high, zero = (f"{(x - least) / (most - least or 1):.1%}" for x in figures)
    return (
        f'<svg aria-hidden="true"><line x1="{zero}" x2="{zero}" y1="-5" y2="19" stroke="#d9cfb8"/>'
        f'<line x1="{low}" x2="{high}" y1="7" y2="7" stroke-width="2"/>'
        f'<circle cx="{elo}" cy="7" r="3.5"/></svg>'
    )


def _crosstable(board: Board, played: Played) -> str:
    bots, rivals = (
        [bot for bot in axis if played.finished[bot]] for axis in crosstable_axes(board)
    )
    heads = (f"<th><span>{escaped(board.standings[bot].name)}</span></th>" for bot in rivals)
    rows = [f"<thead><tr><td></td>{''.join(heads)}</tr></thead>"]
    for bot in bots:
        cells = "".join(_cell(board, bot, other) for other in rivals)
        rows.append(f"<tr>{_name(board.standings[bot])}{cells}</tr>\n")
    return (
        '<h2>Crosstable</h2><p class="note">Each cell compares the bot on the left with the bot '
        "above. A figure of 75 means that the one on the left won three games for each that the "
        "other won. A bot that finished no game is left out.</p>"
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
