"""A class's marks, as rows for a CSV file and as text."""

from collections.abc import Iterator, Mapping

from ..._arena.results.tables import aligned
from ..._classwork.finding import HandIn
from ..._drawing.svg import clipped
from ..exercises import EXERCISES
from .marks import Marks

Sheet = Mapping[HandIn, Marks | None]  # None for a notebook whose turn did not come
_NOT_MARKED = "not marked, because the command was stopped"


def csv_rows(sheet: Sheet) -> Iterator[dict[str, object]]:
    asked = {name for marks in sheet.values() if marks for name in marks.faults}
    for hand_in, marks in sheet.items():
        faults = marks.faults if marks else {}
        points = {name: int(fault is None) for name, fault in faults.items()}
        lessons = dict.fromkeys(str(EXERCISES[name].lesson) for name in faults)
        yield {
            "student": hand_in.student,
            "file": hand_in.shown,
            "lesson": " and ".join(lessons),
            "right": marks and sum(points.values()),
            "of": marks and len(points),
            **{name: points.get(name) for name in EXERCISES if name in asked},
            "notes": " | ".join(_remarks(marks)),
        }


def as_text(sheet: Sheet) -> str:
    def score(marks: Marks | None) -> str:
        if marks is None or not marks.faults:
            return "no mark"
        return f"{list(marks.faults.values()).count(None)} of {len(marks.faults)}"

    lines = [aligned([["notebook", "right"], *([e.name, score(m)] for e, m in sheet.items())])]
    for hand_in, marks in sheet.items():
        if marks and (remarks := _remarks(marks)):
            lines += ["", clipped(hand_in.name, 200), *(f"  {clipped(x, 300)}" for x in remarks)]
    return "\n".join(lines)


def _remarks(marks: Marks | None) -> list[str]:
    if marks is None:
        return [_NOT_MARKED]
    return [f"{name}: {fault}" for name, fault in marks.faults.items() if fault] + marks.notes
