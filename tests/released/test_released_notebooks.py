"""Users hold copies of each release's notebooks, which must still run."""

import os
import re

import nbformat
import pytest
from nbclient import NotebookClient
from releases import RELEASES

NOTEBOOKS = [path for release in RELEASES for path in sorted(release.glob("tutorials/*.ipynb"))]
IN_EVERY_RUN = RELEASES[-1] / "tutorials" / "1-the-game.ipynb"


def with_solutions(notebook):
    """As a student has it at the end: each exercise is solved, and checked again."""
    cells = list(notebook.cells)
    for index, cell in enumerate(cells):
        if "exercise" in cell.metadata.get("tags", ()):
            check, solution = cells[index + 1 : index + 3]
            source = re.search(r"```python\n(.*)\n```", solution.source, re.DOTALL)[1]
            notebook.cells.append(nbformat.v4.new_code_cell(source))
            notebook.cells.append(nbformat.v4.new_code_cell(check.source, metadata={"again": True}))
    return notebook


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, marks=() if path == IN_EVERY_RUN else pytest.mark.release)
        for path in NOTEBOOKS
    ],
    ids=lambda path: f"{path.parents[1].name}-{path.stem}",
)
def test_it_runs_and_accepts_its_solutions(path, tmp_path):
    text = path.read_text("utf-8").replace("SEED, EFFORT = 1, 1.0", "SEED, EFFORT = 1, 0.05")
    notebook = with_solutions(nbformat.reads(text, as_version=4))
    client = NotebookClient(notebook, timeout=200, store_widget_state=False)
    client.execute(cwd=tmp_path, env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert outputs
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    said = [cell.outputs[0].text for cell in notebook.cells if cell.metadata.get("again")]
    assert sum("Correct" in each for each in said) == text.count('"exercise"')
