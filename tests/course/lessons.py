"""Running the lessons. As a script, it stores each with fresh pictures: see `make lessons`."""

import base64
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
import tomllib
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[2] / "tutorials"
LESSONS = sorted(FOLDER.glob("[1-9]*.ipynb"), key=lambda path: int(path.name.split("-")[0]))
CLAIMS = tomllib.loads(Path(__file__).with_name("claims.toml").read_text())
SETTINGS = "SEED, EFFORT = 1, 1.0"
WIDGET = "application/vnd.jupyter.widget-view+json"


def read(path, seed=1, effort=1.0):
    notebook = nbformat.read(path, as_version=4)
    [cell] = [cell for cell in notebook.cells if SETTINGS in cell.source]
    cell.source = cell.source.replace(SETTINGS, f"SEED, EFFORT = {seed}, {effort}")
    return notebook


def run(notebook):
    """In an empty folder, with no cache of compiled cells. Returns the seconds taken."""
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, timeout=600, record_timing=False, store_widget_state=False
        )
        started = time.monotonic()
        client.execute(cwd=folder, env=os.environ | {"IPYTHONDIR": f"{folder}/ipython"})
        return time.monotonic() - started


def run_with_claims(notebook, path):
    claims = [nbformat.v4.new_code_cell(f"assert {claim}") for claim in CLAIMS[path.stem]]
    notebook.cells += claims
    seconds = run(notebook)
    del notebook.cells[-len(claims) :]
    return seconds


def solution_in(cell):
    return re.search(r"```python\n(.*)\n```", cell.source, re.DOTALL)[1]


def edition_of(notebook):
    """`fivetowers play` tells by this whether a user's copy began as today's."""
    return hashlib.sha256("\0".join(c.source for c in notebook.cells).encode()).hexdigest()[:12]


def lesson_of(path):
    """`fivetowers grade` tells by this which exercises a student's copy has."""
    return int(path.name.split("-")[0]) if path in LESSONS else None


def as_png(svg):
    """A notebook that is not trusted hides SVG."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(svg[svg.index("<svg") :])
        return base64.b64encode(page.locator("svg").screenshot(omit_background=True)).decode()


def stored(output):
    """Widgets need a kernel, so only their pictures are kept. Progress bars have none."""
    if output.output_type == "stream":
        return "\r" not in output.text and output.text.strip()
    if svg := output.data.pop("image/svg+xml", None):
        output.data["image/png"] = as_png(svg)
    needs_trust = re.search("ft-asleep|ft-slider", output.data.get("text/html", ""))
    return WIDGET not in output.data and not needs_trust


def store(path):
    notebook, seconds = nbformat.read(path, as_version=4), 0
    if path in LESSONS:
        seconds = run_with_claims(notebook, path)  # so no stored output contradicts its text
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = list(filter(stored, cell.outputs))
    notebook.metadata.language_info = {"name": "python"}
    notebook.metadata.fivetowers = {"edition": edition_of(notebook), "lesson": lesson_of(path)}
    nbformat.write(notebook, path)
    print(f"{path.name}: {seconds:.0f} s, {path.stat().st_size / 1000:.0f} KB", flush=True)


if __name__ == "__main__":
    for each in sorted(FOLDER.glob("*.ipynb")):
        if each not in LESSONS or each.name.split("-")[0] in sys.argv[1:] or len(sys.argv) == 1:
            store(each)
