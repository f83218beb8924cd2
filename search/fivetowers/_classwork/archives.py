"""Unpacking zips, within limits and never outside the folder that is given."""

import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

# For all the zips of one student together, so that zips inside zips cannot multiply them.
MOST_MEGABYTES = 1000
MOST_FILES = 20_000
_CLASS_TO_STUDENT = 10


class Allowance:
    """What may be unpacked: for a whole class, or for one student `within` that."""

    def __init__(self, within: "Allowance | None" = None) -> None:
        self._within, self._bytes, self._files = within, 0, 0

    def take(self, size: int, files: int) -> None:
        times = 1 if self._within else _CLASS_TO_STUDENT
        if self._bytes + size > times * MOST_MEGABYTES * 2**20:
            raise ValueError(f"it would unpack past the limit of {times * MOST_MEGABYTES:,} MB")
        if self._files + files > times * MOST_FILES:
            raise ValueError(f"it would unpack past the limit of {times * MOST_FILES:,} files")
        if self._within:
            self._within.take(size, files)
        self._bytes, self._files = self._bytes + size, self._files + files


def unpack(
    path: Path, folder: Path, allowance: Allowance, is_wanted: Callable[[str], bool]
) -> list[str]:
    """Returns what is wrong with each file that stayed in. Raises ValueError if all did.

    A folder in the zip is unpacked if `is_wanted` says so of its name.
    """
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, NotImplementedError, UnicodeDecodeError):
        raise ValueError("it is cut off, or is not a zip") from None
    with archive:
        # Windows' paths take either slash, as zips that were made there do.
        places = {each: PureWindowsPath(each.filename) for each in archive.infolist()}
        environments = {at.parent for at in places.values() if at.name == "pyvenv.cfg"}
        members = [
            member
            for member, place in places.items()
            if environments.isdisjoint(place.parents[:-1])
            and all(part == ".." or is_wanted(part) for part in place.parent.parts)
        ]
        if any(member.flag_bits & 1 for member in members):
            raise ValueError("it needs a password")
        # zipfile reads no more of a file than the size that is stated for it.
        allowance.take(sum(member.file_size for member in members), len(members))
        faults = []
        for member in members:
            try:
                _extract(archive, member, places[member], folder)
            except Exception as error:  # each kind of compression has errors of its own
                faults.append(f"{member.filename}: {getattr(error, 'strerror', None) or error}")
    return faults


def _extract(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: PureWindowsPath, folder: Path
) -> None:
    target = folder.joinpath(*place.parts)
    if place.anchor or ".." in place.parts or not target.is_relative_to(folder):
        raise ValueError("its path leads out of the zip")
    if member.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        try:
            with archive.open(member) as content:
                shutil.copyfileobj(content, file)
        except Exception:
            file.close()
            target.unlink()  # half a file could pass for a whole one
            raise
