"""Between the core's structs and Python's objects. What comes in is checked against the rules."""

from .cards cimport (
    SAND, SCRAP, SUITS, TREE, card_of, count_bits, holds, suit_of, value_of, whole_suit,
    with_card, without_card,
)
from .position cimport (
    BIDDING, DEALING, DISPLAY_SIZE, MAX_BID, NO_SUIT, RECOVERED, phase_of, play_bid, set_up,
    to_move,
)
from .reach cimport highest_bid
from .tower cimport Score, Tower, add_card, fitting, score_parts, top_of
from .turn cimport PAY, PLACE, RECOVER, TEAR

from .. import _names as names
from . import actions
from .errors import InvalidPosition
from .records import ScoreParts
from .refusals import explain_bid

cdef tuple CARD_NAMES = names.CARD_NAMES
# Bids and steps are immutable and few, so each is made once. STEPS is by [kind][beneath][card].
cdef tuple BIDS = tuple(map(actions.Bid, range(MAX_BID + 1)))
cdef list STEPS = [
    [
        [actions.Step(kind, card, beneath) for card in CARD_NAMES]
        for beneath in ([False, True] if kind in ("place", "recover") else [False])
    ]
    for kind in actions.STEP_KINDS
]


cdef int fill_position(Position* position, object fields) except -1:
    """Lay out checked `PositionFields`, taking each card from the draw pile."""
    cdef Tower* tower
    cdef int seat, suit, card
    set_up(position, len(fields.players), fields.powers)
    position.cycle, position.starter, position.house = fields.cycle, fields.starter, fields.house
    for seat, player in enumerate(fields.players):
        for suit, values in enumerate(player.towers):
            fill_tower(position, seat, suit, values)
        for card in player.rubble:
            take_from_deck(position, card, f"seat {seat}'s rubble")
            tower = &position.players[seat].towers[suit_of(card)]
            tower.rubble = with_card(tower.rubble, value_of(card))
    if len(fields.display) > DISPLAY_SIZE:
        raise InvalidPosition(f"the display holds at most 5 cards, not {len(fields.display)}")
    fill_pile(position, position.display, fields.display, "the display")
    fill_pile(position, position.discard, fields.discard, "the discard pile")
    return replay_bids(position, fields.bids)


cdef int take_from_deck(Position* position, int card, str place) except -1:
    cdef int suit = suit_of(card), value = value_of(card)
    if not holds(position.draw[suit], value):
        copies = "two" if holds(whole_suit(position.seats) >> 16, value) else "one"
        raise InvalidPosition(
            f"{place}: {names.spoken(card)} appears too often: "
            f"the deck for {position.seats} players has {copies}"
        )
    position.draw[suit] = without_card(position.draw[suit], value)
    return 0


cdef int fill_tower(Position* position, int seat, int suit, list values) except -1:
    cdef Tower* tower = &position.players[seat].towers[suit]
    cdef int value
    name = names.SUITS[suit]
    place = f"seat {seat}'s {name} tower"
    for value in values:
        take_from_deck(position, card_of(suit, value), place)
        if not holds(fitting(tower, False), value):
            raise InvalidPosition(f"{place}: {name} {value} does not fit on {name} {top_of(tower)}")
        add_card(tower, value, False)
    return 0


cdef int fill_pile(Position* position, Bag* pile, list cards, str place) except -1:
    cdef int card
    for card in cards:
        take_from_deck(position, card, place)
        pile[suit_of(card)] = with_card(pile[suit_of(card)], value_of(card))
    return 0


cdef int replay_bids(Position* position, list bids) except -1:
    if bids and phase_of(position) != BIDDING:
        raise InvalidPosition("there are bids but no display")
    if len(bids) > position.seats:
        raise InvalidPosition(f"there are {len(bids)} bids, but each player bids once")
    if len(bids) == position.seats and not any(bids):
        raise InvalidPosition("everyone has passed, so the display should have been discarded")
    for amount in bids:
        seat = to_move(position)
        if reason := explain_bid(amount, position.high_bid, highest_bid(position, seat)):
            raise InvalidPosition(f"seat {seat}'s bid: {reason}")
        play_bid(position, amount)
    return 0


