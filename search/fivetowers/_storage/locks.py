"""Keeping a second run from writing to the same results."""

import contextlib
import errno
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from .files import discard


@contextlib.contextmanager
def locked(out: Path, is_folder: bool = False) -> Iterator[None]:
    """The system lifts the lock when its process ends, however that happens."""
    import filelock  # slow to import

    whole = Path(os.path.realpath(out))
    if is_folder:
        whole.mkdir(parents=True, exist_ok=True)
    elif not whole.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(out))
    name = f".fivetowers-{zlib.crc32(os.fsencode(whole.name)):x}.lock"
    lock = (whole if is_folder else whole.parent) / name
    try:
        held = filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(
            f"another run is writing to {out}: wait until it has ended, or stop it"
        ) from None
    with held:
        try:
            yield
        finally:
            discard(lock)
