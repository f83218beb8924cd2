"""Every lesson runs, shows its pictures, uses the textbook's words, and makes true claims."""

import re
import subprocess
import sys

import nbformat
import pytest
from lessons import (
    FOLDER,
    LESSONS,
    WIDGET,
    edition_of,
    lesson_of,
    read,
    run,
    run_with_claims,
    solution_in,
)

from fivetowers._course.exercises import EXERCISES

NOTEBOOKS = {path.name: nbformat.read(path, as_version=4) for path in FOLDER.glob("*.ipynb")}
each_lesson = pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.compiler] * ("cython" in path.stem))
        for path in LESSONS
    ],
)


def said(cell):
    return "".join(output.get("text") or output.get("ename", "") for output in cell.outputs)


def prose(name):
    cells = NOTEBOOKS[name].cells
    return " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())


@pytest.mark.release
@each_lesson
def test_it_runs_and_its_checks_wait_and_then_accept_the_solutions(lesson):
    run_with_solutions(lesson)


def test_the_first_lesson_runs_and_accepts_its_solutions():
    run_with_solutions(LESSONS[0])


def run_with_solutions(lesson):
    notebook, trials = read(lesson, effort=0.05), []
    cells = list(notebook.cells)
    for index, cell in enumerate(cells):
        if "exercise" in cell.metadata.get("tags", ()):
            check, solution = cells[index + 1 : index + 3]
            assert solution.metadata.tags == ["solution"]
            notebook.cells += map(nbformat.v4.new_code_cell, [solution_in(solution), check.source])
            trials.append((check, notebook.cells[-1]))
    if lesson.name.startswith("9-"):  # its text ends with a bot that needs the last solution
        [offered] = [cell for cell in cells if "class OneDealAhead" in cell.source]
        notebook.cells.append(nbformat.v4.new_code_cell(solution_in(offered).replace("=20", "=2")))
    run(notebook)
    for untouched, accepted in trials:
        assert "Waiting" in said(untouched)
        assert "Correct" in said(accepted)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


@each_lesson
def test_it_is_stored_with_its_pictures(lesson):
    text = lesson.read_text(encoding="utf-8")
    assert lesson.stat().st_size < 400_000
    assert "image/png" in text
    assert not re.search(
        rf"{re.escape(WIDGET)}|image/svg|\"stderr\"|\"error\"|/tmp/|site-pack", text
    )


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_its_metadata_is_up_to_date(name):
    """`make lessons` renews it."""
    right = {"edition": edition_of(NOTEBOOKS[name]), "lesson": lesson_of(FOLDER / name)}
    assert NOTEBOOKS[name].metadata.fivetowers == right


def test_the_notebooks_point_only_to_each_other():
    text = " ".join(map(prose, NOTEBOOKS))
    assert set(re.findall(r"\]\((?!https?:)([^)]+\.[^)]+)\)", text)) == set(NOTEBOOKS)
    assert not re.search(
        r"\b(docs|benchmarks|search|examples|tests)/\w", re.sub(r"http\S+", "", text)
    )


def test_every_exercise_is_set_in_its_lesson_under_its_name():
    found = {
        name: (int(path.name.split("-")[0]), answer)
        for path in LESSONS
        for cell in NOTEBOOKS[path.name].cells
        for name, answer in re.findall(r'^check\("(\w+)", (\w+)\)', cell.source)
    }
    assert found == {name: exercise[:2] for name, exercise in EXERCISES.items()}


def test_each_term_is_in_bold_in_the_lesson_that_the_index_names():
    rows = re.findall(r"\| ([^|]+) \| [^|]+ \| \[\d+\]\(([^)]+)\)", prose("terms.ipynb"))
    assert len(rows) > 70
    for term, lesson in rows:
        assert re.search(rf"\*\*{re.escape(term)}s?\*\*", prose(lesson), re.IGNORECASE), term


@pytest.mark.release
def test_the_teachers_command_takes_out_every_solution_and_nothing_else(tmp_path):
    [flags] = re.findall(r'jupyter nbconvert (.*?) "\*.ipynb"', prose("for-teachers.ipynb"))
    command = [sys.executable, "-m", "nbconvert", *flags.split(), FOLDER / "*.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for name, notebook in NOTEBOOKS.items():
        copy = nbformat.read(tmp_path / "students" / name, as_version=4)
        kept = [cell.source for cell in notebook.cells if "Show a solution" not in cell.source]
        assert [cell.source for cell in copy.cells] == kept
        assert copy.metadata.fivetowers == notebook.metadata.fivetowers


@pytest.mark.release
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("seed", [1, 2, 3])
@each_lesson
def test_its_claims_hold_at_full_effort(lesson, seed):
    run_with_claims(read(lesson, seed), lesson)
