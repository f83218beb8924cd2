"""Listing and taking numbered actions."""

from libc.string cimport memset

from .._rules.builds cimport build_from_turn
from .._rules.cards cimport SAND, TREE, card_of, count_cards, suit_of, value_of
from .._rules.chance cimport random_move
from .._rules.position cimport BIDDING, DEALING, play_bid, play_deal
from .._rules.reach cimport keeps_bid_in_reach, legal_raises
from .._rules.turn cimport PAY, PLACE, RECOVER, TEAR, Step, end_turn, list_steps, take_step


cdef void list_actions(const Situation* situation, Actions* legal) noexcept nogil:
    cdef const Position* position = &situation.position
    cdef Step steps[<int>MAX_STEPS]
    cdef int index
    legal.count = 0
    if phase_of(position) == BIDDING:
        insert(legal, 0)
        for index in range(legal_raises(position)):
            insert(legal, position.high_bid + 1 + index)
    elif phase_of(position) == BUILDING:
        for index in range(list_steps(&situation.turn, steps)):
            if is_legal(&situation.turn, steps[index]):
                insert(legal, number_of(steps[index]))
        if not situation.turn.owed:
            insert(legal, FINISH)


cdef void take_action(Situation* situation, int number) noexcept nogil:
    if number < FIRST_PAY:
        play_bid(&situation.position, number)
        begin_any_build(situation)
    elif number < FINISH:
        take_step(&situation.turn, step_of(number))
    else:
        end_turn(&situation.position, situation.position.high_bidder, &situation.turn)


cdef void finished_build(const Situation* situation, Move* build) noexcept nogil:
    build_from_turn(build, &situation.position, situation.position.high_bidder, &situation.turn)


cdef bint play_automatic(Situation* situation, Actions* legal, Random* random) noexcept nogil:
    cdef Move deal
    if phase_of(&situation.position) == DEALING:
        random_move(&situation.position, random, &deal)
        play_deal(&situation.position, &deal)
        return True
    list_actions(situation, legal)
    if legal.count == 1:
        take_action(situation, legal.numbers[0])
    return legal.count == 1


cdef void write_mask(unsigned char* mask, const Actions* legal) noexcept nogil:
    cdef int index
    memset(mask, 0, ACTION_COUNT)
    for index in range(legal.count):
        mask[legal.numbers[index]] = True


cdef inline bint is_legal(const Turn* turn, Step step) noexcept nogil:
    """Whether the bid can still be met after a step. The plain cases are settled first."""
    if step.kind == PAY and turn.owed <= turn.player.towers[<int>TREE].height:
        return True
    if step.kind == PLACE and turn.owed == 1 or not turn.owed:
        return True
    if step.kind != PAY and turn.owed > count_cards(turn.display):  # paying comes first or never
        return False
    return keeps_bid_in_reach(turn, step)


cdef inline void insert(Actions* legal, int number) noexcept nogil:
    cdef int place = legal.count
    while place and legal.numbers[place - 1] > number:
        legal.numbers[place] = legal.numbers[place - 1]
        place -= 1
    legal.numbers[place] = number
    legal.count += 1


cdef inline int number_of(Step step) noexcept nogil:
    if step.kind == PAY:
        return FIRST_PAY + step.value
    if step.kind == TEAR:
        return FIRST_TEAR + card_of(step.suit, step.value)
    cdef int first = FIRST_PLACE if step.kind == PLACE else FIRST_RECOVER
    return first + (CARDS + step.value if step.beneath else card_of(step.suit, step.value))


cdef inline Step step_of(int number) noexcept nogil:
    if number < FIRST_TEAR:
        return Step(PAY, TREE, number - FIRST_PAY, False)
    if number < FIRST_PLACE:
        return Step(TEAR, suit_of(number - FIRST_TEAR), value_of(number - FIRST_TEAR), False)
    cdef int kind = PLACE if number < FIRST_RECOVER else RECOVER
    cdef int card = number - (FIRST_PLACE if number < FIRST_RECOVER else FIRST_RECOVER)
    return Step(kind, min(suit_of(card), <int>SAND), value_of(card), card >= CARDS)
