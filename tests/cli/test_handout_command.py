"""`fivetowers handout` makes students' copies, and `play` trusts those and nothing else."""

import os

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from fivetowers._cli import main
from fivetowers._course.tutorials import tutorials

LESSON = "1-the-game.ipynb"


@pytest.fixture
def students(tmp_path, monkeypatch):
    monkeypatch.setattr(LabApp, "launch_instance", lambda argv: None)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PATH", os.environ["PATH"])  # which `play` changes
    monkeypatch.chdir(tmp_path)
    assert main(["handout", "students"]) == 0
    return tmp_path / "students"


def test_the_copies_lack_the_solutions_and_the_teachers_page_and_nothing_else(students):
    for path in tutorials():
        if path.name == "for-teachers.ipynb":
            assert not (students / path.name).exists()
            continue
        whole, copy = (nbformat.read(each, 4) for each in (path, students / path.name))
        hidden = ("Show a solution", "for-teachers")
        assert copy.cells == [c for c in whole.cells if not any(x in c.source for x in hidden)]
        assert copy.metadata.fivetowers == whole.metadata.fivetowers | {"handout": True}


def test_nothing_is_overwritten_and_no_solution_is_left_among_them(students, capsys):
    edited = (students / LESSON).read_bytes().replace(b"About 25 minutes", b"Due on Monday")
    (students / LESSON).write_bytes(edited)
    (students / "terms.ipynb").unlink()
    assert main(["handout", "students"]) == 0
    assert "Wrote 1 notebook without solutions to students, and left" in capsys.readouterr().out
    assert (students / LESSON).read_bytes() == edited

    assert main(["play", "--dir", "mine"]) == 0
    assert main(["handout", "mine"]) == main(["handout", f"mine/{LESSON}"]) == 2
    assert "may have solutions" in capsys.readouterr().err


def test_playing_in_a_handout_adds_no_solution_and_no_lesson(students):
    (students / "2-a-first-bot.ipynb").unlink()
    older = nbformat.read(students / LESSON, 4)
    older.metadata.fivetowers.edition = "older"
    nbformat.write(older, students / LESSON)
    names = {path.name for path in students.iterdir()}
    assert main(["play", "--dir", "students"]) == 0
    assert len(notebooks := list(students.rglob("*.ipynb"))) == 2 * len(names)
    assert {path.name for path in notebooks} == names
    assert not any(b"Show a solution" in path.read_bytes() for path in notebooks)


def test_play_trusts_our_copies_but_none_that_another_has_changed(students):
    forged = nbformat.read(students / LESSON, 4)
    forged.cells[1].outputs = [nbformat.v4.new_output("display_data", {"text/html": "<script>"})]
    nbformat.write(forged, students / LESSON)
    assert main(["play", "--dir", "students"]) == 0
    notary = NotebookNotary()
    untrusted = [
        p.name for p in students.iterdir() if not notary.check_signature(nbformat.read(p, 4))
    ]
    assert untrusted == [LESSON]
