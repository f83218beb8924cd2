"""A search loads nothing that it has no use for, and every public name is in the manual."""

import re
import subprocess
import sys
from pathlib import Path

import fivetowers as ft


def test_a_search_loads_no_heavy_package():
    code = (
        "import sys, fivetowers as ft; ft.analyse(ft.Game().state, 'mcts:simulations=5');"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "fivetowers._search.guided" in loaded
    assert not loaded & {"anywidget", "IPython", "joblib", "matplotlib", "pandas", "psutil", "tqdm"}


def test_every_public_name_is_there_and_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    for name in ft.__all__:
        assert name == "Action" or getattr(ft, name).__name__ == name  # a union has no name
        assert re.search(rf"`{name}\b", manual), name
