"""Make students' copies of the notebooks."""

import argparse
import os
from pathlib import Path

from .._course.handout import handout_of
from .._course.tutorials import tutorials
from .._names import counted
from .._storage.files import users_path
from .notebooks import copy_missing, is_handout


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="a new one, or an earlier handout to fill up"
    )
    parser.epilog = "A student opens the folder with: fivetowers play --dir FOLDER"
    parser.set_defaults(run=_hand_out)


def _hand_out(arguments: argparse.Namespace) -> None:
    folder, notebooks = users_path(arguments.folder), tutorials()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"the copies need a folder, and {arguments.folder} is a file")
    for path in (folder / each.name for each in notebooks):
        if os.path.lexists(path) and not is_handout(path):
            raise ValueError(
                f"{path} is not a student's copy, and may have solutions: name a new folder"
            )
    files = handout_of(notebooks)
    written = copy_missing(files, folder)
    kept = f", and left {len(files) - written} as they were" * (written < len(files))
    print(f"Wrote {counted(written, 'notebook')} without solutions to {arguments.folder}{kept}.")
