"""Files of JSON lines that grow as work is done: a header, and then an entry a line."""

import codecs
import errno
import json
import os
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

MAX_LINE_BYTES = 2**16
_ENCODER = json.JSONEncoder(separators=(",", ":"))


def encoded(entries: Iterable[Mapping[str, Any]]) -> bytes:
    """What is None is left out."""
    known = ({key: value for key, value in each.items() if value is not None} for each in entries)
    return "".join(f"{_ENCODER.encode(each)}\n" for each in known).encode()


def append(path: Path, entries: Iterable[Mapping[str, Any]]) -> None:
    try:
        with path.open("ab") as file:
            file.write(encoded(entries))
    except OSError as error:  # that of a full disk names no file
        raise OSError(error.errno or errno.EIO, error.strerror, str(path)) from None


def read_header(path: Path, name: str, versions: Collection[int], what: str) -> dict[str, Any]:
    """Without its `format`, which must be `name`, and its `version`."""
    with path.open("rb") as file:
        start = file.read(4)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in start:
        raise ValueError(f"{path} is in UTF-16, or is not text: {what} must be saved as UTF-8")
    try:
        number, header = next(entries(path, skip_header=False), (1, None))
    except _Unreadable:
        number, header = 1, None
    if not isinstance(header, dict) or header.pop("format", None) != name:
        raise ValueError(f"{path} does not hold {what}")
    if type(version := header.pop("version", None)) is not int:
        raise ValueError(
            f"{path}, line {number}: the version must be a whole number without quotes, "
            f"not {reprlib.repr(version)}"
        )
    if version not in versions:
        advice = "upgrade fivetowers" if version > max(versions) else "there is no such version"
        raise ValueError(
            f"{path} has version {reprlib.repr(version)} of the format, and this fivetowers "
            f"reads up to version {max(versions)}: {advice}"
        )
    return header


class _Unreadable(ValueError):
    pass


def entries(path: Path, skip_header: bool = True) -> Iterator[tuple[int, Any]]:
    """With their lines' numbers. A last line that a killed process left half written is dropped."""
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                limit = f"the limit of {MAX_LINE_BYTES // 1024} kB"
                raise ValueError(f"{path}, line {number}: the line is longer than {limit}")
            if line.isspace():
                continue
            if skip_header:
                skip_header = False
                continue
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError) as error:
                if not line.endswith(b"\n"):
                    return
                is_text = not isinstance(error, UnicodeDecodeError)
                fault = "is cut off, or is not JSON" if is_text else "is not in UTF-8"
                raise _Unreadable(f"{path}, line {number}: the line {fault}") from None
            yield number, entry


def mend_end(path: Path) -> None:
    """Before adding to a file: drop a half-written last line, or give a whole one its newline."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - MAX_LINE_BYTES, 0))
        last = file.read().rpartition(b"\n")[2]
    if not last:
        return
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        os.truncate(path, path.stat().st_size - len(last))
    else:
        with path.open("ab") as file:
            file.write(b"\n")
