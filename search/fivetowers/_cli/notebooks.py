"""A user's own copies of the notebooks."""

import json
import os
import sqlite3
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from .._course.handout import handout_of
from .._course.tutorials import tutorials
from .._storage.files import write_bytes


def copy_notebooks(folder: Path) -> None:
    """No file is ever overwritten. If some are of another edition, ours go into a folder there.

    A teacher's handout gets no solutions, and no lesson that the teacher has left out.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"--dir needs a folder, and {folder} is a file")
    ours = tutorials()
    whole, handout = {each.name: each.read_bytes() for each in ours}, handout_of(ours)
    _trust([*whole.values(), *handout.values()])
    files = whole
    if any(map(is_handout, folder.glob("*.ipynb"))):
        files = {n: c for n, c in handout.items() if n == "play.ipynb" or (folder / n).exists()}
    copy_missing(files, folder)
    editions = {each.name: _stated(each, "edition") for each in ours}
    if older := [name for name in files if _stated(folder / name, "edition") != editions[name]]:
        newer = folder / f"newer-lessons-{metadata.version('fivetowers')}"
        copy_missing(files, newer)
        print(
            f"There are newer versions of {', '.join(older)}. Yours are unchanged, and the newer "
            f"ones are in {newer}.",
            file=sys.stderr,
        )


def copy_missing(files: Mapping[str, bytes], folder: Path) -> int:
    """Returns how many were missing."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for name in missing:
        write_bytes(folder / name, files[name])
    return len(missing)


def is_handout(notebook: Path) -> bool:
    return _stated(notebook, "handout") is True


def _trust(notebooks: Iterable[bytes]) -> None:
    """Or a lesson that is run in part and saved would hide its new pictures when reopened.

    Jupyter knows a notebook by its content. So this trusts our own, wherever they have been copied
    to, and no file that anyone has changed.
    """
    import nbformat  # slow to import
    from nbformat.sign import NotebookNotary

    with suppress(OSError, sqlite3.Error):  # the stored pictures show without it
        notary = NotebookNotary()  # type: ignore[no-untyped-call]
        for content in notebooks:
            notary.sign(nbformat.v4.reads(content.decode()))  # type: ignore[no-untyped-call]


def _stated(notebook: Path, key: str) -> object:
    """In our own metadata, which Jupyter keeps through a reader's edits."""
    try:
        return json.loads(notebook.read_bytes())["metadata"]["fivetowers"][key]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
