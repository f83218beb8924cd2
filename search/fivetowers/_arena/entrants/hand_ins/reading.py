"""The Python in a script or a notebook, read without running any of it."""

import ast
import importlib.util
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

SUFFIXES = (".py", ".ipynb")
NOT_A_NOTEBOOK = "it is cut off, or is not a Jupyter notebook"
_MAGIC = re.compile(r"(\s*)(?:%time\s+(.*)|(?:\w+\s*=\s*)?[%!].*|\?.*|pip install .*|[\w.]+\?+\s*)")
_CELL_OF_ANOTHER_LANGUAGE = re.compile(r"\s*%%(?!time\b|capture|prun|writefile|file)")


class Cell(NamedTuple):
    """A script is one cell."""

    name: str  # as a traceback shows it
    code: str

    def parse(self) -> ast.Module:
        """Jupyter's magics and shell commands are blanked, so every line keeps its number."""
        lines = self.code.split("\n")
        while True:
            try:
                with warnings.catch_warnings(action="ignore"):
                    return ast.parse("\n".join(lines), self.name)
            except SyntaxError as error:
                index = min(error.lineno or 1, len(lines)) - 1
                if not (magic := _MAGIC.fullmatch(lines[index])):
                    error.filename, error.text = self.name, lines[index].strip()
                    raise
                lines[index] = magic[1] + (magic[2] or "pass")


def read_cells(path: Path) -> list[Cell]:
    """Raises ValueError or OSError if the file is not what its name says."""
    content = path.read_bytes()
    if path.suffix.lower() == ".ipynb":
        return _cells_of_notebook(path, content)
    try:
        code = importlib.util.decode_source(content)
    except (SyntaxError, UnicodeDecodeError):
        code = "\0"
    if "\0" in code:
        raise ValueError("it is not text in UTF-8: save it with that encoding")
    if re.match(r'\s*\{\s*"(cells|nbformat)"', code):
        raise ValueError("it is a notebook: end its name in .ipynb")
    return [Cell(str(path), code)]


def code_cells(path: Path, content: bytes) -> list[Cell]:
    try:
        return [
            Cell(f"{path}, cell {number}", "".join(cell["source"]))
            for number, cell in enumerate(json.loads(content)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(NOT_A_NOTEBOOK) from None


def _cells_of_notebook(path: Path, content: bytes) -> list[Cell]:
    cells = code_cells(path, content)
    cells = [cell for cell in cells if not _CELL_OF_ANOTHER_LANGUAGE.match(cell.code)]
    # In Jupyter, a cell of scribbles does no harm to the others.
    return [c for c in cells if any(trees([c])) or re.search(r"(?m)^\s*(def|class) ", c.code)]


def trees(cells: Iterable[Cell]) -> Iterator[ast.Module]:
    """Of the cells that are sound Python."""
    for cell in cells:
        try:
            yield cell.parse()
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue


def nodes_of_file(path: Path) -> list[ast.AST]:
    try:
        return [node for tree in trees(read_cells(path)) for node in ast.walk(tree)]
    except (ValueError, OSError):
        return []


def files_used(path: Path) -> list[Path]:
    """The modules and data beside a file that it names, and those that they name in turn."""
    found = [path]
    for each in found:  # which grows
        for node in nodes_of_file(each) if each.suffix.lower() in SUFFIXES else ():
            found += [file for file in _files_named(node, path.parent) if file not in found]
    return found[1:]


def _files_named(node: ast.AST, folder: Path) -> Iterator[Path]:
    match node:
        case ast.Import(names=aliases):
            modules = [alias.name for alias in aliases]
        case ast.ImportFrom(module=str(module)):
            modules = [module]
        case ast.Constant(value=str(text)) if re.fullmatch(r"\w[\w ./-]{0,100}\.\w{1,8}", text):
            if not text.endswith(SUFFIXES) and (folder / text).is_file():
                yield folder / text
            return
        case _:
            return
    for top in (module.partition(".")[0] for module in modules):
        if (folder / f"{top}.py").is_file():
            yield folder / f"{top}.py"
        else:
            yield from sorted((folder / top).rglob("*.py"))
