"""Each check of `.ci/lint_imports.py` can fail, whether the import is Python's or Cython's."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

pytest.importorskip("importlinter", reason="it comes with `make lint`")

ROOT = Path(__file__).parents[2]
ALLOWED = {
    "_bots/down.pyx": '"""Like\nfrom .._cli import main"""\nfrom .. import _names\ncimport cython',
    "_widgets/shell.py": "import anywidget",
    "../../examples/public.py": "import fivetowers.reference",
}
# A file, its text, and what must be said of it.
FAULTS = [
    ("_rules/a.py", "from .._bots import down", "_rules.a -> fivetowers._bots.down (l.1)"),
    ("_rules/b.py", "def f():\n import fivetowers._arena", "_rules.b -> fivetowers._arena (l.2)"),
    ("_rules/c.pxd", "\nfrom .._search cimport (\n x,\n)", "_rules.c -> fivetowers._search (l.2)"),
    ("_rules/d.pyx", "cimport fivetowers._planning", "_rules.d -> fivetowers._planning (l.1)"),
    ("_search/one.pyx", "from .other cimport x", "No cycles are allowed in fivetowers._search."),
    ("_search/other.py", "def f():\n from . import one", "No folder has an import circle BROKEN"),
    ("_analysis/e.py", "from IPython import display", "_analysis.e -> IPython (l.1)"),
    ("_bots/f.pyx", "from .down cimport _x", "f.pyx:1: imports the private name _x"),
    ("_bots/g.py", "from .down import x, _y", "g.py:1: imports the private name _y"),
    ("_homeless/h.py", "", "- fivetowers._homeless"),
    ("../../benchmarks/i.py", "import fivetowers._bots", "benchmarks.i -> fivetowers._bots (l.1)"),
    ("../../examples/j.pyx", "cimport fivetowers._rules", "examples.j -> fivetowers._rules (l.1)"),
]


def lint(checkout, files):
    """In a checkout with the project's settings, an empty folder for each layer, and `files`."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = " | ".join(settings["tool"]["importlinter"]["contracts"][0]["layers"]).split(" | ")
    shutil.copy(ROOT / "pyproject.toml", checkout)
    for name, text in ({f"{layer}/__init__.py": "" for layer in layers} | files).items():
        path = (checkout / "search" / "fivetowers" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
    command = [sys.executable, ROOT / ".ci" / "lint_imports.py", checkout]
    return subprocess.run(command, capture_output=True, text=True)


def test_sound_imports_pass(tmp_path):
    result = lint(tmp_path, ALLOWED)
    assert (result.returncode, "4 kept, 0 broken" in result.stdout) == (0, True), result


def test_each_fault_is_named(tmp_path):
    result = lint(tmp_path, ALLOWED | {name: text for name, text, _ in FAULTS})
    assert (result.returncode, "0 kept, 4 broken" in result.stdout) == (1, True), result
    said = " ".join(result.stdout.split())
    assert [complaint for _, _, complaint in FAULTS if complaint not in said] == []


def test_a_private_name_fails_by_itself(tmp_path):
    result = lint(tmp_path, ALLOWED | {"_bots/g.py": "from .down import _y"})
    assert (result.returncode, "4 kept, 0 broken" in result.stdout) == (1, True), result
