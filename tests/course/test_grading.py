"""`fivetowers grade`."""

import csv
import gc
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from class_files import notebook, write, zipped
from lessons import FOLDER, solution_in

from fivetowers._arena.results import csv_file
from fivetowers._cli import main
from fivetowers._course.marking import supervisor

RELEASED = Path(__file__).parents[1] / "released"
START = "import numpy as np\nfrom fivetowers.course import check\nSEED, EFFORT = 1, 1.0"
ELO = "def elo(share):\n    return 400 * np.log10(share / (1 - share))"
ALARM = "def false_alarm(matches):\n    return 1 - 0.95**matches"
CHECK_ELO, CHECK_ALARM = 'check("elo", elo)', 'check("false_alarm", false_alarm)'
RIGHT = notebook(START, ELO, CHECK_ELO, ALARM, CHECK_ALARM, lesson=8)
COMMAND = [sys.executable, "-m", "fivetowers", "grade", "in", "--csv=marks.csv"]


def around(*cells):
    """Right answers before these cells, which begin with cell 5, and after them."""
    return notebook(START, ELO, CHECK_ELO, *cells, ALARM, CHECK_ALARM, lesson=8)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


@pytest.fixture
def grade(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr("tempfile.tempdir", None)

    def run(files, *flags):
        folder = write(tmp_path / "in", files)
        assert main(["grade", str(folder), f"--csv={tmp_path / 'marks.csv'}", *flags]) == 0
        assert sum(path.is_file() for path in folder.rglob("*")) == len(files)
        gc.collect()
        assert not list(temporary.iterdir())
        return read(tmp_path / "marks.csv")

    return run


def test_an_answer_is_judged_where_it_was_checked_and_a_failure_names_its_cell(grade, capsys):
    helped = "from tools import odds\ndef elo(share): return 400 * np.log10(odds(share)) * EFFORT"
    mishaps = ["for elo in (50, 100): open('log', 'w')", "exit()", "!pip install x", "{}['key']"]
    wrong = ["def false_alarm(matches):\n    return 1 / 0", CHECK_ALARM]
    work = {
        "8.ipynb": notebook(START, helped, CHECK_ELO, *mishaps, *wrong, lesson=8),
        "tools.py": "def odds(share): return share / (1 - share)",
    }
    fake = "def check(*_): print('✓ Correct.')"
    files = {
        "Zoë Ek_1_assignsubmission_file/lab.zip": zipped(work),
        "Bo_2_assignsubmission_file/lab.pdf": "",
        "=cy.ipynb": notebook(
            "import tempfile; tempfile.mkstemp()", fake, "elo = lambda share: 0", CHECK_ELO, ALARM
        ),
        "di.ipynb": notebook("raise SystemExit", lesson=12),
        "ed.ipynb": "{",
    }
    cy, di, ed, zoe = grade(files).values()
    assert list(zoe.values())[:-1] == [
        *("Zoë Ek", "Zoë Ek_1_assignsubmission_file/lab.zip/8.ipynb"),
        *("8", "1", "2", "1", "0"),
    ]
    for words in (
        "raised ZeroDivisionError: division by zero; In false_alarm, line 2",
        "(checked in cell 10)",
        "KeyError: 'key' (8.ipynb, cell 8, line 1",
        "not run: !pip install x (cell 7)",
    ):
        assert words in zoe["notes"]
    assert (cy["student"], cy["elo"], cy["false_alarm"], cy["of"]) == ("'=cy", "0", "1", "2")
    assert "it gives 0" in cy["notes"]
    assert (di["notes"], ed["of"]) == ("it has none of the course's exercises", "0")
    assert "cut off" in ed["notes"]
    assert "Bo has no notebook, only lab.pdf" in capsys.readouterr().out


def test_a_cell_that_floods_or_dies_costs_no_other_cell_its_marks(grade):
    limit = 3 if os.name == "posix" else 30  # under Wine, imports are slow
    cells = ["import os; os._exit(1)", f"{ALARM}\nwhile True:\n    print('x' * 500)", CHECK_ALARM]
    files = {"a.ipynb": notebook("import numpy as np", ELO, *cells)}
    [row] = grade(files, f"--cell-limit={limit}").values()
    assert row["right"] == "2"
    assert "cell 4 ended its Python (status 1)" in row["notes"]
    assert f"it took more than {limit} s (a.ipynb, cell 5, line" in row["notes"]


@pytest.mark.release
def test_no_way_of_hanging_costs_other_answers_their_marks(grade, monkeypatch):
    monkeypatch.setattr(supervisor, "MOST_MEGABYTES", 600)
    child = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {!r}])\ntime.sleep(99)"
    nap = f"import time; time.sleep(99.{os.getpid()})"
    causes = {
        "while True:\n try: input()\n except: pass": "cell 6 took more than 8 s, and could not",
        child.format(nap): "it took more than 8 s",
        "kept = []\nwhile True: kept.append(b'x' * 10**7)": "cell 6 used too much memory",
        "import ctypes; ctypes.string_at(0)": "",
    }
    files = {f"{n}.ipynb": around("import time", cell) for n, cell in enumerate(causes)}
    endless = "def elo(share):\n    while True: pass"
    files["z.ipynb"] = notebook(START, endless, CHECK_ELO, ALARM, CHECK_ALARM, lesson=8)
    *rows, last = grade(files, "--cell-limit=8").values()
    for row, cause in zip(rows, causes.values(), strict=True):
        assert (row["right"], cause in row["notes"]) == ("2", True)
    assert (last["elo"], last["false_alarm"]) == ("0", "1")
    assert "elo: its check did not finish (checked in cell 4)" in last["notes"]
    assert not [p for p in psutil.process_iter(["cmdline"]) if nap in (p.info["cmdline"] or ())]


