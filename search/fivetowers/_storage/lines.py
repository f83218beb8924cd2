"""Files of JSON lines that grow as work is done: a header, and then an entry a line."""

import errno
import itertools
import json
import os
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

MAX_LINE_BYTES = 2**22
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
    try:
        number, header = next(_lines(path), (1, None))
    except ValueError as error:
        raise ValueError(f"{error}, so the file does not hold {what}") from None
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


def entries(path: Path) -> Iterator[tuple[int, Any]]:
    """With their lines' numbers. A last line that a killed process left half written is dropped."""
    return itertools.islice(_lines(path), 1, None)


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            where = f"{path}, line {number}: the line"
            if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                raise ValueError(f"{where} is longer than the limit of {MAX_LINE_BYTES >> 20} MB")
            if line.isspace():
                continue
            try:
                yield number, _decoded(line)
            except UnicodeDecodeError:
                raise ValueError(f"{where} is not in UTF-8 (save it with that encoding)") from None
            except (ValueError, RecursionError):
                if line.endswith(b"\n"):
                    raise ValueError(f"{where} is cut off, or is not JSON in UTF-8") from None


def _decoded(line: bytes) -> Any:
    return json.loads(line.decode("utf-8-sig"))


def mend_end(path: Path) -> None:
    """Before adding to a file: drop a half-written last line, or give a whole one its newline."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - MAX_LINE_BYTES, 0))
        last = file.read().rpartition(b"\n")[2]
    if not last:
        return
    try:
        _decoded(last)
    except (ValueError, RecursionError):
        os.truncate(path, path.stat().st_size - len(last))
    else:
        with path.open("ab") as file:
            file.write(b"\n")
