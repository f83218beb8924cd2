"""Observations, legal actions and chances as numbers. The layouts are promises: see the manual."""

cimport cython
from libc.string cimport memset

from .._rules.cards cimport (
    SAND, SUITS, TREE, Bag, card_of, count_among, count_cards, holds, is_empty, joined, suit_of,
    value_of, with_card, without_card,
)
from .._rules.position cimport (
    BIDDING, BUILDING, MAX_BID, NO_SUIT, Position, phase_of, seat_after, to_move,
)
from .._rules.reach cimport keeps_bid_in_reach, legal_raises
from .._rules.state cimport PartialBuild, State
from .._rules.tower cimport Player, Tower
from .._rules.turn cimport MAX_STEPS, PAY, PLACE, TEAR, Step, Turn, list_steps

import math

from .. import _names as names
from .._rules import actions
from .actions import FINISH, NUMBERS


cdef enum:
    CARDS = 80
    TALLEST_TOWER = 21


def shapes(int players):
    """The parts of an observation, in order. Seats are counted from the observer."""
    return {
        "towers": (players, SUITS, TALLEST_TOWER, 16),  # by depth from the top, one-hot
        "rubble": (players, CARDS),  # the piles hold counts
        "display": (CARDS,),
        "discard": (CARDS,),
        "draw_pile": (CARDS,),
        "bids": (players, MAX_BID + 1),
        "starter": (players,),
        "to_move": (players,),
        "phase": (4,),  # deal, bid, build, over
        "reshuffled": (1,),
        "owed": (MAX_BID + 1,),
        "build": (6,),  # paid, tore down, placed, sand on top, sand beneath, may recover
    }


SIZES = {players: sum(map(math.prod, shapes(players).values())) for players in range(2, 6)}
cdef dict CARD_NUMBERS = {name: number for number, name in enumerate(names.CARD_NAMES)}
cdef object ZERO = 0.0, ONE = 1.0


cdef struct Piles:
    Bag display[<int>SUITS]
    Bag discard[<int>SUITS]
    Bag draw[<int>SUITS]


cdef inline Bag* next_pile_of(Piles* piles) noexcept:
    """The discards come in at the reshuffle, and to fill up a last display."""
    return &piles.discard[0] if is_empty(piles.draw) else &piles.draw[0]


cdef int deal_from(Piles* piles, const Position* position, tuple dealt) except -1:
    cdef int card, suit
    cdef Bag* pile
    piles.display, piles.discard, piles.draw = position.display, position.discard, position.draw
    for name in dealt:
        card = CARD_NUMBERS[name]
        suit = suit_of(card)
        pile = next_pile_of(piles)
        pile[suit] = without_card(pile[suit], value_of(card))
        piles.display[suit] = with_card(piles.display[suit], value_of(card))
    return 0


def next_cards(State state not None, tuple dealt not None):
    """Each card that may be dealt next, with its chance."""
    cdef Piles piles
    deal_from(&piles, &state.position, dealt)
    cdef const Bag* pile = next_pile_of(&piles)
    cdef int card, total = count_cards(pile)
    return [
        (card, count_among(pile[suit_of(card)], 1u << value_of(card)) / <double>total)
        for card in range(CARDS)
        if holds(pile[suit_of(card)], value_of(card))
    ]


def may_be_dealt(State state not None, tuple dealt not None, card):
    cdef Piles piles
    deal_from(&piles, &state.position, dealt)
    cdef const Bag* pile = next_pile_of(&piles)
    return 0 <= card < CARDS and holds(pile[suit_of(card)], value_of(card))


cdef int first_of(str kind, str card, bint beneath=False) except -1:
    return NUMBERS[actions.Step(kind, card, beneath)]


cdef int FIRST_PAY = first_of("pay", "tree0"), FIRST_TEAR = first_of("tear", "candy0")
cdef int FIRST_PLACE = first_of("place", "candy0"), FIRST_RECOVER = first_of("recover", "candy0")


cdef int number_of(Step step) noexcept:
    if step.kind == PAY:
        return FIRST_PAY + step.value
    if step.kind == TEAR:
        return FIRST_TEAR + card_of(step.suit, step.value)
    cdef int first = FIRST_PLACE if step.kind == PLACE else FIRST_RECOVER
    return first + (CARDS + step.value if step.beneath else card_of(step.suit, step.value))


