"""The notebooks as students get them: without the solutions, and without the teacher's page."""

import json
from pathlib import Path

_TEACHERS_PAGE = "for-teachers.ipynb"
_HIDDEN_TAGS = {"solution", "teacher"}


def handout_of(notebooks: list[Path]) -> dict[str, bytes]:
    """Each file's content, by its name."""
    return {each.name: _for_students(each) for each in notebooks if each.name != _TEACHERS_PAGE}


def _for_students(path: Path) -> bytes:
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if _HIDDEN_TAGS.isdisjoint(cell["metadata"].get("tags", ()))
    ]
    notebook["metadata"]["fivetowers"]["handout"] = True
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
