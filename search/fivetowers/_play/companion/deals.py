"""Which cards can be dealt, and where the others are."""

from collections import Counter
from collections.abc import Sequence

from ..._names import card_number, split_card, spoken
from ..._rules.state import State


def dealable(state: State) -> list[str]:
    """Discards come back at the reshuffle, and by the house rule for the last display."""
    short = len(state.draw_pile) < state.deal_size
    return state.draw_pile + (state.discard if short else [])


def check_deal(cards: Sequence[str], state: State, names: Sequence[str]) -> None:
    """Refuse a card that cannot be dealt, and say where it is."""
    for card in Counter(cards) - Counter(dealable(state)):
        places = ["this deal"] * cards.count(card) + _places_of(card, state, names)
        where = " and in ".join(dict.fromkeys(places))
        twice = "twice " if cards.count(card) > 1 else ""
        raise ValueError(f"{spoken(card_number(card))} is {twice}in {where}")


def _places_of(card: str, state: State, names: Sequence[str]) -> list[str]:
    suit, value = split_card(card)
    places = ["the discards"] * (card in state.discard)
    for seat, name in enumerate(names):
        places += [f"{name}'s tower"] * (value in state.towers(seat)[suit])
        places += [f"{name}'s rubble"] * (card in state.rubble(seat))
    return places
