"""Importing a student's `.pyx` files, which are compiled when they are first asked for."""

import contextlib
import importlib.util
import io
import os
import re
import sys
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path

BUILD_FOLDER = ".fivetowers-build"  # in the copy, so that it goes when the copy does


class PyxFinder:
    """Unlike `pyximport`, it looks in one folder only, and no classmate shares what it builds."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        stand_in = sys.modules["pyximport"] = types.ModuleType("pyximport")
        vars(stand_in).update(install=lambda *_, **__: (None, None), uninstall=lambda *_: None)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        for place in map(os.path.abspath, sys.path if path is None else path):
            if not place.startswith(str(self._folder)):
                continue
            source = Path(place, f"{name.rpartition('.')[2]}.pyx")
            if source.is_file():
                built = _build(name, source, self._folder / BUILD_FOLDER)
                return importlib.util.spec_from_file_location(name, built)
        return None


def first_error(printed: str) -> tuple[int | None, str]:
    """The line and the words of the first error that Cython or the C compiler printed."""
    if found := re.search(r"(?m)^(?!warning|performance hint).*\.pyx:(\d+):\d+: (.*)", printed):
        return int(found[1]), found[2]
    lines = [line for line in printed.splitlines() if "error" in line.lower()]
    return None, lines[0].strip() if lines else "is a C compiler installed?"


def _build(name: str, source: Path, folder: Path) -> str:
    import numpy as np
    from Cython.Build import cythonize  # slow to import
    from setuptools import Distribution, Extension

    headers = [str(source.parent), np.get_include(), str(Path(__file__).parents[1])]
    extension = Extension(name, [os.path.relpath(source)], include_dirs=headers)
    printed = io.StringIO()
    try:
        with contextlib.redirect_stderr(printed):
            modules = cythonize([extension], build_dir=str(folder), quiet=True, force=True)
        command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
        command.build_lib = command.build_temp = str(folder)
        command.ensure_finalized()
        command.run()
    except Exception as error:  # Cython's, or the compiler's
        line, words = first_error(printed.getvalue())
        cause = f"line {line}: {words}" if line else str(error)
        raise ImportError(f"{source.name} did not compile: {cause}") from None
    return str(command.get_ext_fullpath(name))
