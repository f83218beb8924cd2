"""Observations, legal actions and chances, for the environments that are written in Python."""

cimport cython

from .._rules.cards cimport (
    Bag, count_among, count_cards, holds, is_empty, suit_of, value_of, with_card, without_card,
)
from .._rules.state cimport PartialBuild, State
from .observations cimport Piles, layout_of, observation_size, piles_of, write_with_piles
from .situation cimport CARDS, Actions, Situation, list_actions, stand_at

import numpy as np

from .._names import CARD_NAMES

cdef dict CARD_NUMBERS = {name: number for number, name in enumerate(CARD_NAMES)}
cdef object ZERO = 0.0, ONE = 1.0


cdef int read_situation(Situation* situation, State state, PartialBuild build) except -1:
    stand_at(situation, &state.position)
    if build is not None:
        if build.state != state:
            raise ValueError("this build began in another position")
        situation.turn = build.turn
    return 0


cdef inline Bag* next_pile_of(Piles* piles) noexcept:
    """The discards come in at the reshuffle, and to fill up a last display."""
    return &piles.discard[0] if is_empty(piles.draw) else &piles.draw[0]


cdef int deal_from(Piles* piles, const Situation* situation, tuple dealt) except -1:
    cdef int card, suit
    cdef Bag* pile
    piles_of(situation, piles)
    for name in dealt:
        card = CARD_NUMBERS[name]
        suit = suit_of(card)
        pile = next_pile_of(piles)
        pile[suit] = without_card(pile[suit], value_of(card))
        piles.display[suit] = with_card(piles.display[suit], value_of(card))
    return 0


def next_cards(State state not None, tuple dealt not None):
    """Each card that may be dealt next, with its chance."""
    cdef Situation situation
    cdef Piles piles
    stand_at(&situation, &state.position)
    deal_from(&piles, &situation, dealt)
    cdef const Bag* pile = next_pile_of(&piles)
    cdef int card, total = count_cards(pile)
    return [
        (card, count_among(pile[suit_of(card)], 1u << value_of(card)) / <double>total)
        for card in range(CARDS)
        if holds(pile[suit_of(card)], value_of(card))
    ]


def may_be_dealt(State state not None, tuple dealt not None, card):
    cdef Situation situation
    cdef Piles piles
    stand_at(&situation, &state.position)
    deal_from(&piles, &situation, dealt)
    cdef const Bag* pile = next_pile_of(&piles)
    return 0 <= card < CARDS and holds(pile[suit_of(card)], value_of(card))


def legal_numbers(State state not None, PartialBuild build):
    """Of the actions that the seat to move may take, rising."""
    cdef Situation situation
    cdef Actions legal
    read_situation(&situation, state, build)
    list_actions(&situation, &legal)
    return [legal.numbers[index] for index in range(legal.count)]


def observed(
    State state not None, PartialBuild build, tuple dealt not None, int observer, observation
):
    """A new array. `dealt` are the cards of a deal that is under way."""
    cdef Situation situation
    cdef Piles piles
    cdef int seats = state.position.seats
    if not 0 <= observer < seats:
        raise ValueError(f"the player must be from 0 to {seats - 1}, not {observer}")
    read_situation(&situation, state, build)
    deal_from(&piles, &situation, dealt)
    tensor = np.empty(observation_size(layout_of(observation), seats), np.float32)
    cdef float[::1] row = tensor
    write_with_piles(&row[0], layout_of(observation), &situation, &piles, observer)
    return tensor


@cython.boundscheck(False)
def as_list(const float[::1] tensor not None):
    """Many times quicker than `tolist`, since it makes no new floats."""
    cdef list numbers = [ZERO] * tensor.shape[0]
    cdef Py_ssize_t index
    for index in range(tensor.shape[0]):
        if tensor[index] != 0:
            numbers[index] = ONE if tensor[index] == 1 else tensor[index]
    return numbers
