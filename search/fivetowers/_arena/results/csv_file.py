"""Rows of results as a CSV file."""

import csv
import io
import math
from collections.abc import Iterable, Mapping

from ..._storage.files import FilePath, write_bytes

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: FilePath, rows: Iterable[Mapping[str, object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(map(_as_text, row.values()))
    write_bytes(path, text.getvalue().encode(errors="replace"))


def _as_text(cell: object) -> object:
    """A spreadsheet would run a name such as "=1+1"; an apostrophe keeps it text."""
    if isinstance(cell, float) and math.isnan(cell):
        return None
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
