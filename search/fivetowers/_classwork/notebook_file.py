"""Reading a notebook's code and metadata."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import convert, from_dict


class Cell(NamedTuple):
    number: int  # from 1, among the cells of every kind
    code: str
    id: str | None


class Notebook(NamedTuple):
    cells: list[Cell]  # those of code
    metadata: dict[str, Any]
    first_id: str | None


def read_notebook(path: Path) -> Notebook:
    """Raises ValueError. It is not validated, since Jupyter opens many that are not quite valid."""
    try:
        node = convert(from_dict(json.loads(path.read_bytes())), 4)
        cells = [
            Cell(number, "".join(cell.source), cell.get("id"))
            for number, cell in enumerate(node.cells, 1)
            if cell.cell_type == "code"
        ]
        first_id = node.cells[0].get("id") if node.cells else None
        return Notebook(cells, dict(node.get("metadata", {})), first_id)
    except OSError as error:
        raise ValueError(error.strerror) from None
    except UnicodeDecodeError:
        raise ValueError("it is not text in UTF-8: save it with that encoding") from None
    except Exception:  # nbformat raises whatever the missing part causes
        raise ValueError("it is cut off, or is not a Jupyter notebook") from None
