"""The file that holds a network's weights. `docs/formats.md` describes it."""

import functools
import hashlib
import json
import os
import reprlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._storage.files import FilePath, users_path, write_bytes
from .architecture import ARCHITECTURE, LAYER_ROWS, SHAPE, aligned_zeros
from .quantised import Quantised, quantised

Matrix: TypeAlias = NDArray[np.float32]

FORMAT_VERSION = 2  # version 1 has a single expert
LARGEST_WEIGHT = 31  # as much as the compact form holds; trained weights are far smaller
SHIPPED = Path(__file__).parent / "shipped"
# The web page leaves these files out, and sets this to download one when it is first wanted.
fetch_shipped: Callable[[Path], object] | None = None
_MAGIC = b"fivetowers weights "
# How the numbers are stored, and what they are multiplied by first.
_PRECISIONS = {"compact": ("<i2", 1024), "exact": ("<f4", 1)}
_LONGEST_HEADER = 2**20
_EXPERTS: int = ARCHITECTURE["experts"]
# That of files which name none. Features are only ever added at the end.
_FIRST_ARCHITECTURE = {
    "layers": "towers 64, players 64, heads 16",
    "tower_features": dict(list(ARCHITECTURE["tower_features"].items())[:26]),
    "player_features": dict(list(ARCHITECTURE["player_features"].items())[:7]),
}


@dataclass(frozen=True)
class Weights:
    """A network for one number of players, and the record of its training."""

    matrix: Matrix
    players: int
    training: dict[str, Any] = field(default_factory=dict)
    digest: str = ""  # of a file's own rows, so that it outlasts new features

    @functools.cached_property
    def quantised(self) -> Quantised:
        return quantised(self.matrix)


def save_weights(path: FilePath, weights: Weights, precision: str = "compact") -> None:
    """Write the file whole or not at all. "compact" rounds the weights, which play as well."""
    header = {
        "players": weights.players,
        "architecture": ARCHITECTURE,
        "shape": list(weights.matrix.shape),
        "precision": precision,
        "training": weights.training,
    }
    kind, scale = _PRECISIONS[precision]
    scaled = weights.matrix if precision == "exact" else np.rint(weights.matrix * scale)
    numbers = scaled.astype(kind).tobytes()
    body = zlib.compress(
        json.dumps(header).encode() + b"\n" + numbers, 1 if precision == "exact" else 6
    )
    write_bytes(path, _MAGIC + b"%d\n" % FORMAT_VERSION + body)


def load_weights(path: FilePath) -> Weights:
    """Read a weights file. A ValueError names the file and what is wrong with it."""
    largest = _LONGEST_HEADER + 4 * SHAPE[0] * SHAPE[1]
    with users_path(path).open("rb") as file:
        first_line, body = file.readline(len(_MAGIC) + 10), file.read(2 * largest)
    try:
        _check_version(first_line)
        return _decode(_decompress(body, largest))
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


@functools.cache
def shipped_weights(players: int) -> Weights:
    path = SHIPPED / f"{players}-players.weights"
    if fetch_shipped:
        fetch_shipped(path)
    return load_weights(path)


def users_weights(path: str) -> Weights:
    """A file's weights, read again only when it has changed: a match makes many bots."""
    file = users_path(path).absolute()
    with file.open("rb") as opened:  # so that the arena sees each bot that depends on it
        status = os.fstat(opened.fileno())
    return _load_version(file, (status.st_ino, status.st_mtime_ns, status.st_size))


@functools.lru_cache(maxsize=4)
def _load_version(file: Path, _version: tuple[int, ...]) -> Weights:
    return load_weights(file)


def _check_version(first_line: bytes) -> None:
    version = first_line.removeprefix(_MAGIC).strip()
    if not first_line.startswith(_MAGIC) or not version.isdigit():
        raise ValueError("this is not a fivetowers weights file, or its start is damaged")
    if not 1 <= int(version) <= FORMAT_VERSION:
        advice = "upgrade fivetowers" if int(version) > FORMAT_VERSION else "the file is damaged"
        raise ValueError(
            f"the weights have format version {int(version)}, "
            f"but this fivetowers reads up to version {FORMAT_VERSION}: {advice}"
        )


def _decompress(body: bytes, largest: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(body, largest)
    except zlib.error:
        raise ValueError("the weights file is damaged: it fails its checksum") from None
    if stream.unconsumed_tail or stream.unused_data:
        raise ValueError("the weights file is damaged: it is too long")
    if not stream.eof:
        raise ValueError("the weights file is cut off, or damaged")
    return content


def _decode(content: bytes) -> Weights:
    header_line, _, body = content.partition(b"\n")
    try:
        header = json.loads(header_line)
        players, shape, training = header["players"], tuple(header["shape"]), header["training"]
        kind, scale = _PRECISIONS[header["precision"]]
        stored = np.frombuffer(body, kind).reshape(shape)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("the weights file is damaged: its header does not describe it") from None
    architecture = header.get("architecture", _FIRST_ARCHITECTURE)
    rows, experts = _stored_rows(architecture), architecture.get("experts", 1)
    if experts not in (1, _EXPERTS):
        raise ValueError(f"the weights are for another architecture: {experts!r:.20} experts")
    fits = shape == (experts * len(rows), SHAPE[1])
    if not fits or players not in (2, 3, 4, 5) or not isinstance(training, dict):
        raise ValueError("the weights file is damaged: it is not a network for this game")
    numbers = np.divide(stored, scale, dtype=np.float32)
    if not -LARGEST_WEIGHT <= numbers.min() <= numbers.max() <= LARGEST_WEIGHT:
        raise ValueError("the weights file is damaged: some weights are huge, or not numbers")
    matrix = aligned_zeros(SHAPE)
    # A single expert is copied to them all.
    matrix.reshape(_EXPERTS, -1, SHAPE[1])[:, rows] = numbers.reshape(-1, len(rows), SHAPE[1])
    matrix.flags.writeable = False
    return Weights(matrix, players, training, hashlib.sha256(numbers.data).hexdigest()[:12])


def _stored_rows(architecture: object) -> list[int]:
    """An expert's rows that a file has. Newer features stay zero, which changes no value."""
    other = "the weights are for another architecture"
    layers = architecture.get("layers") if isinstance(architecture, dict) else None
    if not isinstance(architecture, dict) or layers != ARCHITECTURE["layers"]:
        raise ValueError(f"{other}: {reprlib.repr(layers)}, not {ARCHITECTURE['layers']!r}")
    rows: list[int] = []
    start = 0
    for layer, key, wide in (("towers", "tower_features", 1), ("players", "player_features", 2)):
        theirs, ours = architecture.get(key), list(ARCHITECTURE[key].items())
        if not isinstance(theirs, dict) or list(theirs.items()) != ours[: len(theirs)]:
            raise ValueError(f"{other}: this fivetowers has other {key.replace('_', ' ')}")
        rows += range(start, start + wide * sum(size for _, size in ours[: len(theirs)]))
        start += LAYER_ROWS[layer]
    return [*rows, *range(start, SHAPE[0] // _EXPERTS)]
