"""The seeds of the benchmarks' deals."""

import hashlib


def derived_seed(*parts: int | str) -> int:
    """63 random bits that depend on `parts` alone, so that each experiment has its own deals."""
    text = " ".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
