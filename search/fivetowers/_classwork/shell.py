"""An IPython with no screen and no system shell, which notes what fails and what it leaves out."""

import contextlib
import io
import sys
import types
from pathlib import Path
from typing import Any, Self

import IPython.paths
from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from .._drawing.svg import clipped
from .compiling import BUILD_FOLDER, first_error
from .own_code import described
from .report import Ran
from .screens import close_screens

_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_FOR_A_PERSON = ("matplotlib", "gui", "debug", "pdb", "pinfo", "pinfo2")


class _Compiler(CachingCompiler):
    place = ""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return self.place


class Shell(InteractiveShell):
    ran: Ran
    compile: _Compiler
    _place = ""

    @classmethod
    def start(cls, module: types.ModuleType, folder: Path, ran: Ran | None = None) -> Self:
        """A process has one, which runs cells in `module` and keeps its files in `folder`."""
        if cls.initialized():
            return cls.instance()
        own = folder / BUILD_FOLDER
        own.mkdir(exist_ok=True)
        # Classmates who compile the same cell at once would spoil each other's files.
        IPython.paths.get_ipython_cache_dir = lambda: str(own)
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(
            config=config, user_module=module, ipython_dir=str(own), compiler_class=_Compiler
        )
        shell.ran = ran or Ran(vars(module))
        # Nothing is drawn, so no widget wakes and no figure is rendered.
        vars(shell.display_formatter).update(format=lambda *_, **__: ({}, {}))
        vars(shell.displayhook).update(write_output_prompt=lambda: None)
        vars(shell.display_pub).update(clear_output=lambda *_, **__: None)
        return shell

    def run(self, code: str, place: str) -> None:
        """`place` is the cell's name in tracebacks."""
        self._place = self.compile.place = place
        self.run_cell(code, store_history=True)
        close_screens()

    def init_virtualenv(self) -> None:
        """The packages are this Python's, whatever environment is active."""

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _INSTALLERS:
            return self._leave_out(f"%{magic_name} {line}")
        if magic_name in _FOR_A_PERSON:
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        scripts = self.magics_manager.registry["ScriptMagics"].script_magics
        if magic_name in ("script", *scripts):
            return self._leave_out(f"%%{magic_name} {line}")
        if magic_name == "cython":
            return self._run_cython(line, cell)
        if magic_name in ("writefile", "file"):
            return self._write_file(line, cell)
        return super().run_cell_magic(magic_name, line, cell)

    def system(self, cmd: str) -> None:
        self._leave_out(f"!{cmd}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | str:
        self._leave_out(f"!{cmd}")
        return SList() if split else ""

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """IPython calls this for every error, even one that `%%capture` or `%run` would hide."""
        if error := exc_tuple[1] if isinstance(exc_tuple, tuple) else sys.exception():
            words = described(error)
            is_placed = Path(self._place).name + "," in words
            self.ran.failures.append(words if is_placed else f"{words}{self._in_cell}")

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def _write_file(self, line: str, cell: str) -> None:
        with contextlib.redirect_stdout(io.StringIO()):  # "Writing my_bot.py" is not the student's
            super().run_cell_magic("writefile", line, cell)
        if (name := line.strip(" '\"")).endswith(".py"):
            self.ran.scripts.append(Path(name.removeprefix("-a ").strip(" '\"")).absolute())

    def _run_cython(self, line: str, cell: str) -> None:
        """The magic only prints its errors."""
        before, printed = set(sys.modules), io.StringIO()
        with contextlib.redirect_stderr(printed), contextlib.redirect_stdout(printed):
            super().run_cell_magic("cython", line, cell)
        is_new = any(name.startswith("_cython_magic_") for name in sys.modules.keys() - before)
        if not is_new and printed.getvalue().strip():
            number, words = first_error(printed.getvalue())
            where = f"line {number + 1}: " if number else ""  # its first line was `%%cython`
            self.ran.failures.append(f"a Cython error: {where}{words}{self._in_cell}")

    def _leave_out(self, line: str) -> None:
        words = f"{clipped(' '.join(line.split()), 80)}{self._in_cell}"
        if words not in self.ran.not_run:
            self.ran.not_run.append(words)

    @property
    def _in_cell(self) -> str:
        return f" ({self._place.rpartition(', ')[2]})" if self._place else ""