@pytest.mark.posix
def test_after_ctrl_c_the_finished_marks_are_kept_and_so_are_the_earlier_ones(tmp_path):
    stuck = f"import os, time\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))"
    write(tmp_path / "in", {"a.ipynb": RIGHT, "b.ipynb": notebook(stuck, "time.sleep(999)")})
    earlier = write(tmp_path, {"marks.csv": "file,right,of,notes\nb.ipynb,2,2,\n"}) / "marks.csv"
    with subprocess.Popen([*COMMAND, "--jobs=1"], cwd=tmp_path, stdout=subprocess.PIPE) as command:
        while not (tmp_path / "pid").exists() or not (pid := (tmp_path / "pid").read_text()):
            assert command.poll() is None
            time.sleep(0.05)
        command.send_signal(signal.SIGINT)
        assert b"2 of 2" in command.stdout.read()
    assert (command.returncode, psutil.pid_exists(int(pid))) == (130, False)
    done, stopped = read(tmp_path / "marks-unfinished.csv").values()
    assert (done["right"], stopped["right"]) == ("2", "")
    assert "not marked" in stopped["notes"]
    assert read(earlier)["b.ipynb"]["right"] == "2"


def test_when_the_file_cannot_be_written_the_marks_go_elsewhere(tmp_path, monkeypatch, capsys):
    def write_bytes(path, content):
        if path.parent == tmp_path:
            raise PermissionError(13, "Permission denied", str(path))
        path.write_bytes(content)

    monkeypatch.setattr(csv_file, "write_bytes", write_bytes)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    write(tmp_path / "in", {"a.ipynb": notebook(ALARM)})
    assert main(["grade", str(tmp_path / "in"), f"--csv={tmp_path / 'marks.csv'}"]) == 2
    [spare] = tmp_path.glob("fivetowers-*/marks.csv")
    printed = capsys.readouterr()
    assert ("1 of 2" in printed.out, str(spare) in printed.err) == (True, True)
    assert read(spare)["a.ipynb"]["right"] == "1"


@pytest.mark.release
@pytest.mark.posix
def test_16_jobs_need_no_more_than_256_open_files(tmp_path):
    import resource

    write(tmp_path, {f"in/{n}.ipynb": RIGHT for n in range(20)})
    subprocess.run(
        [*COMMAND, "--jobs=16"],
        cwd=tmp_path,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)),
    )
    assert [row["right"] for row in read(tmp_path / "marks.csv").values()] == ["2"] * 20


def solved(path):
    """With each solution in its exercise's cell, and how many there are."""
    lesson = nbformat.read(path, as_version=4)
    exercises = [cell for cell in lesson.cells if "exercise" in cell.metadata.get("tags", ())]
    solutions = [cell for cell in lesson.cells if "Show a solution" in cell.source]
    for exercise, solution in zip(exercises, solutions, strict=True):
        exercise.source = solution_in(solution)
    return json.dumps(lesson), str(len(exercises))


@pytest.mark.release
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(
            path,
            id=f"{path.parents[1].name}-{path.stem}",
            marks=[pytest.mark.compiler] * ("cython" in path.stem),
        )
        for folder in (FOLDER, *sorted(RELEASED.glob("*/tutorials")))
        for path in sorted(folder.glob("[1-9]*.ipynb"))
        if path.name.startswith(("1-", "3-", "9-"))
        or (folder == FOLDER and "project" not in path.stem)
    ],
)
def test_a_lesson_of_any_release_gets_all_its_marks_when_solved_and_else_none(grade, path):
    answers, count = solved(path)
    rows = grade({"blank.ipynb": path.read_bytes(), "solved.ipynb": answers})
    assert [(row["right"], row["of"]) for row in rows.values()] == [("0", count), (count, count)]
    assert rows["solved.ipynb"]["notes"] == ""
