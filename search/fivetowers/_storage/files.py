"""Writing files whole or not at all, and reading JSON within limits."""

import contextlib
import errno
import json
import os
import reprlib
import shutil
from pathlib import Path
from typing import Any, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

MAX_JSON_MEGABYTES = 2  # the longest game takes about 10 kB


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
    """The JSON in a file. A ValueError names the file and the fault."""
    max_bytes = MAX_JSON_MEGABYTES * 2**20
    with users_path(path).open("rb") as file:
        content = file.read(max_bytes + 1)
    try:
        if b"fivetowers-match" in content[:100]:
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
    try:
        return json.loads(content, object_pairs_hook=_object_without_repeats)
    except UnicodeDecodeError:
        raise ValueError("the file is cut off, or in another encoding: save it as UTF-8") from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise ValueError("the file is empty") from None
        raise ValueError(
            f"line {error.lineno}, column {error.colno}: the file is cut off or is not JSON "
            f"({error.msg.removesuffix(' at').removesuffix(' starting')})"
        ) from None
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A position that names a tower twice would otherwise lose one, and nobody would know."""
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {reprlib.repr(key)} appears twice in one object")
        result[key] = value
    return result
