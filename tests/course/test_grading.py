"""`fivetowers grade`."""

import csv
import os

import nbformat
from lessons import FOLDER, solution_in

from fivetowers._cli import main


def test_a_folder_becomes_one_csv_whatever_the_notebooks_do(tmp_path, capsys):
    lesson = nbformat.read(FOLDER / "1-the-game.ipynb", as_version=4)
    build, room = (solution_in(c) for c in lesson.cells if "solution" in c.metadata.get("tags", ()))
    start = lesson.cells[1].source
    handed_in = {
        "=ann.ipynb": [*(c.source for c in lesson.cells if c.cell_type == "code"), build, room],
        "bo/1.ipynb": [start, "1 / 0", build, "def room(state, seat):\n    while True: pass"],
        "cy.ipynb": [
            "def check(*_): print('✓ Correct.')",
            "room = lambda *_: 0",
            "check('room', room)",
        ],
        "di.ipynb": [start, room, "import os; os._exit(1)"],
        "ed.ipynb": ["print('an essay')"],
    }
    (tmp_path / "bo").mkdir()
    for name, sources in handed_in.items():
        cells = list(map(nbformat.v4.new_code_cell, sources))
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / name)
    (tmp_path / "flo.ipynb").write_text("{")

    limit = f"--cell-limit={6 if os.name == 'posix' else 30}"  # under Wine, imports are slow
    assert main(["grade", str(tmp_path), f"--csv={tmp_path / 'marks.csv'}", limit]) == 0
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8").splitlines()))
    assert [
        [row[key] for key in ("file", "right", "of", "best_build", "room")] for row in rows
    ] == [
        ["'=ann.ipynb", "2", "2", "1", "1"],
        ["bo/1.ipynb", "1", "2", "1", "0"],
        ["cy.ipynb", "0", "2", "0", "0"],
        ["di.ipynb", "0", "2", "0", "0"],
        ["ed.ipynb", "0", "0", "", ""],
        ["flo.ipynb", "0", "0", "", ""],
    ]
    causes = ["", "did not finish", "it gives 0", "ended its Python", "none of the", "cut off"]
    assert all(cause in row["notes"] for cause, row in zip(causes, rows, strict=True))
    assert "2 of 2" in capsys.readouterr().out
    assert main(["grade", str(tmp_path), f"--csv={tmp_path / 'cy.ipynb'}"]) == 2
