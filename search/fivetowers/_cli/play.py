"""Open the game in JupyterLab."""

import argparse
import os
from pathlib import Path

from .._names import unknown
from .._storage.files import users_path
from .notebooks import copy_notebooks

MISTAKE = 2  # the exit status


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("fivetowers-notebooks"),
        metavar="D",
        help="the folder for your copies of the notebooks, which are never overwritten "
        "(default: %(default)s)",
    )
    parser.epilog = "Other flags, such as --no-browser or --port=8890, go to JupyterLab."
    parser.set_defaults(run=_play, passes_flags_on=True)


def _play(arguments: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and no other command needs it

    from .terminal import put_commands_on_path

    folder = Path(os.path.abspath(users_path(arguments.dir)))
    flags = _jupyter_flags(folder, arguments.other_flags)
    copy_notebooks(folder)
    put_commands_on_path()
    try:
        LabApp.launch_instance(argv=flags)  # type: ignore[no-untyped-call]
    except SystemExit as stop:
        # JupyterLab has already said what it could not start with, such as --port=abc.
        raise SystemExit(MISTAKE if stop.code else 0) from None


def _jupyter_flags(folder: Path, given: list[str]) -> list[str]:
    """The user's flags, after ours for each setting that they leave alone."""
    settings = {_jupyter_setting(flag) for flag in given if flag.startswith("--")}
    if "root_dir" in settings or "notebook_dir" in settings:
        raise ValueError("name the folder with --dir, so that the notebooks are copied to it")
    if given and not given[0].startswith("-"):
        raise ValueError(f"unexpected argument {given[0]!r}: name a folder with --dir")
    ours = {
        "root_dir": f"--ServerApp.root_dir={folder}",
        "default_url": "--LabApp.default_url=/lab/tree/play.ipynb",
        "ip": "--ServerApp.ip=127.0.0.1",  # even where Jupyter's own configuration opens it wider
        # Lets the table save its notebook when it appears, so that a reloaded page still has it.
        "expose_app_in_browser": "--LabApp.expose_app_in_browser=True",
        "terminal_manager_class": (
            f"--TerminalsExtensionApp.terminal_manager_class={__package__}.terminal.Terminals"
        ),
    }
    return [flag for setting, flag in ours.items() if setting not in settings] + given


def _jupyter_setting(flag: str) -> str:
    """The setting that a flag changes. JupyterLab itself only warns of a misspelt one."""
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    name = flag.removeprefix("--").partition("=")[0]
    known = ["--dir", "--help-all", "--version"] + [
        f"--{spelling}"
        for key in (*LabApp.aliases, *LabApp.flags, *serverapp.aliases, *serverapp.flags)
        for spelling in ([key] if isinstance(key, str) else key)
    ]
    if "." not in name and f"--{name}" not in known:
        raise ValueError(unknown("flag", f"--{name}", dict.fromkeys(known)))
    return name.rpartition(".")[2].replace("-", "_")
