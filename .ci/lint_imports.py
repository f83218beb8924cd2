"""Checks the contracts of `[tool.importlinter]`, and that no module imports a private name.

import-linter reads only Python, so it is given a mirror of the code, in which each Cython module
is a `.py` file of its imports and cimports. Usage: python .ci/lint_imports.py [CHECKOUT]
"""

import ast
import contextlib
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from importlinter.cli import lint_imports

FOLDERS = ("search/fivetowers", "benchmarks", "examples")
SUFFIXES = (".py", ".pyx", ".pxd", ".pyi")
DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)
IMPORT = re.compile(r"^[ \t]*((?:from +[\w.]+ +)?c?import +(?:\([^)]*\)|(?:.*\\\n)*.*))", re.M)


def as_python(path: Path) -> str:
    """The file itself if it is Python, or else its imports, each on the line where it stood."""
    source = path.read_text("utf-8")
    if path.suffix == ".py":
        return source
    source = DOCSTRING.sub(lambda found: "\n" * found[0].count("\n"), source)
    imports = ""
    for found in IMPORT.finditer(source):
        imports += "\n" * (source.count("\n", 0, found.start()) - imports.count("\n"))
        imports += re.sub(r"\bcimport\b", "import", found[1])
    return imports + "\n"


def mirror(checkout: Path, target: Path) -> Iterator[tuple[Path, str]]:
    """Write the mirror, and yield each file that went into it, with its text as Python."""
    for folder in map(checkout.joinpath, FOLDERS):
        (target / folder.name).mkdir()
        (target / folder.name / "__init__.py").touch()
        for path in [path for suffix in SUFFIXES for path in sorted(folder.rglob(f"*{suffix}"))]:
            module = target / path.relative_to(folder.parent).with_suffix(".py")
            module.parent.mkdir(parents=True, exist_ok=True)
            module.with_name("__init__.py").touch()
            source = as_python(path)
            with module.open("a", encoding="utf-8") as file:
                file.write(source)
            yield path.relative_to(checkout), source


def private_imports(source: str, package: Path) -> Iterator[tuple[int, str]]:
    """ruff's PLC2701 lets a package import its own private names, and cannot read Cython."""
    layers = {path.stem for path in package.iterdir()}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                is_layer = node.module in (None, package.name) and alias.name in layers
                if re.match(r"_(?!_)", alias.name) and not is_layer:
                    yield node.lineno, alias.name


def main(checkout: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        complaints = [
            f"{path}:{line}: imports the private name {name}"
            for path, source in mirror(checkout, Path(scratch))
            for line, name in private_imports(source, checkout / FOLDERS[0])
        ]
        status = lint_imports(str(checkout / "pyproject.toml"), no_cache=True, no_logo=True)
    print(*complaints, sep="\n")
    return status or len(complaints) > 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parents[1]).resolve()))
