"""The names of suits, powers and cards, and the numbers that the compiled core uses for them."""

import difflib
import functools
import itertools
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

SUITS = ("candy", "scary", "tree", "scrap", "sand")
DEFAULT_POWERS = ("tree", "scrap", "sand", "pairs")  # fixed, so that programs keep their game
POWERS = (*DEFAULT_POWERS,)  # all that can be switched on
HOUSE_RULES = ("starter_rotates", "full_last_display")

# A card's number is 16 * suit + value, so sorting by number sorts by suit, then value.
CARD_NAMES = tuple(f"{suit}{value}" for suit in SUITS for value in range(16))
_CARD_NUMBERS = {name: number for number, name in enumerate(CARD_NAMES)}
# The suits by colour, and as the Czech edition names them (here without accents).
_SUIT_WORDS = {
    "candy": ("pink", "dortova"),
    "scary": ("purple", "strasidelna"),
    "tree": ("green", "lesni"),
    "scrap": ("grey", "gray", "srotova"),
    "sand": ("yellow", "piskova"),
}
_SUIT_OF_WORD = {word: suit for suit in SUITS for word in (suit, *_SUIT_WORDS[suit])}
_CARD = re.compile(r"\s*([a-z]+)\s*0?(\d{1,2})\s*")
_LONGEST_CARD_LIST = 4000  # characters


def card_number(name: object) -> int:
    """Read a card such as "candy11" or "Pink 11", or raise ValueError."""
    if isinstance(name, str):
        if name not in _CARD_NUMBERS and (parts := _CARD.fullmatch(_plain(name[:100]))):
            spelling = f"{_SUIT_OF_WORD.get(parts[1])}{parts[2]}" if len(name) <= 100 else name
        else:
            spelling = name
        if spelling in _CARD_NUMBERS:
            return _CARD_NUMBERS[spelling]
    raise ValueError(
        f"{reprlib.repr(name)} is not a card: write a suit ({', '.join(SUITS)}) "
        "and a value from 0 to 15, as in 'candy11'"
    )


@functools.lru_cache(256)
def split_card(card: str) -> tuple[str, int]:
    """A card's suit and value."""
    suit, value = divmod(card_number(card), 16)
    return SUITS[suit], value


def read_cards(text: str) -> list[str]:
    """The cards in text such as "candy 14 10, sand3". A suit holds until the next one."""
    if len(text) > _LONGEST_CARD_LIST:
        raise ValueError(f"a list of cards has at most {_LONGEST_CARD_LIST:,} characters")
    cards, suit = [], ""
    words = re.findall(r"\d+|[^\d\s,;:]+", unicodedata.normalize("NFC", text))
    for word, following in itertools.pairwise([*words, ""]):
        if word.isdecimal():
            cards.append(CARD_NAMES[card_number(f"{suit} {word}".strip())])
        elif not following.isdecimal():
            card_number(word)  # refused: it has no value
        else:
            suit = word
    return cards


def standard(word: object) -> object:
    """A key or a name in lower case, and a suit by its own name. Anything else is left alone."""
    if not isinstance(word, str) or len(word) > 100:
        return word
    plain = _plain(word).strip()
    return _SUIT_OF_WORD.get(plain, plain)


def standard_keys(mapping: Mapping[Any, Any]) -> dict[Any, Any]:
    """Raises ValueError if two keys mean the same."""
    spellings: dict[object, object] = {}
    for key in mapping:
        if (first := spellings.setdefault(standard(key), key)) != key:
            raise ValueError(f"the keys {first!r} and {key!r} mean the same: keep one")
    return {name: mapping[key] for name, key in spellings.items()}


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def switched_on(names: tuple[str, ...], bits: int) -> tuple[str, ...]:
    return tuple(name for bit, name in enumerate(names) if bits >> bit & 1)


def spoken(card: int) -> str:
    """A card as a sentence has it: "candy 11"."""
    return f"{SUITS[card // 16]} {card % 16}"


def counted(count: int, noun: str) -> str:
    """A number with its noun: "1 card", "2 cards"."""
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and point to the nearest one."""
    choices = list(known)
    nearest = (
        difflib.get_close_matches(name[:40].lower(), choices, 1) if isinstance(name, str) else []
    )
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return f"unknown {what} {reprlib.repr(name)}: {hint}"


def numbered_seats(players: int) -> tuple[str, ...]:
    """What players are called if they have no names."""
    return tuple(f"Seat {seat}" for seat in range(players))


def with_names(text: str, names: Sequence[str]) -> str:
    """A message of the rules, or a position's text, with each "seat 1" called by its name."""
    called = {str(seat): name for seat, name in enumerate(names)}
    return re.sub(r"\b[Ss]eat (\d)\b", lambda seat: called.get(seat[1], seat[0]), text)
