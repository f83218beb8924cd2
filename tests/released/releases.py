"""A folder for each release, named by its commit, with what its users stored and ran."""

from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
