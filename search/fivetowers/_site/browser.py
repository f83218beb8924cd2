"""What Python must do differently in a browser."""

import json.scanner
from collections.abc import Callable
from pathlib import Path

from .._evaluation.network import weights


def adapt(download: Callable[[str], bool]) -> None:
    """`download(path)` writes a file of weights, and returns whether it could."""

    def fetch(path: Path) -> None:
        if not (path.exists() or download(str(path))):
            players = path.stem.replace("-", " ")
            raise ConnectionError(
                f"the bots for {players} need a download. Go online, and try again."
            )

    weights.fetch_shipped = fetch
    # On deeply nested JSON, the scanner in C overflows the browser's stack, which is fatal.
    json.scanner.make_scanner = json.scanner.py_make_scanner  # type: ignore[attr-defined, misc]
