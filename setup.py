"""Compiles the Cython modules. Everything else about the package is in pyproject.toml."""

import gc
import os
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import CCompilerError, PlatformError

SOURCE_ROOT = Path("search")
BUILD_JOBS = min(os.cpu_count() or 1, 61)  # Windows refuses a pool of more processes
PACKAGE = SOURCE_ROOT / "fivetowers"
NO_COMPILER = """fivetowers needs a C compiler and Python's headers. To get them:
  Debian, Ubuntu: sudo apt install build-essential python3-dev
  Fedora:         sudo dnf install gcc python3-devel
  macOS:          xcode-select --install
  Windows:        install the "Desktop development with C++" tools of Visual Studio"""

# A universal build for macOS compiles this for ARM too, so its object file has both names.
PROBE = """#include <Python.h>
int any_target = 1;
#ifndef __x86_64__
int another_target = 1;
#endif
"""


class PortableBuild(build_ext):
    """Chooses flags by the compiler and its target, and never by the machine that builds."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or BUILD_JOBS

    def build_extensions(self) -> None:
        probe = self.compiled_probe()
        if self.compiler.compiler_type != "msvc":
            # Fused multiply-adds round differently, so moves would vary with the processor.
            flags = ["-ffp-contract=off", "-fno-math-errno"]
            if "-fsanitize" not in os.environ.get("CFLAGS", ""):
                flags += ["-O3", "-g0"]
            # Cython's temporaries drop the `const` of an array inside a const struct.
            flags += ["-Wno-discarded-qualifiers", "-Wno-unknown-warning-option"]
            flags += ["-Wno-incompatible-pointer-types-discards-qualifiers"]
            if b"another_target" not in probe:
                flags.append("-mpopcnt")  # in every x86-64 processor that numpy runs on
            for extension in self.extensions:
                extension.extra_compile_args = flags
        super().build_extensions()

    def compiled_probe(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "probe.c")
            source.write_text(PROBE)
            try:
                [compiled] = self.compiler.compile([str(source)], folder)
            except (CCompilerError, PlatformError) as error:
                raise SystemExit(f"{error}\n\n{NO_COMPILER}") from None
            return Path(compiled).read_bytes()


class BuildWithTutorials(build_py):
    """Were they listed as a package, an editable install would hide `native.pxd` from Cython."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            folder = Path(self.build_lib, "fivetowers", "_tutorials")
            folder.mkdir(exist_ok=True)
            for notebook in Path("tutorials").glob("*.ipynb"):
                self.copy_file(notebook, folder / notebook.name)


extensions = [
    Extension(
        ".".join(source.relative_to(SOURCE_ROOT).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[PACKAGE.as_posix()],
        depends=[header.as_posix() for header in sorted(PACKAGE.rglob("*.h"))],
    )
    for source in sorted(PACKAGE.rglob("*.pyx"))
]

# Cython's own run-time code, such as memoryviews, is compiled once and not in every module.
CYTHON_RUNTIME = Extension("fivetowers._cython_runtime", [])

if __name__ == "__main__":  # Cython's worker processes may import this file
    gc.set_threshold(100_000)  # or Cython spends a third of its time collecting garbage
    setup(
        cmdclass={"build_ext": PortableBuild, "build_py": BuildWithTutorials},
        ext_modules=cythonize(
            [CYTHON_RUNTIME, *extensions],
            build_dir="build/cython",
            include_path=[SOURCE_ROOT.as_posix()],
            compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
            shared_utility_qualified_name=CYTHON_RUNTIME.name,
            nthreads=BUILD_JOBS,
        ),
    )
