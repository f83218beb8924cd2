"""Where the notebooks of the course are."""

from pathlib import Path


def tutorials() -> list[Path]:
    """A wheel has them inside the package; a checkout has them beside the source."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "_tutorials", package.parent.parent / "tutorials"):
        if (folder / "play.ipynb").is_file():
            return sorted(folder.glob("*.ipynb"))
    raise FileNotFoundError("play.ipynb is missing from this installation: install it again")
