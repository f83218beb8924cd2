"""The companion's line for typed entries, which keeps up with any typist.

The browser owns the text, and clears it at Enter without waiting for an answer. Python hands text
back when an entry is refused, when a deal is to be mended, and at a click on the deck.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..._analysis.shorthand import spelt_out
from .card_fields import CardFields, DeckCard

SEPARATOR = " / "
_FIELD = "The deal"


@dataclass
class HandedText:
    number: int  # the browser takes each text once, and says which it had when it sends a line
    text: str
    replaces: bool  # what has been typed since, or else goes before it


class EntryLine:
    def __init__(self) -> None:
        self.handed = HandedText(0, "", replaces=True)
        self._refusal: ValueError | None = None
        self._cards = CardFields({_FIELD: ""})

    def note(self, typed: str) -> None:
        self._cards.texts[_FIELD] = spelt_out(typed)

    def hand(self, text: str, replaces: bool = True) -> None:
        self.handed, self._refusal = HandedText(self.handed.number + 1, text, replaces), None
        self.note(text)

    def pick(self, card: str, deck: Sequence[str]) -> None:
        self._cards.pick(card, deck)
        self.hand(self._cards.texts[_FIELD])

    def deck_view(self, deck: Sequence[str]) -> list[DeckCard]:
        return self._cards.deck_view(deck)

    def submit(self, line: str, seen: object, enter: Callable[[str], None]) -> None:
        """Enter each part of the line. What follows a refused part goes back with it, unplayed."""
        parts = [part.strip() for part in line.split("/") if part.strip()]
        if self._refusal and seen not in (None, self.handed.number):
            self._refuse([self.handed.text, *parts], self._refusal)
        self._refusal = None
        self.note("")
        for index, part in enumerate(parts):
            try:
                enter(part)
            except ValueError as refusal:
                self._refuse(parts[index:], refusal)

    def _refuse(self, parts: Sequence[str], refusal: ValueError) -> None:
        self.hand(SEPARATOR.join(parts), replaces=False)
        self._refusal = refusal
        raise refusal
