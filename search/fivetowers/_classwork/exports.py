"""How course sites name what they export."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# Ann Example_101_assignsubmission_file, as a folder, or with _my_bot.py after it
_MOODLE = re.compile(r"(.+?)_(\d+)_assign(?:submission|feedback)_[a-z]+(?:_(.*))?", re.DOTALL)
# exampleann_LATE_101_2001_my_bot.py
_CANVAS = re.compile(r"(\D.*?)(?:_late)?_(\d+)_(?:\d{3,}_(.+)|(?:text|link)\.html)", re.IGNORECASE)
# Canvas calls a file that is handed in again my_bot-1.py.
_RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")


class Upload(NamedTuple):
    student: str
    number: str  # which tells two students of one name apart
    filename: str  # as the student had it; empty for a folder
    may_be_renumbered: bool


def read_name(name: str) -> Upload | None:
    """None if no course site made this name of a file or folder."""
    for site in _MOODLE, _CANVAS:
        if parts := site.fullmatch(name):
            return Upload(parts[1], parts[2], (parts[3] or "").strip("."), site is _CANVAS)
    return None


def first_names(uploads: Iterable[Upload]) -> dict[str, str]:
    """What one student's files were called before Canvas numbered them, where that is clear."""
    names = {
        each.filename: _RESUBMITTED.sub("", each.filename)
        if each.may_be_renumbered
        else each.filename
        for each in uploads
    }
    counts = Counter(names.values())
    return {name: first if counts[first] == 1 else name for name, first in names.items()}
