"""The weights for a number of players are downloaded when a game first wants them."""

from collections.abc import Callable
from pathlib import Path

from .._evaluation.network import weights


def download_weights_by(download: Callable[[str], bool]) -> None:
    """`download(path)` writes the file, and returns whether it could."""

    def fetch(path: Path) -> None:
        if not (path.exists() or download(str(path))):
            raise ConnectionError(
                f"the bot for {path.stem.replace('-', ' ')} could not be downloaded. "
                "Go online, and reload the page"
            )

    weights.fetch_shipped = fetch
