"""Every lesson runs, shows its pictures, uses the textbook's words, and makes true claims."""

import re

import nbformat
import pytest
from lessons import (
    FOLDER,
    LESSONS,
    SETTINGS,
    WIDGET,
    edition_of,
    lesson_of,
    read,
    run,
    run_with_claims,
    solution_in,
)

import fivetowers as ft
from fivetowers._course.exercises import EXERCISES
from fivetowers.course import check_hand_in

NOTEBOOKS = {path.name: nbformat.read(path, as_version=4) for path in FOLDER.glob("*.ipynb")}
FENCED = re.compile(r"```python\n(.*?)\n```", re.DOTALL)
COMPILED = ("9-", "12-")
each_lesson = pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(
            path, id=path.stem, marks=[pytest.mark.compiler] * path.name.startswith(COMPILED)
        )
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


def offered_code(lesson):
    """What its text tells the reader to run in a new cell, or to save as a file."""
    cells = NOTEBOOKS[lesson.name].cells
    text = "\n".join(c.source for c in cells if c.cell_type == "markdown" and not c.metadata)
    blocks = [code for code in re.findall(FENCED, text) if ".npz" not in code]
    if lesson.name.startswith("10-"):  # the project's example needs the file that it saves
        text = "\n".join(c.source for c in NOTEBOOKS[LESSONS[-1].name].cells)
        blocks += [code for code in re.findall(FENCED, text) if "network.npz" in code]
    for code in blocks:
        name = re.match(r"# (\w+\.pyx?)\n", code)
        yield f"%%writefile {name[1]}\n{code}" if name else code.replace("deals=20", "deals=2")
        if name and name[1].endswith(".py"):
            checking = f"check_hand_in({name[1]!r}, move_limit=60, deals=1, own_work=True)"
            yield f"from fivetowers.course import check_hand_in\n{checking}"


def run_with_solutions(lesson):
    notebook, trials = read(lesson, effort=0.05), []
    cells = list(notebook.cells)
    for index, cell in enumerate(cells):
        if "exercise" in cell.metadata.get("tags", ()):
            check, solution = cells[index + 1 : index + 3]
            assert solution.metadata.tags == ["solution"]
            notebook.cells += map(nbformat.v4.new_code_cell, [solution_in(solution), check.source])
            trials.append((check, notebook.cells[-1]))
    notebook.cells += map(nbformat.v4.new_code_cell, offered_code(lesson))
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


def test_lesson_11s_network_can_be_handed_in_as_the_project_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson, bot = {}, {}
    for cell in NOTEBOOKS["11-alphazero.ipynb"].cells:
        if SETTINGS in cell.source or "class Network" in cell.source:
            exec(cell.source, lesson)
    network, rows = lesson["untrained"], lesson["sample"]
    network.step(rows.observations, rows.masks, rows.policies, 1, rate=0.01)
    [saving] = re.findall(r"`(np.savez.*?)`", prose("11-alphazero.ipynb"))
    exec(saving, lesson | {"network": network})
    text = "\n".join(cell.source for cell in NOTEBOOKS[LESSONS[-1].name].cells)
    [code] = [code for code in re.findall(FENCED, text) if "alphazero.npz" in code]
    exec(code, bot)
    answers = (model(rows.observations, rows.masks) for model in (bot["model"], network))
    for handed_in, trained in zip(*answers, strict=True):
        assert handed_in == pytest.approx(trained, abs=1e-5)
    (tmp_path / "bot.py").write_text(code.replace("simulations=64", "simulations=2"))
    assert check_hand_in("bot.py", move_limit=60, deals=1, own_work=True).games == 2


def test_the_line_that_the_project_gives_plays_as_greedy_does():
    line = 'ft.shortlist(state, 1, evaluator="heuristic")[0]'
    assert all(line in prose(name) for name in ("for-teachers.ipynb", LESSONS[-1].name))
    greedy = ft.bot("greedy")
    for seed in range(5):
        game = ft.Game(seed=seed)
        while (state := game.state).phase != "over":
            game.play(move := greedy.choose(state))
            assert eval(line, {"ft": ft, "state": state}) == move


def test_alphazero_builds_on_the_very_search_of_lesson_5():
    searches = [c.source for n in NOTEBOOKS.values() for c in n.cells if "class MCTS" in c.source]
    assert searches == [searches[0]] * 2


@pytest.mark.release
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("seed", [1, 2, 3])
@each_lesson
def test_its_claims_hold_at_full_effort(lesson, seed):
    run_with_claims(read(lesson, seed), lesson)
