"""Each student's code in a folder or a zip, and a line for whatever could not be read."""

import os
import re
import shutil
import tempfile
import unicodedata
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .._drawing.svg import printable
from .._storage.files import FilePath, users_path
from .archives import Allowance, unpack
from .exports import Upload, first_names, read_name

SUFFIXES = (".py", ".ipynb")
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_LITTER = ("thumbs.db", "desktop.ini")
_COURSES_NAMES = re.compile(r"\d+-final-project|my_bot")  # which say nothing of whose a file is
_MOST_NESTED_ZIPS = 4
_TOP = PurePosixPath()


class _Scratch:
    """Temporary folders, which are deleted with this object."""

    def __init__(self) -> None:
        self._root: str | None = None

    def new_folder(self) -> Path:
        if self._root is None:
            self._root = tempfile.mkdtemp(prefix="fivetowers-")
            weakref.finalize(self, shutil.rmtree, self._root, ignore_errors=True)
        return Path(tempfile.mkdtemp(dir=self._root))

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Scratch, ()  # another process may read the folders, but does not own them


@dataclass(frozen=True)
class HandIn:
    """A script or a notebook. Only running it shows whether it is a bot or a helper."""

    name: str
    student: str
    shown: str  # its path in the export
    folder: Path  # all that it may need
    file: Path  # within the folder
    shared: bool  # whether the folder holds other people's files too
    scratch: _Scratch | None = field(default=None, compare=False, repr=False)

    @property
    def path(self) -> Path:
        return self.folder / self.file


class Found(NamedTuple):
    hand_ins: list[HandIn]
    unread: list[str]


def names_a_hand_in(source: object) -> bool:
    if isinstance(source, str):
        return "=" not in source and source.lower().endswith((*SUFFIXES, ".zip", "/", os.sep))
    return isinstance(source, os.PathLike)


def find_hand_ins(path: FilePath, suffixes: tuple[str, ...] = SUFFIXES) -> Found:
    whole = Path(os.path.abspath(users_path(path)))
    if not whole.exists():
        raise ValueError(f"there is no file or folder {os.fspath(path)}")
    search = _Search(suffixes)
    if whole.is_dir():
        search.in_class(whole)
    elif whole.suffix.lower() == ".zip":
        if folder := search.unzip(whole, PurePosixPath(whole.name), search.allowance):
            search.in_class(folder)
    elif search.is_code(whole):
        search.add_loose(whole)
    if not search.hand_ins:
        kinds = "a .py file, a notebook," if ".py" in suffixes else "a notebook,"
        refusal = f"{os.fspath(path)} is not {kinds} or a zip or a folder that holds any"
        raise ValueError(". ".join([refusal, *search.unread[:3]]))
    return Found(_named_apart(search.hand_ins), search.unread)


def is_ordinary(name: str) -> bool:
    """Not such as .ipynb_checkpoints, __MACOSX and __pycache__, which a program left."""
    return not name.startswith((".", "__")) and name.lower() not in _LITTER


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


class _Place(NamedTuple):
    """A file or folder of a student's."""

    path: Path
    root: Path  # the folder to copy
    shown: PurePosixPath
    label: PurePosixPath  # for its name: without what a course site or a zip has wrapped it in


