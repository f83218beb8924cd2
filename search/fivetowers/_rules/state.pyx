"""`State` and `PartialBuild`: immutable views of the core, which check every move."""

cimport cython
from libc.string cimport memcmp, memset

from .builds cimport Lister, begin_listing, build_from_turn, next_build
from .cards cimport SUITS, Bag, card_of, holds, is_empty, suit_of, value_of, without_card
from .chance cimport Random, random_move
from .convert cimport (
    action_object, bid_object, fill_position, parts_of_score, pile_names, position_as_dict,
    rubble_names, step_object, step_struct, tower_values,
)
from .position cimport (
    BIDDING, BUILDING, DEALING, OVER, cards_drawn, cards_filled, copy_position, next_pile, phase_of,
    play, set_up, to_move,
)
from .reach cimport highest_bid, keeps_bid_in_reach
from .tower cimport score
from .turn cimport (
    ALLOWED, BID_OUT_OF_REACH, MAX_STEPS, Refusal, Step, begin_turn, list_steps, refusal,
    take_step,
)

import operator
import reprlib

from .. import _names as names
from .._drawing.position import state_svg
from .._drawing.text import state_text
from . import actions
from .errors import IllegalAction
from .position_dict import read_house, read_position, read_powers, read_seats
from .refusals import explain_bid, explain_phase, explain_step

cdef tuple PHASES = ("deal", "bid", "build", "over")
cdef object UNFILLED = object()  # lets `state_of` skip the checks


@cython.final
cdef class State:
    """A position: everything on the table, but not the order of the draw pile.

    `State(players, powers, house)` is the position before the first deal.
    """

    def __cinit__(self, players=2, powers=names.DEFAULT_POWERS, house=()):
        # Not __init__, which could be skipped or called again.
        if players is not UNFILLED:
            set_up(&self.position, read_seats(players), read_powers(powers))
            self.position.house = read_house(house)

    @staticmethod
    def from_dict(position):
        """The state that `to_dict` describes so. Raises `InvalidPosition` with the fault."""
        cdef Position checked
        fill_position(&checked, read_position(position))
        return state_of(&checked)

    def to_dict(self):
        """The position as lists and dicts, ready for `json.dumps`."""
        return position_as_dict(&self.position)

    @property
    def players(self):
        """The number of seats."""
        return self.position.seats

    @property
    def powers(self):
        """The powers in play."""
        return names.switched_on(names.POWERS, self.position.powers)

    @property
    def house(self):
        """The house rules in play."""
        return names.switched_on(names.HOUSE_RULES, self.position.house)

    @property
    def phase(self):
        """What comes next: "deal", "bid", "build" or "over"."""
        return PHASES[<int>phase_of(&self.position)]

    @property
    def to_move(self):
        """The seat that bids or builds now, else None."""
        return to_move(&self.position) if phase_of(&self.position) in (BIDDING, BUILDING) else None

    @property
    def starter(self):
        """The seat that bids first in this round."""
        return self.position.starter

    @property
    def cycle(self):
        """1, or 2 once the discards have been reshuffled."""
        return self.position.cycle

    @property
    def bids(self):
        """This round's bids in the order made, from the starter."""
        return tuple([self.position.bids[index] for index in range(self.position.bids_made)])

    @property
    def display(self):
        """The cards on offer, sorted."""
        return pile_names(self.position.display)

    @property
    def discard(self):
        """The discard pile, sorted."""
        return pile_names(self.position.discard)

    @property
    def draw_pile(self):
        """The unseen cards, sorted by suit and value."""
        return pile_names(self.position.draw)

    @property
    def deal_size(self):
        """How many cards the next deal has."""
        return cards_drawn(&self.position) + cards_filled(&self.position)

    def towers(self, seat):
        """A seat's towers by suit, each as its values from the bottom up."""
        return tower_values(self.player(seat))

    def rubble(self, seat):
        """A seat's rubble, sorted."""
        return rubble_names(self.player(seat))

    def scores(self):
        """Each seat's score, as if the game ended now."""
        cdef Position* position = &self.position
        cdef int seat
        return [score(&position.players[seat], position.powers) for seat in range(position.seats)]

    def score_parts(self, seat):
        """A seat's score, split by where it comes from."""
        return parts_of_score(self.player(seat), self.position.powers)

    def winners(self):
        """The seats with the top score."""
        scores = self.scores()
        return [seat for seat, points in enumerate(scores) if points == max(scores)]

    def legal_actions(self):
        """A lazy iterator over the bids, or over one build for each distinct result."""
        cdef Position* position = &self.position
        if phase_of(position) == DEALING:
            raise IllegalAction(
                "a deal is due, and deals are too many to list: use state.random_action(rng)"
            )
        if phase_of(position) == BUILDING:
            return BuildIterator(self)
        if phase_of(position) == OVER:
            return iter(())
        highest = highest_bid(position, to_move(position))
        return iter([bid_object(bid) for bid in (0, *range(position.high_bid + 1, highest + 1))])

    def random_action(self, rng):
        """A random deal, bid or build, drawn with numpy's Generator `rng`.

        Deals and bids are uniform. A build is made of random steps: any can come up.
        """
        cdef Move move
        if not hasattr(rng, "integers"):
            raise TypeError(
                f"rng must be a numpy.random.default_rng(seed), not {reprlib.repr(rng)}"
            )
        if phase_of(&self.position) == OVER:
            raise IllegalAction("the game is over")
        cdef Random random = Random(int(rng.integers(2**63)))
        random_move(&self.position, &random, &move)
        return action_object(&self.position, &move)

    def apply(self, action):
        """The state after `action`. Raises `IllegalAction` with the rule that it breaks."""
        cdef Move move
        self.read_move(action, &move)
        cdef State after = state_of(&self.position)
        play(&after.position, &move)
        return after

    def parse(self, text):
        """The legal action that `text` spells, as `str(action)` writes it."""
        cdef Move move
        self.read_move(actions.read_action(text), &move)
        return action_object(&self.position, &move)

    def start_build(self):
        """The winner's turn before its first step."""
        return PartialBuild(self)

    cdef const Player* player(self, object seat) except NULL:
        number = operator.index(seat)
        if not 0 <= number < self.position.seats:
            raise IndexError(f"seats are 0 to {self.position.seats - 1}, not {reprlib.repr(seat)}")
        return &self.position.players[<int>number]

    cdef int read_move(self, object action, Move* move) except -1:
        """Check an action against the rules, and write it as a move."""
        memset(move, 0, sizeof(Move))
        if isinstance(action, actions.Bid):
            return read_bid(self, action.amount, move)
        if isinstance(action, actions.Deal):
            return read_deal(self, action.cards, move)
        if isinstance(action, actions.Build):
            return read_build(self, action.steps, move)
        hint = "; to read text, use state.parse(text)" if isinstance(action, str) else ""
        raise IllegalAction(f"{reprlib.repr(action)} is not a Bid, a Build or a Deal{hint}")

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        return memcmp(&self.position, &(<State>other).position, sizeof(Position)) == 0

    def __hash__(self):
        return hash((<char*>&self.position)[:sizeof(Position)])

    def __reduce__(self):
        return state_from_dict, (self.to_dict(),)

    def __copy__(self):
        return self

    def __deepcopy__(self, _memo):
        return self

    def __str__(self):
        return state_text(self, explain_phase(self.phase, self.to_move))

    def __repr__(self):
        return f"<State: {explain_phase(self.phase, self.to_move)}, scores {self.scores()}>"

    def _repr_svg_(self):
        return state_svg(self)