cdef dict position_as_dict(const Position* position):
    cdef int seat, index
    house = list(names.switched_on(names.HOUSE_RULES, position.house))
    return {
        "powers": list(names.switched_on(names.POWERS, position.powers)),
        "players": [
            {
                "towers": tower_values(&position.players[seat]),
                "rubble": rubble_names(&position.players[seat]),
            }
            for seat in range(position.seats)
        ],
        "display": pile_names(position.display),
        "discard": pile_names(position.discard),
        "cycle": position.cycle,
        "starter": position.starter,
        "bids": [position.bids[index] for index in range(position.bids_made)],
        **({"house": house} if house else {}),
    }


cdef list pile_names(const Bag* pile):
    cdef list cards = []
    cdef int suit, value
    for suit in range(SUITS):
        for value in range(16):
            for _ in range(count_bits(pile[suit] >> value & 0x10001)):
                cards.append(CARD_NAMES[card_of(suit, value)])
    return cards


cdef dict tower_values(const Player* player):
    cdef int suit, index
    return {
        name: [player.towers[suit].values[index] for index in range(player.towers[suit].height)]
        for suit, name in enumerate(names.SUITS)
    }


cdef list rubble_names(const Player* player):
    cdef Bag rubble[<int>SUITS]
    cdef int suit
    for suit in range(SUITS):
        rubble[suit] = player.towers[suit].rubble
    return pile_names(rubble)


cdef object parts_of_score(const Player* player, int powers):
    cdef Score parts = score_parts(player, powers)
    return ScoreParts(parts.cards, parts.caps, parts.tallest, parts.pairs, parts.rubble)


cdef object bid_object(int amount):
    return BIDS[amount]


cdef object step_object(Step step):
    return STEPS[step.kind][step.beneath][card_of(step.suit, step.value)]


cdef Step step_struct(object step) except *:
    cdef int card = names.card_number(step.card)
    return Step(
        actions.STEP_KINDS.index(step.kind), suit_of(card), value_of(card), bool(step.beneath)
    )


cdef object action_object(const Position* position, const Move* move):
    """The action for a move that is legal in this position."""
    cdef int index
    if phase_of(position) == DEALING:
        return actions.Deal([CARD_NAMES[move.cards[index]] for index in range(move.count)])
    if phase_of(position) == BIDDING:
        return bid_object(move.bid)
    return actions.Build(lifting_steps(position, move) + adding_steps(move))


cdef list lifting_steps(const Position* position, const Move* build):
    cdef const Tower* towers = position.players[position.high_bidder].towers
    cdef const Tower* tower = &towers[<int>TREE]
    cdef int depth
    cdef list steps = [
        step_object(Step(PAY, TREE, tower.values[tower.height - 1 - depth], False))
        for depth in range(build.paid)
    ]
    if build.torn != NO_SUIT:
        tower, depth = &towers[build.torn], build.paid if build.torn == TREE else 0
        steps.append(
            step_object(Step(TEAR, build.torn, tower.values[tower.height - 1 - depth], False))
        )
    return steps


cdef list adding_steps(const Move* build):
    """Tower by tower, but with scrap cards held back until a recovery needs their trigger."""
    cdef list steps = [], others = []
    cdef list chains = []  # each is a scrap card from the display, and the scrap that it recovers
    cdef int index, card, suit, kind
    for index in range(build.count):
        card = build.cards[index]
        suit, kind = suit_of(card & ~RECOVERED), RECOVER if card & RECOVERED else PLACE
        step = step_object(Step(kind, suit, value_of(card), suit == SAND and build.beneath))
        if suit != SCRAP:
            others.append(step)
        elif kind == PLACE:
            chains.append([step])
        else:
            chains[-1].append(step)
    for step in others:
        if step.kind == "recover":
            steps += chains.pop(0)
        steps.append(step)
    return sum(chains, steps)
