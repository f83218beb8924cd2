"""What a command writes: checked before the work, and kept apart from what bots print."""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._storage import kinds
from .._storage.files import users_path

_FLAGS = ("out", "csv", "html", "plot", "save")
# Marks, a match's results and a run's weights are checked by the code that writes them.
_KINDS = {
    ("match", "--csv"): kinds.GAMES,
    ("sweep", "--csv"): kinds.SETTINGS,
    ("tournament", "--csv"): kinds.STANDINGS,
    ("tournament", "--html"): kinds.TOURNAMENT_PAGE,
    ("analyse", "--html"): kinds.REVIEW_PAGE,
    **{(command, "--plot"): kinds.PLOT for command in ("match", "sweep", "tournament")},
}


def check_outputs(arguments: argparse.Namespace, inputs: Iterable[Path] = ()) -> None:
    """Now, and not after hours of games."""
    outputs = {f"--{flag}": path for flag in _FLAGS if (path := getattr(arguments, flag, None))}
    is_folder = arguments.command in ("tournament", "sweep")
    out = outputs.pop("--out", None) if is_folder else None
    if out and users_path(out).is_file():
        raise ValueError(f"--out names a folder, but {out} is a file")
    refuse_to_overwrite(outputs, inputs)
    for flag, path in outputs.items():
        whole = users_path(path).absolute()
        if whole.is_dir() or (out and _is_same(path, out)):
            raise ValueError(f"{flag} names a file, but {path} is a folder")
        if out and path.suffix == ".jsonl" and _is_same(whole.parent, out):
            raise ValueError(f"{flag} {path} would stand among the games: name another file")
        if not (whole.parent.is_dir() or (out and _is_same(whole.parent, out))):
            raise ValueError(f"{path} is in a folder that does not exist")
    if "--plot" in outputs and outputs["--plot"].suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError("--plot needs a name that ends in .png, .svg or .pdf")
    for flag, path in outputs.items():
        if kind := _KINDS.get((arguments.command, flag)):
            kind.refuse_others(path)


def refuse_to_overwrite(outputs: Mapping[str, Path], inputs: Iterable[Path]) -> None:
    inputs, flags = list(inputs), list(outputs)
    for place, (flag, path) in enumerate(outputs.items()):
        if any(_is_same(path, each) for each in inputs):
            raise ValueError(f"{flag} would overwrite {path}, which this command reads")
        for other in flags[:place]:
            if _is_same(path, outputs[other]):
                raise ValueError(f"{other} and {flag} each need a file of their own")


def _is_same(one: Path, other: Path) -> bool:
    one, other = users_path(one), users_path(other)
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


@contextlib.contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Compiled code's too, and those of workers that start meanwhile."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def declare_outputs(parser: argparse.ArgumentParser, csv_rows: str) -> None:
    parser.add_argument("--csv", type=Path, metavar="FILE", help=csv_rows)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="ending in .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print JSON")


def report(result: Any, arguments: argparse.Namespace, **plot_options: Any) -> None:
    """One output that fails, as on a closed pipe or a full disk, does not cost the others."""
    with contextlib.ExitStack() as outputs:  # which runs them from the last to the first
        if arguments.plot:
            from .._arena.results.plots import save_figure  # slow to import

            outputs.callback(lambda: save_figure(result.plot(**plot_options), arguments.plot))
        if getattr(arguments, "html", None):
            outputs.callback(result.save_html, arguments.html)
        if arguments.csv:
            outputs.callback(result.to_csv, arguments.csv)
        print(json.dumps(result.to_dict()) if arguments.json else result, flush=True)
