"""The zips of Python code. They hold bytecode, as compiling would take most of the page's start."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import lazy_loader

from .tools import PYODIDE, PYTHON, numpy_wheel, run
from .wasm import SOURCES, UNUSED, compiled_modules

_UNUSED_FOLDERS = {*UNUSED, "_classwork", "_cli", "_course", "_widgets"}
_UNUSED_IN_NUMPY = {"tests", "testing", "f2py", "fft", "_examples", "_pyinstaller"}
_UNUSED_IN_STDLIB = {"_pyrepl", "dbm", "multiprocessing", "unittest", "wsgiref", "xml", "xmlrpc"}


def stdlib_archive() -> bytes:
    return _archive(_without(_read_zip(PYODIDE / "python_stdlib.zip"), _UNUSED_IN_STDLIB))


def numpy_archive() -> bytes:
    files = _without(_read_zip(numpy_wheel()), _UNUSED_IN_NUMPY)
    return _archive({name: files[name] for name in files if name.endswith((".py", ".so"))})


def numpy_licences() -> str:
    files = _read_zip(numpy_wheel())
    return "\n\n".join(
        f"{name}\n\n{files[name].decode()}" for name in files if "/licenses/" in name
    )


def fivetowers_archive() -> bytes:
    """`__init__.pyi` is the list of public names, which lazy_loader reads."""
    paths = [*SOURCES.glob("fivetowers/**/*.py"), SOURCES / "fivetowers" / "__init__.pyi"]
    files = {path.relative_to(SOURCES).as_posix(): path.read_bytes() for path in paths}
    files["lazy_loader.py"] = Path(lazy_loader.__file__).read_bytes()
    return _archive(_without(files, _UNUSED_FOLDERS) | compiled_modules())


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if not name.endswith("/"))
        return {name: archive.read(name) for name in names}


def _without(files: Mapping[str, bytes], folders: set[str]) -> dict[str, bytes]:
    return {name: files[name] for name in files if folders.isdisjoint(PurePosixPath(name).parts)}


def _archive(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, so that a visitor downloads only what has changed."""
    buffer = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        options = ["-q", "-b", "-j0", "-s", folder, "--invalidation-mode", "unchecked-hash"]
        run(PYTHON, "-I", "-m", "compileall", *options, folder)
        for name in sorted(f"{name}c" if name.endswith(".py") else name for name in files):
            content = Path(folder, name).read_bytes()
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()
