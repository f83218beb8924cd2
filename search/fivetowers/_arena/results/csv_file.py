"""Rows of results as a CSV file that a spreadsheet opens as it is."""

import csv
import io
import math
import sys
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from ..._storage.files import FilePath, users_path, write_bytes
from ..._storage.kinds import MARKS, STANDINGS, Kind, columns_of, move_aside

_FORMULA_STARTS = ("=", "+", "-", "@")
_FIGURES, _MOST_DECIMALS = 4, 6


def write_csv(
    path: FilePath, kind: Kind, rows: Iterable[Mapping[str, object]], exact: Container[str] = ()
) -> None:
    """Numbers are rounded, but for the `exact` columns. An empty column is left out."""
    kind.refuse_others(path)
    table = [{key: _cell(value, key in exact) for key, value in row.items()} for row in rows]
    columns = [
        key
        for key in dict.fromkeys(key for row in table for key in row)
        if key in kind.columns or any(row.get(key) for row in table)
    ]
    if kind in (MARKS, STANDINGS) and kind.describes(path):  # a teacher may have added a column
        _keep_other_columns(users_path(path), {_as_text(key) for row in table for key in row})
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_as_text, columns))
    writer.writerows([row.get(key) for key in columns] for row in table)
    # Without the byte-order mark, Excel takes the file for the computer's own code page.
    write_bytes(path, text.getvalue().encode("utf-8-sig", "replace"))


def _keep_other_columns(path: Path, ours: set[str]) -> None:
    if others := columns_of(path) - ours - {""}:
        kept = move_aside(path, "earlier")
        names = ", ".join(sorted(others))
        print(f"{path} had other columns ({names}), so it is kept as {kept}.", file=sys.stderr)


def _cell(value: object, is_exact: bool) -> str:
    if isinstance(value, float) and not is_exact:
        return _rounded(value)
    if isinstance(value, int | float):
        return str(value)
    return "" if value is None else _as_text(str(value))


def _rounded(figure: float) -> str:
    if not math.isfinite(figure):
        return ""  # a spreadsheet has no infinity, and would take -inf for a formula
    decimals = _FIGURES - 1 - math.floor(math.log10(abs(figure) or 1))
    return f"{figure:z.{min(max(decimals, 1), _MOST_DECIMALS)}f}".rstrip("0").removesuffix(".")


def _as_text(words: str) -> str:
    """A spreadsheet would run a name such as "=1+1"; an apostrophe keeps it text."""
    return f"'{words}" if words.lstrip().startswith(_FORMULA_STARTS) else words