def state_from_dict(position):
    """Pickles call this by name, so it stays in this module."""
    return State.from_dict(position)


cdef State state_of(const Position* position):
    cdef State state = State.__new__(State, UNFILLED)
    copy_position(&state.position, position)
    return state


cdef int seats_of(tuple states) except -1:
    cdef int seats = 0
    for index, state in enumerate(states):
        if type(state) is not State:
            raise TypeError(f"states[{index}] is not a State, but {reprlib.repr(state)}")
        if seats and (<State>state).position.seats != seats:
            raise ValueError(
                f"states[{index}] has {state.players} players, but those before it have {seats}"
            )
        seats = (<State>state).position.seats
    return seats or 2


cdef int require_phase(State state, str phase) except -1:
    if state.phase != phase:
        raise IllegalAction(f"cannot {phase} now: {explain_phase(state.phase, state.to_move)}")
    return 0


cdef int read_bid(State state, object amount, Move* move) except -1:
    cdef Position* position = &state.position
    require_phase(state, "bid")
    amount = operator.index(amount)
    if reason := explain_bid(amount, position.high_bid, highest_bid(position, to_move(position))):
        raise IllegalAction(reason)
    move.bid = amount
    return 0


cdef int read_deal(State state, tuple cards, Move* move) except -1:
    cdef Bag pile[<int>SUITS]
    cdef Bag discard[<int>SUITS]
    cdef int suit, card, fills = cards_filled(&state.position)
    cdef int size = cards_drawn(&state.position) + fills
    require_phase(state, "deal")
    if len(cards) != size:
        raise IllegalAction(f"this deal has {names.counted(size, 'card')}, not {len(cards)}")
    for suit in range(SUITS):
        pile[suit], discard[suit] = next_pile(&state.position)[suit], state.position.discard[suit]
    for name in cards:
        card = names.card_number(name)
        suit = suit_of(card)
        if holds(pile[suit], value_of(card)):
            pile[suit] = without_card(pile[suit], value_of(card))
        elif fills and holds(discard[suit], value_of(card)):
            discard[suit] = without_card(discard[suit], value_of(card))
        else:
            where = "draw pile" if state.draw_pile else "reshuffled discard pile"
            where += " or the discards" if fills else ""
            raise IllegalAction(f"{names.spoken(card)} is not left in the {where}")
        move.cards[move.count] = card
        move.count += 1
    if fills and not is_empty(pile):
        left = names.spoken(names.card_number(pile_names(pile)[0]))
        raise IllegalAction(f"{left} must be dealt: discards only fill up what the draw pile lacks")
    return 0