def legal_numbers(State state not None, PartialBuild build):
    """Of the actions that the seat to move may take, rising."""
    cdef const Position* position = &state.position
    cdef Step steps[<int>MAX_STEPS]
    cdef int index, least = position.high_bid + 1
    if build is None:
        if phase_of(position) != BIDDING:
            return []
        return [0, *range(least, least + legal_raises(position))]
    numbers = [
        number_of(steps[index])
        for index in range(list_steps(&build.turn, steps))
        if keeps_bid_in_reach(&build.turn, steps[index])
    ]
    numbers.sort()
    return numbers if build.turn.owed else [*numbers, FINISH]


def write_observation(
    float[::1] tensor not None, State state not None, PartialBuild build, tuple dealt, int observer
):
    """`dealt` are the cards of a deal that is under way."""
    cdef const Position* position = &state.position
    if tensor.shape[0] != SIZES[position.seats]:
        raise ValueError(f"this tensor is not for {position.seats} players")
    if not 0 <= observer < position.seats:
        raise ValueError(f"the player must be from 0 to {position.seats - 1}, not {observer}")
    memset(&tensor[0], 0, tensor.shape[0] * sizeof(float))
    cdef const Turn* turn = NULL if build is None else &build.turn
    cdef float* part = write_players(&tensor[0], position, turn, observer)
    part = write_piles(part, position, turn, dealt or ())
    part = write_auction(part, position, observer)
    if build is not None:
        write_build(part, build)


@cython.boundscheck(False)
def as_list(const float[::1] tensor not None):
    """Many times quicker than `tolist`, since it makes no new floats."""
    cdef list numbers = [ZERO] * tensor.shape[0]
    cdef Py_ssize_t index
    for index in range(tensor.shape[0]):
        if tensor[index] != 0:
            numbers[index] = ONE if tensor[index] == 1 else tensor[index]
    return numbers


cdef float* write_players(
    float* part, const Position* position, const Turn* turn, int observer
) noexcept:
    cdef float* rubble = part + position.seats * SUITS * TALLEST_TOWER * 16
    cdef const Player* player
    cdef const Tower* tower
    cdef int place, seat, suit, depth
    for place in range(position.seats):
        seat = seat_after(position, observer, place)
        player = &turn.player if turn and seat == to_move(position) else &position.players[seat]
        for suit in range(SUITS):
            tower = &player.towers[suit]
            for depth in range(min(<int>tower.height, <int>TALLEST_TOWER)):
                part[16 * depth + tower.values[tower.height - 1 - depth]] = 1
            part += TALLEST_TOWER * 16
            rubble = write_bag(rubble, tower.rubble)
    return rubble


cdef float* write_piles(
    float* part, const Position* position, const Turn* turn, tuple dealt
) except NULL:
    cdef Piles piles
    cdef int suit
    deal_from(&piles, position, dealt)
    if turn:
        piles.display = turn.display
        piles.discard[<int>TREE] = joined(piles.discard[<int>TREE], turn.payment)
    for suit in range(SUITS):
        write_bag(part, piles.display[suit])
        write_bag(part + CARDS, piles.discard[suit])
        write_bag(part + 2 * CARDS, piles.draw[suit])
        part += 16
    return part + 2 * CARDS


cdef float* write_auction(float* part, const Position* position, int observer) noexcept:
    cdef int place, seat, order, seats = position.seats, phase = phase_of(position)
    cdef float* flags = part + seats * (MAX_BID + 1)
    for place in range(seats):
        seat = seat_after(position, observer, place)
        order = (seat - position.starter + seats) % seats
        if order < position.bids_made:
            part[place * (MAX_BID + 1) + position.bids[order]] = 1
        flags[place] = order == 0
        flags[seats + place] = phase in (BIDDING, BUILDING) and seat == to_move(position)
    flags[2 * seats + phase] = 1
    flags[2 * seats + 4] = position.cycle == 2
    return flags + 2 * seats + 5


cdef int write_build(float* part, PartialBuild build) except -1:
    cdef float* done = part + MAX_BID + 1
    part[build.turn.owed] = 1
    done[0], done[1] = build.turn.payment != 0, build.turn.torn != NO_SUIT
    done[2] = build.turn.placing
    for step in build.steps:
        if step.kind in ("place", "recover") and suit_of(CARD_NUMBERS[step.card]) == SAND:
            done[4 if step.beneath else 3] = 1
    done[5] = build.turn.triggered
    return 0


cdef inline float* write_bag(float* part, Bag bag) noexcept:
    cdef int value
    for value in range(16):
        part[value] = count_among(bag, 1u << value)
    return part + 16
