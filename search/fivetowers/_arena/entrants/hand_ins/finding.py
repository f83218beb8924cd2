"""Which files of a folder are entrants, and what each is called."""

import ast
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...._storage.files import users_path
from .reading import SUFFIXES, files_used, nodes_of_file
from .sources import HandIn


def names_a_hand_in(source: object) -> bool:
    if isinstance(source, str):
        return "=" not in source and source.lower().endswith((*SUFFIXES, "/", os.sep))
    return isinstance(source, os.PathLike)


def find_hand_ins(path: Path) -> list[tuple[str, HandIn]]:
    """Each is named by its file's stem, and by as much more of its path as tells it apart."""
    whole = Path(os.path.abspath(users_path(path)))
    if not whole.exists():
        raise ValueError(f"there is no file or folder {path}")
    if whole.is_dir():
        files, folder = _without_helpers(list(code_files(whole))), whole
    else:
        files, folder = [whole] * (whole.suffix.lower() in SUFFIXES), whole.parent
    if not files:
        raise ValueError(f"{path} is not a .py file, a notebook, or a folder that holds any")
    stems = Counter(file.stem for file in files)
    places = Counter(file.with_suffix("") for file in files)

    def name(file: Path) -> str:
        shown = file.relative_to(folder if stems[file.stem] > 1 else file.parent)
        shown = shown if places[file.with_suffix("")] > 1 else shown.with_suffix("")
        return unicodedata.normalize("NFC", shown.as_posix())  # a Mac writes accents apart

    return [(name(file), HandIn.read(file)) for file in files]


def code_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name)):
        if path.name.startswith((".", "__")):  # such as .ipynb_checkpoints and __MACOSX
            continue
        if not path.is_dir():
            if path.suffix.lower() in SUFFIXES:
                yield path
        elif not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from code_files(path)


def _without_helpers(files: list[Path]) -> list[Path]:
    """A helper is imported by another file. One that holds a bot is an entrant as well."""
    imported = {used for file in files for used in files_used(file)}
    return [file for file in files if file not in imported or _holds_a_bot(file)]


def _holds_a_bot(file: Path) -> bool:
    classes = [node for node in nodes_of_file(file) if isinstance(node, ast.ClassDef)]
    parts = [part for each in classes for part in ast.walk(each)]
    return any(isinstance(part, ast.FunctionDef) and part.name == "choose" for part in parts)
