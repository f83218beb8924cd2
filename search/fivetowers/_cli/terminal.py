"""JupyterLab's terminal, which starts among the notebooks and finds our commands."""

import os
import shutil
import sysconfig
from typing import Any

from jupyter_server_terminals.terminalmanager import TerminalManager


class Terminals(TerminalManager):
    def new_terminal(self, **options: Any) -> Any:
        server: Any = self.parent
        # Jupyter would start it where the command was given, which `make play` does one folder up.
        if os.path.samefile(options.get("cwd") or ".", "."):
            options["cwd"] = server.root_dir
        # Jupyter sometimes makes it a login shell, and Debian's forgets the PATH.
        if "shell_command" not in server.terminado_settings:
            options["shell_command"] = [word for word in self.shell_command if word != "-l"]
        return super().new_terminal(**options)


def put_commands_on_path() -> None:
    """`fivetowers` and `jupyter`, though nobody has activated the environment that has them."""
    for scheme in (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")):
        folder = sysconfig.get_path("scripts", scheme)
        if ours := shutil.which("fivetowers", path=folder):
            if ours != shutil.which("fivetowers"):
                os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
            return
