"""Mark the exercises in a folder of students' notebooks."""

import argparse
import sys
import tempfile
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TYPE_CHECKING

from .._checks import whole_number
from .._progress import progress_bar
from .._storage.files import users_path
from .._storage.kinds import MARKS, STANDINGS, move_aside
from .._workers import count_jobs
from .outputs import check_outputs

if TYPE_CHECKING:
    from .._classwork.finding import HandIn
    from .._course.marking.marks import Marks
    from .._course.marking.sheet import Sheet


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="or a zip, such as Moodle and Canvas export"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="a row for each notebook")
    parser.add_argument(
        "--cell-limit",
        type=int,
        default=60,
        metavar="SECONDS",
        help="after which a cell is stopped, and the next one runs (default: %(default)s)",
    )
    parser.add_argument("--jobs", type=int, metavar="J", help="cores to use (default: all)")
    parser.epilog = (
        "Each notebook is run, and this is no sandbox. Run notebooks that you do not trust in a "
        "container or a virtual machine."
    )
    parser.set_defaults(run=_grade)


def _grade(arguments: argparse.Namespace) -> None:
    from .._classwork.finding import find_hand_ins  # slow to import
    from .._course.marking.sheet import as_text

    limit = whole_number("the cell limit", arguments.cell_limit, 1, 10**6)
    jobs = count_jobs(arguments.jobs)
    notebooks, unread = find_hand_ins(arguments.folder, (".ipynb",))
    check_outputs(arguments, [arguments.folder, *(each.path for each in notebooks)])
    if arguments.csv and not STANDINGS.describes(arguments.csv):  # which is moved aside
        MARKS.refuse_others(arguments.csv)
    sheet: dict[HandIn, Marks | None] = dict.fromkeys(notebooks)
    try:
        _fill_in(sheet, limit, jobs)
    finally:  # even after Ctrl-C
        try:
            if arguments.csv and any(sheet.values()):
                _save(sheet, users_path(arguments.csv))
        finally:
            print("\n\n".join(filter(None, [as_text(sheet), "\n".join(unread)])))


def _fill_in(sheet: "dict[HandIn, Marks | None]", cell_limit: int, jobs: int) -> None:
    from .._classwork.copies import Copies
    from .._course.marking.marks import Marks, mark
    from .._course.marking.supervisor import Supervisor

    def fill_in(notebook: "HandIn") -> None:
        try:
            sheet[notebook] = mark(notebook, cell_limit, copies, supervisor)
        except CancelledError:
            return
        except Exception as error:  # such as a full disk; the others may still be marked
            sheet[notebook] = Marks({}, [f"it could not be run: {error}"])

    supervisor = Supervisor()
    with Copies() as copies, ThreadPoolExecutor(jobs) as pool:
        try:
            finished = as_completed([pool.submit(fill_in, notebook) for notebook in sheet])
            for each in progress_bar(finished, total=len(sheet), disable=not sys.stderr.isatty()):
                each.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            supervisor.cancel()


def _save(sheet: "Sheet", path: Path) -> None:
    from .._arena.results.csv_file import write_csv
    from .._course.marking.sheet import csv_rows

    if not all(sheet.values()):
        if path.exists():  # it may hold marks that this run did not reach
            path = path.with_stem(f"{path.stem}-unfinished")
        print(f"The marks that were finished go to {path}.", file=sys.stderr)
    try:
        if STANDINGS.describes(path):  # a project's marks may well have been given this name
            aside = move_aside(path, "standings")
            print(f"{path} held a tournament's standings, now kept in {aside}.", file=sys.stderr)
        write_csv(path, MARKS, csv_rows(sheet))
    except (OSError, ValueError) as error:  # as when Excel has it open
        spare = Path(tempfile.mkdtemp(prefix="fivetowers-marks-"), path.name)
        write_csv(spare, MARKS, csv_rows(sheet))
        raise OSError(f"{error}. The marks are in {spare} instead") from None
