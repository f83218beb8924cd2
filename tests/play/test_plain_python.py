"""The presenters need no Jupyter and no thread, write no file unasked, and have typed views."""

import dataclasses
import json
import subprocess
import sys
import typing
from pathlib import Path

import fivetowers as ft
from fivetowers._play.companion.companion import CompanionView
from fivetowers._play.study.explorer import ExplorerView
from fivetowers._play.table.table_view import TableView

JUPYTER = {"IPython", "anywidget", "comm", "ipykernel", "ipywidgets", "traitlets"}
PLAY = """
import json, os, sys, threading

started, written, start = [], [], threading.Thread.start
threading.Thread.start = lambda thread: (started.append(thread.name), start(thread))

def audit(event, arguments):
    opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if opens_to_write or event == "os.mkdir":
        written.append(str(arguments[0]))

sys.addaudithook(audit)

from fivetowers._play.companion.companion import Companion
from fivetowers._play.study.explorer import Explorer
from fivetowers._play.study.study import Study
from fivetowers._play.table.table import Table

def use(presenter, *events):
    for event in events:
        presenter.handle(event)
        presenter.jobs.run_all()
        assert presenter.view().notices == []
        presenter.picture()

table = Table(["human", "greedy"], seed=1, coach=True, autosave="games")
use(table, {"do": "hint"}, {"do": "coach", "warns": False}, {"do": "bid", "amount": 5})
use(table, {"do": "suggest"}, {"do": "confirm"})
while not table.view().over:
    use(table, {"do": "bid", "amount": 0})
quick, start_of_game = "mcts:simulations=20", table.game.start
use(Study(table.game, quick), {"do": "by", "steps": 1}, {"do": "tab", "tab": "compare"})
companion = Companion(start_of_game, quick, autosave="games")
use(companion, {"do": "enter", "text": "candy 1 2 3 4 5"})
use(Explorer(companion.board.lines.state), {"do": "simulate"})

written_unasked = list(written)
table.save()
print(json.dumps([list(sys.modules), started, written_unasked, written]))
"""


def test_playing_loads_no_jupyter_starts_no_thread_and_writes_no_file(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(ft.__file__).parents[1]))
    output = subprocess.check_output([sys.executable, "-B", "-c", PLAY], text=True)
    modules, threads, written_unasked, written = json.loads(output)
    assert "fivetowers._play.table.table" in modules
    assert not JUPYTER & set(modules)
    assert (threads, written_unasked) == ([], [])
    assert written, "the hook should have seen the save"
    assert len(list(Path("games").iterdir())) == 1


def types_in(hint, seen):
    if hint not in seen:
        seen.append(hint)
        is_view = dataclasses.is_dataclass(hint)
        for part in typing.get_type_hints(hint).values() if is_view else typing.get_args(hint):
            types_in(part, seen)
    return seen


def test_views_are_typed_all_the_way_down():
    types = types_in(TableView | CompanionView | ExplorerView, [])
    assert {"Card", "Option", "NodeView"} <= {getattr(each, "__name__", "") for each in types}
    assert not any(each in (typing.Any, dict, list, tuple) for each in types)
