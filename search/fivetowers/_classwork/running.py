"""Running a hand-in whole, as it ran for its author. This takes the process over for good."""

import builtins
import importlib.util
import itertools
import os
import sys
import types
from pathlib import Path
from typing import TYPE_CHECKING

import cloudpickle

from .compiling import PyxFinder
from .copies import protect_originals
from .finding import HandIn
from .own_code import described
from .report import Ran
from .screens import close_screens

if TYPE_CHECKING:
    from .notebook_file import Cell
    from .shell import Shell

# The ids of its sweep and its rehearsal, which would take a bot that uses its time several hours.
PROJECT_TRY_OUTS = ("81e3e4fc", "57d75785")
_DEPTH = "FIVETOWERS_HAND_IN_DEPTH"
_ENVIRONMENT = {
    "MPLBACKEND": "agg",  # or `plt.show()` would wait for a window to be closed
    "PYTHONBREAKPOINT": "0",
    "TQDM_DISABLE": "1",
    "LOKY_MAX_CPU_COUNT": "1",  # its own matches leave the other cores to its classmates
    "PIP_DRY_RUN": "1",  # even through `subprocess`, it installs nothing for the teacher
    "PIP_NO_INDEX": "1",
}


def depth() -> int:
    """0 outside a student's code, 1 in it, and 2 in a hand-in that such code has started."""
    return int(os.environ.get(_DEPTH, 0))


def run(copy: HandIn) -> Ran:
    """Whatever goes wrong in the student's code is among the result's `failures`."""
    if copy.file.suffix.lower() != ".ipynb":
        move_in(copy)
        return run_script(copy.path)
    from .notebook_file import read_notebook  # slow to import

    try:
        cells = read_notebook(copy.path).cells
    except ValueError as error:
        return _unreadable(error)
    shell = open_notebook(copy)
    for cell in cells:
        if _is_a_try_out(cell, shell.ran):
            shell.ran.not_run.append(f"the final project's test games (cell {cell.number})")
        else:
            shell.run(cell.code, f"{copy.path}, cell {cell.number}")
    return shell.ran


def _is_a_try_out(cell: "Cell", ran: Ran) -> bool:
    """One of the final project's own cells, which only plays the script that is already written."""
    return cell.id in PROJECT_TRY_OUTS and any(path.name in cell.code for path in ran.scripts)


def open_notebook(copy: HandIn) -> "Shell":
    """A shell that is ready for the notebook's first cell."""
    from .shell import Shell  # before a student's `random.py` could be found in its place

    shell = Shell.start(types.ModuleType("__main__"), copy.folder)
    move_in(copy)
    return shell


def move_in(copy: HandIn) -> None:
    os.environ.update(_ENVIRONMENT | {_DEPTH: str(depth() + 1)})
    os.chdir(copy.path.parent)
    # In a shared folder, one student's `random.py` must not hide the library from the others.
    sys.path.insert(len(sys.path) if copy.shared else 0, str(copy.path.parent))
    sys.argv = [copy.file.name]
    sys.dont_write_bytecode = True
    protect_originals(copy.folder)
    PyxFinder(copy.folder).install()


def run_script(path: Path) -> Ran:
    """As `import` does, so what stands under `if __name__ == "__main__"` is not run."""
    try:
        code = _read_script(path)
    except ValueError as error:
        return _unreadable(error)
    module = _new_module(path)
    ran = Ran(vars(module))

    def shell() -> "Shell":
        from .shell import Shell  # slow to import

        return Shell.start(module, path.parent, ran)

    def display(*_: object, **__: object) -> None:
        """There is no screen."""

    # A script that was exported from a notebook takes these for granted.
    vars(builtins).setdefault("get_ipython", shell)
    vars(builtins).setdefault("display", display)
    try:
        try:
            compiled = compile(code, path, "exec", dont_inherit=True)
        except SyntaxError:  # perhaps at a magic, which Colab leaves in the scripts that it saves
            # IPython drops the blank lines at the top, which the lines' numbers need.
            blank_lines = "\n" * code.removesuffix(code.lstrip()).count("\n")
            code = blank_lines + shell().transform_cell(code)
            compiled = compile(code, path, "exec", dont_inherit=True)
        _enter_package(module, path)
        exec(compiled, ran.names)
        if "BOT" in compiled.co_names and "BOT" not in ran.names:
            ran.not_run.append('the line that sets BOT: is it under `if __name__ == "__main__"`?')
    except BaseException as error:
        ran.failures.append(described(error))
    close_screens()
    return ran


def _read_script(path: Path) -> str:
    try:
        code: str = importlib.util.decode_source(path.read_bytes())
    except OSError as error:
        raise ValueError(error.strerror) from None
    except (SyntaxError, UnicodeDecodeError):
        raise ValueError("it is not text in UTF-8: save it with that encoding") from None
    if code.lstrip("{ \n").startswith(('"cells":', '"nbformat":')):
        raise ValueError("it is a notebook: end its name in .ipynb")
    return code


def _new_module(path: Path) -> types.ModuleType:
    """Named after its file, unless `import` would find another module by that name."""
    importlib.invalidate_caches()
    is_free = "." not in path.stem and path.stem not in sys.modules
    spec = importlib.util.find_spec(path.stem) if is_free else None
    name = path.stem if spec and spec.origin == str(path) else "hand_in"
    module = types.ModuleType(name)
    module.__file__ = str(path)
    # What its author pickled from a notebook or by running it names its classes as `__main__`'s.
    sys.modules[name] = sys.modules["__main__"] = module
    cloudpickle.register_pickle_by_value(module)  # or each of its workers would run it again
    return module


def _enter_package(module: types.ModuleType, path: Path) -> None:
    """A file beside an `__init__.py` may import its neighbours relatively."""
    packages = list(itertools.takewhile(lambda at: (at / "__init__.py").is_file(), path.parents))
    if packages and all(each.name.isidentifier() for each in packages):
        sys.path.append(str(packages[-1].parent))
        module.__package__ = ".".join(each.name for each in reversed(packages))


def _unreadable(error: ValueError) -> Ran:
    return Ran({"__name__": "hand_in"}, [f"an unreadable file: {error}"])
