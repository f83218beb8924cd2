"""Writing files whole or not at all, and reading JSON within limits."""

import contextlib
import errno
import json
import os
import reprlib
import shutil
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

# The longest game takes about 10 kB and nests 6 deep.
MAX_JSON_MEGABYTES = 2
MAX_JSON_DEPTH = 32


def users_path(path: FilePath) -> Path:
    """With `~` for the home folder. `Path.expanduser` would raise for a file named `~draft`."""
    return Path(os.path.expanduser(Path(path)))


def write_bytes(path: FilePath, data: bytes) -> None:
    """Replace the file at `path`. A kill or a full disk leaves the old one whole."""
    target = Path(os.path.realpath(users_path(path)))  # write through a link, not over it
    draft = target.parent / f".fivetowers-{os.urandom(8).hex()}.tmp"
    try:
        _check_replaceable(target)
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # Name the caller's file, not the draft.
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        discard(draft)


def discard(path: Path) -> None:
    """Remove a temporary file, if it is there. Windows refuses while it is open."""
    with contextlib.suppress(OSError):
        path.unlink()


def write_json(path: FilePath, data: object) -> None:
    """Replace the file at `path` with `data` as JSON, whole or not at all."""
    write_bytes(path, (json.dumps(data, indent=1, allow_nan=False) + "\n").encode())


def read_json(path: FilePath) -> Any:
    """The JSON in a UTF-8, UTF-16 or UTF-32 file. A ValueError names the file and the fault."""
    max_bytes = MAX_JSON_MEGABYTES * 2**20
    with users_path(path).open("rb") as file:
        content = file.read(max_bytes + 1)
    try:
        if b"fivetowers-match" in content[:100].replace(b"\0", b""):
            raise ValueError(
                "this is a match's results, with many games: choose one with "
                "`fivetowers analyse FILE --game N` or MatchResult.load(path).game(n)"
            )
        if len(content) > max_bytes:
            raise ValueError(f"the file is larger than the limit of {MAX_JSON_MEGABYTES} MB")
        return _decode(content)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def _check_replaceable(target: Path) -> None:
    """Renaming would replace a device or a read-only file without complaint."""
    if target.is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "Not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def _decode(content: bytes) -> Any:
    too_deep = ValueError(f"the JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels")
    try:
        # Given bytes, the json module works out the encoding and drops a byte-order mark.
        data = json.loads(
            content,
            object_pairs_hook=_object_without_repeats,
            parse_constant=_refuse_constant,
            parse_int=_short_integer,
        )
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8 or UTF-16 text, or is cut off") from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise ValueError("the file is empty") from None
        raise ValueError(
            f"line {error.lineno}, column {error.colno}: the file is cut off or is not JSON "
            f"({error.msg.removesuffix(' at').removesuffix(' starting')})"
        ) from None
    except RecursionError:
        raise too_deep from None
    if _nests_deeper(data, MAX_JSON_DEPTH):
        raise too_deep
    return data


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {reprlib.repr(key)} appears twice in one object")
        result[key] = value
    return result


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _short_integer(digits: str) -> int:
    if len(digits) > 100:
        raise ValueError(f"the number {digits[:10]}... has more than 100 digits")
    return int(digits)


def _nests_deeper(data: object, levels: int) -> bool:
    if not isinstance(data, list | dict):
        return False
    children = data.values() if isinstance(data, dict) else data
    return levels == 0 or any(_nests_deeper(child, levels - 1) for child in children)
