"""What a file of results says of a user's bot, on the line of the game in which it showed."""

from pathlib import Path
from typing import Any

from ..._storage import lines
from .records import Remarks

REMARKS_KEY = "remarks"


def as_stored(remarks: Remarks) -> dict[str, Any]:
    entry = remarks._asdict() | {"uses": [list(pair) for pair in remarks.uses]}
    return {key: value for key, value in entry.items() if value}


def stored_remarks(path: Path, bots: int) -> list[Remarks]:
    """By bot, from all the lines together."""
    found = [Remarks()] * bots
    for number, entry in lines.entries(path):
        try:
            for bot, new in enumerate(entry.get(REMARKS_KEY, ())):
                if new:
                    uses = tuple((str(name), str(digest)) for name, digest in new.get("uses", ()))
                    notes = tuple(map(str, new.get("notes", ())))
                    plays_as = str(new.get("plays_as", "")) or None
                    found[bot] = Remarks(plays_as, notes, found[bot].uses + uses)
        except (AttributeError, TypeError, ValueError, IndexError):
            raise ValueError(f"{path}, line {number}: this is not the result of a game") from None
    return found
