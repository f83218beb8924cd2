"""Mark the exercises in a folder of students' notebooks."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .._checks import whole_number
from .._progress import progress_bar
from .._storage.files import users_path
from .._workers import count_jobs
from .outputs import check_outputs


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="searched to any depth")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="a row for each notebook")
    parser.add_argument(
        "--cell-limit", type=int, default=60, metavar="SECONDS", help="(default: %(default)s)"
    )
    parser.add_argument("--jobs", type=int, metavar="J", help="cores to use (default: all)")
    parser.epilog = (
        "Each notebook is run, and this is no sandbox. Run notebooks that you do not trust in a "
        "container or a virtual machine."
    )
    parser.set_defaults(run=_grade)


def _grade(arguments: argparse.Namespace) -> None:
    from .._arena.entrants.hand_ins.finding import code_files  # slow to import
    from .._arena.results.csv_file import write_csv
    from .._arena.results.tables import aligned
    from .._course.grading import grade

    folder = users_path(arguments.folder)
    files = (
        [f for f in code_files(folder) if f.suffix.lower() == ".ipynb"] if folder.is_dir() else []
    )
    if not files:
        raise ValueError(f"{arguments.folder} is not a folder that holds notebooks")
    check_outputs(arguments, files)
    limit = whole_number("the cell limit", arguments.cell_limit, 1, 10**6)
    pool = ThreadPoolExecutor(count_jobs(arguments.jobs))
    try:
        graded = pool.map(lambda file: grade(file, limit), files)
        marks = list(progress_bar(graded, total=len(files), disable=not sys.stderr.isatty()))
    finally:
        pool.shutdown(cancel_futures=True)

    by_lesson = sorted(marks, key=lambda each: each.lesson or 0)
    exercises, rows = dict.fromkeys(name for each in by_lesson for name in each.faults), []
    for file, (lesson, faults, trouble) in zip(files, marks, strict=True):
        points = {name: int(fault is None) for name, fault in faults.items()}
        notes = [trouble, *(f"{name}: {fault}" for name, fault in faults.items() if fault)]
        rows.append(
            {"file": file.relative_to(folder).as_posix(), "lesson": lesson}
            | {"right": sum(points.values()), "of": len(points)}
            | exercises
            | points
            | {"notes": " | ".join(filter(None, notes))}
        )
    if arguments.csv:
        write_csv(arguments.csv, rows)
    lines = [
        [str(row["file"]), f"{row['right']} of {row['of']}" if row["of"] else str(row["notes"])]
        for row in rows
    ]
    print(aligned([["notebook", "right"], *lines]))
