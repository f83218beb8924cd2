"""Seeds, and the order in which a seed deals the cards."""

import functools
import hashlib
import os
from collections import Counter
from collections.abc import Iterable

from .._checks import whole_number


def checked_seed(seed: object) -> int:
    """`seed` as a plain int, or a ValueError."""
    return whole_number("the seed", seed, 0, 2**64 - 1)


def fresh_seed() -> int:
    """An unpredictable seed, short enough to read out."""
    return int.from_bytes(os.urandom(4)) % 10**9


def derived_seed(*parts: int | str) -> int:
    """63 random bits that depend on `parts` alone, on every platform and version of Python."""
    return _bits_of(" ".join(map(str, parts)))


def _bits_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


@functools.lru_cache(maxsize=2**13)  # a tournament's matches share their deals
def _rank(seed: int, cycle: int, card: str, copy: int) -> int:
    return _bits_of(f"{seed} {cycle} {card} {copy}")


def shuffled(cards: Iterable[str], seed: int, cycle: int) -> list[str]:
    """`cards` in the order in which they are dealt.

    Each card is ranked on its own, so two piles deal the cards they share in the same order:
    games with one seed stay alike after the reshuffle, although their discards differ.
    """
    ranked = [
        (_rank(seed, cycle, card, copy), card)
        for card, copies in Counter(cards).items()
        for copy in range(copies)
    ]
    return [card for _, card in sorted(ranked)]
