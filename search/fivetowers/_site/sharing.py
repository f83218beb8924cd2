"""What can be taken away from a screen: links, a file, or its game for the study board."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from .._play.common.presenter import Download
from .._play.common.seats import seat_names
from .._play.companion import Companion
from .._play.saves.autosave import ledger_content, table_of_people
from .._play.saves.ledger import Ledger
from .._play.study.study import Study
from .._play.table.table import Table
from .._rules.game import Game
from .._rules.state import State
from .links import deck_link, position_link
from .opening import Screen


class Subject(NamedTuple):
    """What a screen is about."""

    game: Game
    state: State
    names: Sequence[str]
    table: Table | None = None  # if the game is being played there


def subject_of(screen: Screen) -> Subject:
    if board := screen if isinstance(screen, Study) else screen.board:
        return Subject(board.lines.line.game, board.lines.state, board.names)
    assert isinstance(screen, Table)
    return Subject(game := screen.game, game.state, seat_names(screen.seats), screen)


def links_to(screen: Screen) -> dict[str, str | None]:
    game, state, _, table = subject_of(screen)
    levels = {seat.bot_name if seat.rung else None for seat in (table.seats[1:] if table else ())}
    deck = deck_link(game, levels.pop() if len(levels) == 1 else None)
    return {"deck": deck, "position": position_link(state)}


def file_of(screen: Screen) -> Download:
    game, _, names, table = subject_of(screen)
    if saver := screen if isinstance(screen, Companion) else table:
        content = saver.saved_content()
    else:
        content = ledger_content(Ledger(game), table_of_people(names))
    return Download("5-towers-game.json", json.dumps(content, indent=1))


def study_of(screen: Screen) -> Study:
    """At the game's last position."""
    game, _, names, table = subject_of(screen)
    if table:
        table.note_advice()
    study = Study(game, names=names)
    study.handle({"do": "by", "steps": len(game.history)})
    return study
