"""Text fields that hold cards, which can also be put in and taken out by clicking a deck."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from ..._analysis.shorthand import typed_cards
from ..._names import CARD_NAMES, card_number, split_card, spoken
from ..common.presenter import Event


@dataclass
class DeckCard:
    suit: str
    value: int
    message: Event | None  # None if the deck has no such card
    places: list[str]  # the fields that hold it
    here: bool  # in the active field
    free: bool  # a copy is left


def cards_text(cards: Iterable[str]) -> str:
    """Such as "candy 14 10, sand 3", as `read_cards` reads it."""
    runs = groupby(map(split_card, cards), key=lambda card: card[0])
    return ", ".join(f"{suit} {' '.join(str(value) for _, value in run)}" for suit, run in runs)


class CardFields:
    """What is typed is kept as typed, right or wrong."""

    def __init__(self, texts: dict[str, str], label: Callable[[str], str] = str) -> None:
        self.texts = texts
        self._label = label  # what the player knows a field as
        self.active = next(iter(texts))  # the field that a click on the deck goes to

    def cards(self, field: str) -> list[str]:
        try:
            return typed_cards(self.texts[field])
        except ValueError as error:
            raise ValueError(f"{self._label(field)}: {error}") from None

    def pick(self, card: str, deck: Sequence[str]) -> None:
        """Add a card to the active field or, if it has no copy left, take it from where it is."""
        places = self._places()
        if len(places[card]) < deck.count(card):
            cards = [*self.cards(self.active), card]
            # The sort is stable, so a tower keeps its order.
            cards.sort(key=lambda each: CARD_NAMES.index(each) // 16)
            self.texts[self.active] = cards_text(cards)
        elif places[card]:
            field = self.active if self.active in places[card] else places[card][0]
            self.texts[field] = cards_text(each for each in self.cards(field) if each != card)

    def check_copies(self, deck: Sequence[str]) -> None:
        """Refuse a card that is entered more often than the deck has it, and say where."""
        for card, places in self._places().items():
            if len(places) > (copies := deck.count(card)):
                where = " and in ".join(map(self._label, dict.fromkeys(places)))
                raise ValueError(
                    f"{spoken(card_number(card))} is entered {len(places)} times, in {where}, "
                    f"but the deck has {'one' if copies == 1 else 'two'}"
                )

    def deck_view(self, deck: Sequence[str]) -> list[DeckCard]:
        places, copies = self._places(), Counter(deck)
        return [
            DeckCard(
                *split_card(card),
                message={"do": "pick", "card": card} if copies[card] else None,
                places=list(map(self._label, places[card])),
                here=self.active in places[card],
                free=copies[card] > len(places[card]),
            )
            for card in CARD_NAMES
        ]

    def _places(self) -> dict[str, list[str]]:
        places: dict[str, list[str]] = {card: [] for card in CARD_NAMES}
        for field, text in self.texts.items():
            with suppress(ValueError):
                for card in typed_cards(text):
                    places[card].append(field)
        return places
