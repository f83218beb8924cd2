"""`fivetowers tournament`, on files as students really hand them in."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest
from class_files import notebook, write

import fivetowers as ft
from fivetowers._cli import main

BOT = """import fivetowers as ft
class Bot:
    def choose(self, state):
        return next(state.legal_actions())
"""
MOVE = "return next(state.legal_actions())"
CHEAT = "class Cheat:\n    def choose(self, state): return ft.Bid(99)\n"


def with_helper(value):
    check = f"import util, lazy; assert util.VALUE == lazy.VALUE == {value}; {MOVE}"
    return "import util\n" + BOT.replace(MOVE, check)


SOUND = {
    "plain.py": BOT,
    unicodedata.normalize("NFD", "Zoë Müller (2).py"): "\ufeff" + BOT.replace("\n", "\r\n"),
    "random.py": "import random\nrandom.seed(1)\n" + BOT,
    "chatty.py": "print('hello')\n" + BOT.replace(MOVE, f"print('hm'); {MOVE}"),
    "assigned.py": (
        "import fivetowers as ft\nclass Wrapper:\n"
        "    def __init__(self): self.choose = ft.bot('greedy').choose\n"
    ),
    "tested.py": BOT + CHEAT + "result = ft.match(Bot, Cheat, deals=1)\nprint(result)\ninput()\n",
    "guarded.py": BOT + "if __name__ == '__main__':\n    while True: pass\n",
    "ending.py": BOT + "import sys\nsys.exit(0)\n",
    "trained.py": BOT.replace(MOVE, f"assert TABLE == [0, 1] and SIZE == Bot.size; {MOVE}")
    + "TABLE = []\nfor n in range(2): TABLE.append(n)\nBot.size = 3\nSIZE = Bot().size\n",
    "derived.py": "import fivetowers as ft\n" + CHEAT + BOT.replace("Bot:", "Bot(Cheat):"),
    "chosen.py": BOT + CHEAT + "BOT = Bot\n",
    "needy.py": BOT + "    def __init__(self, depth): pass\nmine = Bot(3)\n",
    "function.py": f"def choose(state):\n    {MOVE}\n",
    "searcher.py": "import fivetowers as ft\nbot = ft.bot('uct', simulations=1)\n",
    "future.py": "from __future__ import annotations\nimport dataclasses\n"
    + BOT.replace("class Bot:", "@dataclasses.dataclass\nclass Bot:\n    depth: Later = 1"),
    "reader.py": BOT + "    def __init__(self): assert open('numbers.txt').read() == '7'\n",
    "exported.py": "get_ipython().run_line_magic('matplotlib', 'inline')\n" + BOT,
    "magic.ipynb": notebook(
        "%pip install fivetowers\n!ls\nfiles = !ls\nft.match?",
        "%%bash\necho $HOME",
        "notes to self: ask about this",
        "%%time\n" + BOT,
        "print(left_over)",
    ),
    "ann/bot.py": with_helper(1),
    "bo/bot.py": with_helper(2),
}
BESIDE = {
    "numbers.txt": "7",
    "late.zip": "",
    **{
        f"{who}/{name}.py": f"VALUE = {value}"
        for who, value in [("ann", 1), ("bo", 2)]
        for name in ("util", "lazy")
    },
    ".ipynb_checkpoints/magic-checkpoint.ipynb": notebook(BOT),
    "__MACOSX/._plain.py": "\0",
}
# What each holds, and what its row must say.
UNLOADABLE = {
    "syntax.py": (BOT.replace("state):", "state)"), "SyntaxError: expected ':' (syntax.py, line 3"),
    "missing.py": ("import nowhere\n" + BOT, "'nowhere' (missing.py, line 1: import nowhere)"),
    "exits.py": ("import sys\nsys.exit(3)\n" + BOT, "SystemExit: 3 (exits.py, line 2"),
    "constructor.py": (
        BOT + "    def __init__(self): 1 / 0\n",
        "(constructor.py, line 5, in __init__",
    ),
    "empty.py": ("", "has no bot"),
    "latin.py": (("# é\n\n\n# é\n" + BOT).encode("cp1252"), "not text in UTF-8"),
    "wide.py": (BOT.encode("utf-16"), "not text in UTF-8"),
    "renamed.py": (notebook(BOT), "it is a notebook"),
    "torn.ipynb": (notebook(BOT)[:50], "it is cut off"),
    "undone.py": (BOT + "BOT = Bot()\nopen('lost.txt')\n", "'lost.txt' (undone.py, line 6"),
    "typo.ipynb": (notebook("import nmpy\n" + BOT), "(typo.ipynb, cell 2, line 1: import nmpy)"),
}
FORFEITING = {
    "raises.py": ("return {}['key']", "KeyError: 'key'"),
    "hangs.py": ("while True: pass", "took more than 2 s for a move"),
    "dies é.py": ("import os; os._exit(0)", "ended its process"),
    "quits.py": ("raise KeyboardInterrupt", "raised KeyboardInterrupt"),
    "asks.py": ("return input()", "raised EOFError"),
}


def run(folder, *arguments):
    command = [sys.executable, "-m", "fivetowers", "tournament", *arguments, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    said = done.stderr.decode(errors="replace").replace("\r\n", "\n")
    return {row["name"]: row for row in json.loads(done.stdout)["bots"]}, said


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    broken = {name: content for name, (content, _) in UNLOADABLE.items()}
    broken |= {name: BOT.replace(MOVE, line) for name, (line, _) in FORFEITING.items()}
    write(folder / "handins", SOUND | BESIDE | broken)
    options = ["--against=random", "--deals=1", "--html=board.html", "--move-limit=2"]
    return run(folder, "handins", *options)


def name_of(file):
    return unicodedata.normalize("NFC", os.path.splitext(file)[0])


def test_every_hand_in_has_a_row_and_nothing_else_has(graded):
    rows, errors = graded
    files = [*SOUND, *UNLOADABLE, *FORFEITING]
    assert rows.keys() == {*map(name_of, files), "random (2)"}
    assert "hello" in errors
    assert "late.zip was not read" in errors


def test_a_row_says_which_bot_played_and_what_was_left_out(graded):
    rows = graded[0]
    kinds = {name: rows[name]["plays_as"] for name in ("tested", "chosen", "needy", "function")}
    assert kinds == {"tested": "Bot", "chosen": "BOT", "needy": "mine, a Bot", "function": "choose"}
    assert "also has Cheat" in rows["tested"]["notes"][-1]
    notes = " ".join(rows["magic"]["notes"])
    assert all(x in notes for x in ("%pip install", "!ls", "%%bash", "cell 4", "'left_over'"))
    assert rows["plain"]["notes"] == rows["derived"]["notes"] == []


@pytest.mark.parametrize("file", SOUND)
def test_a_sound_hand_in_plays(graded, file):
    row = graded[0][name_of(file)]
    assert (row["error"], row["fault"], row["forfeits"], row["games"]) == (None, None, 0, 2)
    assert row["low"] < row["elo"] < row["high"]


@pytest.mark.parametrize("file", UNLOADABLE)
def test_one_that_cannot_be_loaded_is_told_why(graded, file):
    row = graded[0][name_of(file)]
    assert UNLOADABLE[file][1] in row["error"]
    assert (row["elo"], row["games"]) == (None, 0)


def test_one_that_never_finishes_loading_is_told_where_it_stood(tmp_path):
    """By itself, since a sound hand-in with slow imports could miss so short a limit."""
    write(tmp_path, {"stuck.py": "while True: pass\n" + BOT, "sound.py": BOT})
    rows, _ = run(tmp_path, "stuck.py", "sound.py", "random", "--deals=1", "--start-limit=3")
    assert "more than 3 s to start (stuck.py, line 1" in rows["stuck"]["error"]
    assert (rows["stuck"]["elo"], rows["stuck"]["games"], rows["sound"]["games"]) == (None, 0, 2)


@pytest.mark.parametrize("file", FORFEITING)
def test_one_that_forfeits_is_told_why_and_where(graded, file):
    row, (line, cause) = graded[0][name_of(file)], FORFEITING[file]
    assert (row["error"], row["forfeits"]) == (None, 2)
    assert cause in row["fault"]
    assert f"({file}, line 4, in choose: {line})" in row["fault"]


def test_only_the_games_of_late_and_changed_hand_ins_are_played_again(tmp_path):
    def played():
        run(tmp_path, "in", "greedy", "--deals=1", "--out=games", "--jobs=1")
        return {file.stem: file.read_bytes() for file in (tmp_path / "games").glob("*.jsonl")}

    write(tmp_path / "in", {"bo.py": BOT, "cy.py": "import util\n" + BOT, "util.py": "SIZE = 1"})
    before = played()
    write(tmp_path / "in", {"al.py": BOT, "util.py": "SIZE = 2"})
    after = played()
    assert (len(before), len(after)) == (3, 6)
    assert [name for name in before if before[name] == after[name]] == ["bo-against-greedy"]
    assert ft.MatchResult.load(tmp_path / "games" / "al-against-cy.jsonl").game(1).history


def test_no_entrants_code_runs_in_the_caller(tmp_path, monkeypatch, capsys):
    code = f"import os\nassert os.getpid() != {os.getpid()}\n{BOT}"
    write(tmp_path, {"ann.py": code, "importable.py": code})
    monkeypatch.chdir(tmp_path)
    entrants = ["ann.py", "importable:Bot", "importable:Nothing"]
    assert main(["tournament", *entrants, "--deals=1", "--jobs=1", "--json"]) == 0
    errors = [row["error"] for row in json.loads(capsys.readouterr().out)["bots"]]
    assert errors[:2] == [None, None]
    assert "no attribute 'Nothing'" in errors[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("greedy", "at least 2 bots"),
        ("greedy nowhere/", "no file or folder nowhere"),
        ("greedy nobody.ipynb", "no file or folder nobody.ipynb"),
        ("greedy .", "a folder that holds any"),
        ("greedy nowhere:Bot", "No module named 'nowhere'"),
        ("greedy radnom", "did you mean 'random'"),
        ("greedy random --html nowhere/board.html", "a folder that does not exist"),
        ("greedy random --html same --csv same", "a file of their own"),
        ("greedy random --out same --html same", "is a folder"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["tournament", *arguments.split(), "--deals=1"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