cdef int read_build(State state, tuple steps, Move* move) except -1:
    cdef Position* position = &state.position
    cdef Turn turn
    cdef Step step
    require_phase(state, "build")
    begin_turn(&turn, position, position.high_bidder, position.high_bid)
    for given in steps:
        step = step_struct(given)
        refuse(refusal(&turn, step), &turn, step, position.high_bid)
        take_step(&turn, step)
    if turn.owed:
        raise IllegalAction(
            f"the bid is {position.high_bid}, but this build takes or pays only "
            + names.counted(position.high_bid - turn.owed, "card")
        )
    build_from_turn(move, position, position.high_bidder, &turn)
    return 0


cdef int refuse(Refusal reason, const Turn* turn, Step step, int bid) except -1:
    if reason != ALLOWED:
        tower = tower_values(&turn.player)[names.SUITS[step.suit]]
        raise IllegalAction(explain_step(reason, card_of(step.suit, step.value), tower, bid))
    return 0


@cython.final
@cython.internal
cdef class BuildIterator:
    cdef State state
    cdef Lister lister

    def __cinit__(self, State state not None):
        require_phase(state, "build")
        self.state = state
        begin_listing(&self.lister, &state.position)

    def __iter__(self):
        return self

    def __next__(self):
        cdef Move build
        if not next_build(&self.lister, &build):
            raise StopIteration
        return action_object(&self.state.position, &build)


@cython.final
cdef class PartialBuild:
    """A build in progress: the `state` that it began in, and the `steps` taken so far."""

    def __cinit__(self, State state not None):
        require_phase(state, "build")
        self.state, self.steps = state, ()
        begin_turn(&self.turn, &state.position, state.position.high_bidder, state.position.high_bid)

    @property
    def owed(self):
        """How many more cards must be taken or paid."""
        return self.turn.owed

    @property
    def may_recover(self):
        """Whether the last step triggered the scrap power."""
        return bool(self.turn.triggered)

    @property
    def display(self):
        """What is left of the display, sorted."""
        return pile_names(self.turn.display)

    def towers(self):
        """The builder's towers now."""
        return tower_values(&self.turn.player)

    def rubble(self):
        """The builder's rubble now."""
        return rubble_names(&self.turn.player)

    def score_parts(self):
        """The builder's score now."""
        return parts_of_score(&self.turn.player, self.turn.powers)

    def legal_steps(self):
        """The steps after which the bid can still be met."""
        cdef Step steps[<int>MAX_STEPS]
        cdef int index, count = list_steps(&self.turn, steps)
        return [
            step_object(steps[index])
            for index in range(count)
            if keeps_bid_in_reach(&self.turn, steps[index])
        ]

    def apply(self, step):
        """The build after one more step. Raises `IllegalAction` with the rule that it breaks."""
        if not isinstance(step, actions.Step):
            raise IllegalAction(f"{reprlib.repr(step)} is not a Step")
        cdef Step read = step_struct(step)
        cdef Refusal reason = refusal(&self.turn, read)
        if reason == ALLOWED and not keeps_bid_in_reach(&self.turn, read):
            reason = BID_OUT_OF_REACH
        refuse(reason, &self.turn, read, self.state.position.high_bid)
        cdef PartialBuild after = PartialBuild(self.state)
        after.turn, after.steps = self.turn, (*self.steps, step)
        take_step(&after.turn, read)
        return after

    def finish(self):
        """The `Build` that ends like these steps, once they meet the bid."""
        cdef Move build
        read_build(self.state, self.steps, &build)
        return action_object(&self.state.position, &build)

    def __eq__(self, other):
        if not isinstance(other, PartialBuild):
            return NotImplemented
        return (self.state, self.steps) == (other.state, other.steps)

    def __hash__(self):
        return hash((self.state, self.steps))

    def __reduce__(self):
        return partial_build_from_steps, (self.state, self.steps)

    def __deepcopy__(self, _memo):
        return self

    def __repr__(self):
        return f"<PartialBuild: {actions.Build(self.steps) if self.steps else 'no step yet'}>"


def partial_build_from_steps(state, steps):
    """Pickles call this by name, so it stays in this module."""
    build = PartialBuild(state)
    for step in steps:
        build = build.apply(step)
    return build
