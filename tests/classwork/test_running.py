"""A hand-in runs whole, as it did for its author."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from class_files import notebook, write

RUN = """
import json, sys
from fivetowers._classwork.copies import Copies
from fivetowers._classwork.finding import find_hand_ins
from fivetowers._classwork.running import run, run_script

folder, name, report = sys.argv[1:]
[hand_in] = [each for each in find_hand_ins(folder).hand_ins if each.shown == name]
with Copies() as copies:
    ran = run(copies.lend(hand_in))
    names = run_script(ran.scripts[-1]).names if ran.scripts else ran.names
    found = [names.get("ANSWER"), ran.failures, ran.not_run, "IPython" in sys.modules]
    open(report, "w").write(json.dumps(found))
"""
PICKLED = "c__main__\nModel\n(tR."  # as `pickle.dump(Model())` writes it in a notebook


@pytest.fixture
def run(tmp_path):
    def run_first(files):
        report = tmp_path / "report.json"
        command = [sys.executable, "-c", RUN, write(tmp_path / "in", files), next(iter(files))]
        subprocess.run([*command, report], check=True, stdin=subprocess.DEVNULL)
        assert sum(path.is_file() for path in (tmp_path / "in").rglob("*")) == len(files)
        return json.loads(report.read_text())

    return run_first


@pytest.mark.posix
def test_what_is_too_large_to_copy_is_not_changed_either(tmp_path):
    script = "open('w.txt', 'a').write('!')\nANSWER = open('w.txt').read()\nopen('x/y.txt', 'w')"
    folder = write(tmp_path / "in", {"bot.py": script, "w.txt": "w", "x/y.txt": "y"})
    small = "from fivetowers._classwork import copies; copies.MOST_FILES = 1"
    report = tmp_path / "report.json"
    subprocess.run([sys.executable, "-c", small + RUN, folder, "bot.py", report], check=True)
    answer, [failure], *_ = json.loads(report.read_text())
    assert (answer, "x is too large to copy" in failure) == ("w!", True)
    assert [(folder / name).read_text() for name in ("w.txt", "x/y.txt")] == ["w", "y"]


def test_a_script_is_imported_in_a_copy_of_its_folder_without_ipython(run):
    script = """\ufeffimport pickle
from lib.utils import SIZE
class Model: pass
model = pickle.load(open("./model.pickle", "rb"))
open("log.txt", "w").write("trained")
ANSWER = [__name__, SIZE, type(model) is Model, type(pickle.loads(pickle.dumps(model))) is Model]
if __name__ == "__main__":
    ANSWER = None
""".replace("\n", "\r\n")
    files = {"ann/bot.py": script, "ann/lib/utils.py": "SIZE = 3", "ann/model.pickle": PICKLED}
    assert run(files) == [["bot", 3, True, True], [], [], False]


def test_a_script_that_was_a_notebook_or_is_named_like_a_library_runs(run):
    script = "\n\nimport random\n!pip install torch\n%matplotlib inline\ndisplay(1)\n"
    script += "ANSWER = random.choice([7])\ninput()\n"
    answer, [failure], not_run, _ = run({"random.py": script})
    assert (answer, not_run) == (7, ["!pip install torch"])
    assert failure == "EOFError: EOF when reading a line (random.py, line 8: input())"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "\n\nclass Bot\n", "SyntaxError: expected ':' (a.py, line 3"),
        ("a.py", "x = 'é'".encode("cp1252"), "not text in UTF-8"),
        ("a.py", "x = 1".encode("utf-16"), "not text in UTF-8"),
        ("a.py", notebook("x = 1"), "it is a notebook"),
        ("a.ipynb", notebook("x = 1")[:50], "it is cut off"),
    ],
    ids=["syntax", "cp1252", "utf-16", "renamed", "torn"],
)
def test_a_file_that_cannot_run_says_why(run, name, content, cause):
    assert cause in run({name: content})[1][0]


def test_a_notebook_runs_every_cell_and_names_what_failed_or_was_left_out(run):
    cells = [
        "!touch ran \\\n  twice\nfiles = !ls\n%pip install torch\n%matplotlib inline\nprint?",
        "%%bash\ntouch ran",
        "pip install torch",
        "notes to self: ask about this",
        "%%time\nimport os, pickle\nclass Model: pass",
        "def fail():\n    return {}['key']",
        "%%capture\nfail()",
        "exit()",
        "%time model = pickle.load(open('model.pickle', 'rb'))",
        "import asyncio\nawait asyncio.sleep(0)",
        "if __name__ == '__main__':\n    ANSWER = [type(model) is Model, os.path.exists('ran')]",
    ]
    answer, failures, not_run, _ = run({"a.ipynb": notebook(*cells), "model.pickle": PICKLED})
    assert answer == [True, False]
    assert not_run == [
        "!touch ran twice (cell 2)",
        "!ls (cell 2)",
        "%pip install torch (cell 2)",
        "%%bash (cell 3)",
        "%pip install torch (cell 4)",
    ]
    assert failures == [
        "SyntaxError: invalid syntax (a.ipynb, cell 5, line 1: notes to self: ask about this)",
        "KeyError: 'key' (a.ipynb, cell 7, line 2, in fail: return {}['key']) (cell 8)",
        "SystemExit (a.ipynb, cell 9, line 1: exit())",
    ]


def test_the_final_project_gives_its_script_without_playing_its_test_games(run):
    project = (Path(__file__).parents[2] / "tutorials" / "12-final-project.ipynb").read_bytes()
    project = project.replace(b"class MyBot:", b"ANSWER = 7\\nclass MyBot:")
    answer, failures, not_run, _ = run({"a.ipynb": project})
    assert (answer, failures) == (7, [])
    assert not_run == [f"the final project's test games (cell {number})" for number in (8, 10)]


@pytest.mark.release
def test_a_scripts_own_match_on_several_cores_does_not_run_it_again(run):
    script = """import fivetowers as ft
open("runs.txt", "a").write("x")
class Bot:
    def choose(self, state): return next(state.legal_actions())
ft.match(Bot, "random", deals=2, jobs=2, progress=False)
ANSWER = open("runs.txt").read()
"""
    assert run({"ann/bot.py": script})[:2] == ["x", []]


@pytest.mark.compiler
@pytest.mark.release
def test_cython_compiles_in_a_cell_and_beside_it_and_its_errors_are_named(run):
    cells = [
        "%load_ext Cython",
        "%%cython\ndef three(): return 3",
        "%%cython\n\ndef broken(): return nothing",
        "import pyximport; pyximport.install(language_level=3)\nfrom fast import players",
        "import torn",
        "import fivetowers as ft\nANSWER = [three(), players(ft.State(2))]",
    ]
    fast = """from fivetowers.native cimport Position, position_of
def players(state):
    cdef Position position = position_of(state)
    return state.players
"""
    files = {"a.ipynb": notebook(*cells), "fast.pyx": fast, "torn.pyx": "x = nothing"}
    answer, (in_cell, in_file), *_ = run(files)
    assert answer == [3, 2]
    assert in_cell == "a Cython error: line 3: undeclared name not builtin: nothing (cell 4)"
    assert "torn.pyx did not compile: line 1: undeclared name" in in_file
