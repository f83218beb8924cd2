"""The companion's line for typed entries, which keeps up with any typist.

The browser owns the text, and clears it at Enter without waiting for an answer. Python hands text
back when an entry is refused, when a deal is to be mended, and at a click on the deck.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .card_fields import CardFields, DeckCard
from .scribe import SEPARATOR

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
        self._cards.texts[_FIELD] = typed

    def hand(self, text: str, replaces: bool = True) -> None:
        self.handed, self._refusal = HandedText(self.handed.number + 1, text, replaces), None
        self.note(text)

    def refuse(self, text: str, refusal: ValueError) -> None:
        self.hand(text, replaces=False)
        self._refusal = refusal

    def pick(self, card: str, deck: Sequence[str]) -> None:
        self._cards.pick(card, deck)
        self.hand(self._cards.texts[_FIELD])

    def deck_view(self, deck: Sequence[str]) -> list[DeckCard]:
        return self._cards.deck_view(deck)

    def accept(self, line: str, seen: object) -> None:
        """Empty the line. One that was sent before a refusal was seen goes back behind it."""
        if (refusal := self._refusal) and seen not in (None, self.handed.number):
            self.refuse(SEPARATOR.join([self.handed.text, line.strip()]), refusal)
            raise refusal
        self.handed, self._refusal = replace(self.handed, text=""), None
        self.note("")
