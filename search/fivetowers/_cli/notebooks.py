"""A user's own copies of the notebooks."""

import json
import os
import sqlite3
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from .._course.tutorials import tutorials
from .._storage.files import write_bytes


def copy_notebooks(folder: Path) -> None:
    """No file is ever overwritten. If some are of another edition, ours go into a folder there."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--dir needs a folder, and {folder} is a file")
    ours = tutorials()
    _copy_missing(ours, folder)
    if older := [each.name for each in ours if _edition(folder / each.name) != _edition(each)]:
        newer = folder / f"newer-lessons-{metadata.version('fivetowers')}"
        _copy_missing(ours, newer)
        print(
            f"There are newer versions of {', '.join(older)}. Yours are unchanged, and the newer "
            f"ones are in {newer}.",
            file=sys.stderr,
        )


def _copy_missing(notebooks: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in notebooks:
        if not os.path.lexists(copy := folder / notebook.name):
            write_bytes(copy, notebook.read_bytes())
            _trust(notebook)


def _trust(notebook: Path) -> None:
    """Or a lesson that is run in part and saved would hide its new pictures when reopened."""
    import nbformat  # slow to import
    from nbformat.sign import NotebookNotary

    with suppress(OSError, sqlite3.Error):  # the stored pictures show without it
        NotebookNotary().sign(nbformat.read(notebook, as_version=4))  # type: ignore[no-untyped-call]


def _edition(notebook: Path) -> object:
    """A digest of the cells as we wrote them, which Jupyter keeps through a reader's edits."""
    try:
        return json.loads(notebook.read_bytes())["metadata"]["fivetowers"]["edition"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
