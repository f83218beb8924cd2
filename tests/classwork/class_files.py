"""Writing the files that a class hands in."""

import io
import json
import zipfile


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def notebook(*sources, lesson=None):
    """Its first cell is a title, so the first of `sources` is cell 2."""
    cells = [{"cell_type": "markdown", "source": "# Mine"}]
    cells += [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    metadata = {"fivetowers": {"lesson": lesson}} if lesson else {}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, ensure_ascii=False)