class _Search:
    def __init__(self, suffixes: tuple[str, ...]) -> None:
        self.hand_ins: list[HandIn] = []
        self.unread: list[str] = []
        self.allowance = Allowance()
        self._suffixes, self._scratch = suffixes, _Scratch()

    def is_code(self, path: Path) -> bool:
        return path.suffix.lower() in self._suffixes and not path.is_dir()

    def in_class(self, folder: Path, shown: PurePosixPath = _TOP, nesting: int = 0) -> None:
        """Each file, folder and zip here is one student's, unless a course site named it."""
        entries = self._entries(folder, shown)
        uploads: dict[tuple[str, str], dict[Path, Upload]] = defaultdict(dict)
        for path in entries:
            if upload := read_name(path.name):
                uploads[upload.student, upload.number][path] = upload
        namesakes = Counter(student for student, _ in uploads)
        for (student, number), files in uploads.items():
            name = student if namesakes[student] == 1 else f"{student} ({number})"
            self._add_student(name, self._uploaded(files, shown), is_named_by_site=True)

        others = []
        for path in (each for each in entries if not read_name(each.name)):
            if self.is_code(path):
                self.add_loose(path, shown)
            elif path.is_dir() or path.suffix.lower() == ".zip":
                self._in_folder_or_zip(path, shown / path.name, nesting)
            else:
                others.append(str(shown / path.name))
        if others:
            kinds = "neither .py files nor" if ".py" in self._suffixes else "not"
            self._say(f"Not run, as they are {kinds} notebooks: {', '.join(others)}")

    def add_loose(self, path: Path, shown: PurePosixPath = _TOP) -> None:
        place = _Place(path, path.parent, shown / path.name, _TOP)
        self._add(path.stem, path.stem, place, shared=True)

    def _add(self, name: str, student: str, place: _Place, shared: bool) -> None:
        name, student, shown = map(_composed, (name, student, place.shown))
        file = place.path.relative_to(place.root)
        self.hand_ins.append(HandIn(name, student, shown, place.root, file, shared, self._scratch))

    def unzip(
        self, path: Path, shown: PurePosixPath, allowance: Allowance, nesting: int = 0
    ) -> Path | None:
        """The folder of its files, inside any that only wrap them."""
        folder = self._scratch.new_folder()
        try:
            if nesting >= _MOST_NESTED_ZIPS:
                raise ValueError(f"it lies inside {nesting} other zips")
            for fault in unpack(path, folder, allowance, is_ordinary):
                self._say(f"Not read from {shown}: {fault}")
        except ValueError as error:
            self._say(f"{shown} was not read: {error}")
            return None
        inside = self._entries(folder, shown)
        is_wrapped = len(inside) == 1 and inside[0].is_dir() and not read_name(inside[0].name)
        return inside[0] if is_wrapped else folder

    def _in_folder_or_zip(self, path: Path, shown: PurePosixPath, nesting: int) -> None:
        name, allowance, folder = path.name, Allowance(self.allowance), path
        if not path.is_dir():
            if not (unzipped := self.unzip(path, shown, allowance, nesting)):
                return
            name, folder, nesting = path.stem, unzipped, nesting + 1
        entries = self._entries(folder, shown)
        plain = [each for each in entries if not read_name(each.name)]
        if 2 * len(plain) < len(entries) and not any(map(self.is_code, plain)):
            self.in_class(folder, shown, nesting)  # an export, such as one for each section
        else:
            start = _Place(folder, folder, shown, _TOP)
            self._add_student(name, [start], is_named_by_site=False, allowance=allowance)

    def _uploaded(self, uploads: dict[Path, Upload], shown: PurePosixPath) -> list[_Place]:
        """One student's folders, and their loose files in a new one under the names they gave."""
        names = first_names(uploads.values())
        places = [_Place(path, path, shown / path.name, _TOP) for path in uploads if path.is_dir()]
        if files := [path for path in uploads if not path.is_dir()]:
            folder = self._scratch.new_folder()
        for path in files:
            given = uploads[path].filename or path.name
            name = path.name if (folder / given).exists() else names.get(given, given)
            try:
                for each in {name, given}:  # the student may have chosen the number
                    if not (folder / each).exists():
                        shutil.copyfile(path, folder / each)
            except OSError as error:
                self._say(f"{shown / path.name} was not read: {error.strerror}")
            else:
                places.append(_Place(folder / name, folder, shown / path.name, _TOP / name))
        return places

    def _add_student(
        self,
        student: str,
        starts: list[_Place],
        is_named_by_site: bool,
        allowance: Allowance | None = None,
    ) -> None:
        files = list(self._files(starts, allowance or Allowance(self.allowance)))
        code = [each for each in files if self.is_code(each.path)]
        for each in [each for each in code if each.path.name == "setup.py"]:
            self._say(f"{each.shown} was not run: a .pyx file is compiled when it is imported")
            code.remove(each)
        for each in code:
            stem = each.label.with_suffix("")
            name = f"{student}/{stem}"
            if len(code) == 1 and (is_named_by_site or _COURSES_NAMES.fullmatch(stem.name)):
                name = student
            elif not is_named_by_site and _has_word(stem.name, student):
                name = stem.name
            self._add(name, student, each, shared=False)
        if not code:
            listed = ", ".join(str(each.label) for each in files[:5]) + ", …" * (len(files) > 5)
            kinds = ".py file or notebook" if ".py" in self._suffixes else "notebook"
            self._say(f"{student} has no {kinds}" + f", only {listed}" * bool(files))
        for each in files:
            if each.path.suffix.lower() in _OTHER_ARCHIVES:
                self._say(f"{each.shown} was not unpacked, since only zips are")

    def _files(
        self, places: Iterable[_Place], allowance: Allowance, nesting: int = 0
    ) -> Iterator[_Place]:
        """To any depth, and inside zips."""
        for place in places:
            path, root, shown, label = place
            if path.is_dir():
                inside = [
                    _Place(each, root, shown / each.name, label / each.name)
                    for each in self._entries(path, shown)
                ]
                yield from self._files(inside, allowance, nesting)
                continue
            yield place
            if path.suffix.lower() == ".zip" and (
                folder := self.unzip(path, shown, allowance, nesting)
            ):
                start = _Place(folder, folder, shown, label.parent)
                inside = list(self._files([start], allowance, nesting + 1))
                if any(self.is_code(each.path) for each in inside):
                    self._copy_data(place, folder, allowance)
                yield from inside

    def _copy_data(self, archive: _Place, unzipped: Path, allowance: Allowance) -> None:
        """As when the weights are uploaded beside a zip of the code."""
        for path in archive.path.parent.iterdir():
            is_data = path.is_file() and path.suffix.lower() not in (".zip", *self._suffixes)
            if is_data and not (unzipped / path.name).exists():
                try:
                    allowance.take(path.stat().st_size, 1)
                    shutil.copyfile(path, unzipped / path.name)
                except (OSError, ValueError) as error:
                    self._say(f"{path.name} was not put with the files of {archive.shown}: {error}")

    def _entries(self, folder: Path, shown: PurePosixPath) -> list[Path]:
        try:
            paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
        except OSError as error:
            self._say(f"{shown} was not read: {error.strerror}")
            return []
        entries = []
        for path in paths:
            if path.is_symlink() and path.is_dir():
                self._say(f"{shown / path.name} was not read: it is a link to another folder")
            elif not (is_ordinary(path.name) or read_name(path.name)):
                continue
            elif is_environment(path):
                self._say(f"{shown / path.name} was not read: it is a virtual environment")
            else:
                entries.append(path)
        return entries

    def _say(self, line: str) -> None:
        if (line := printable(_composed(line))) not in self.unread:
            self.unread.append(line)


def _has_word(name: str, word: str) -> bool:
    """`ann_bot` has the word `Ann`, but `bot` does not have `bo`."""
    letter = r"[^\W_]"
    return bool(re.search(rf"(?<!{letter}){re.escape(word)}(?!{letter})", name, re.IGNORECASE))


def _composed(name: object) -> str:
    return unicodedata.normalize("NFC", str(name))  # a Mac writes accents apart


def _named_apart(hand_ins: list[HandIn]) -> list[HandIn]:
    """Where two would have one name, each goes by its whole path."""
    names = Counter(each.name for each in hand_ins)
    named = [replace(each, name=each.shown) if names[each.name] > 1 else each for each in hand_ins]
    return sorted(named, key=lambda each: (each.name.casefold(), each.name))
