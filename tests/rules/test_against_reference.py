"""The compiled rules and the reference agree, on awkward positions and through whole games."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from positions import POWERS, bidding_positions, building_positions, deck, key, position

import fivetowers as ft
from fivetowers import reference

HOUSE_RULES = ("starter_rotates", "full_last_display")
POWER_MIXES = [mix for size in range(len(POWERS) + 1) for mix in combinations(POWERS, size)]


def assert_same_facts(state, position):
    assert key(state.to_dict()) == key(position)
    assert state.phase == reference.phase(position)
    assert state.to_move == reference.to_move(position)
    assert state.draw_pile == reference.draw_pile(position)
    scores = reference.scores(position)
    assert state.scores() == scores
    assert [sum(state.score_parts(seat)) for seat in range(state.players)] == scores
    assert state.winners() == [seat for seat, score in enumerate(scores) if score == max(scores)]


def assert_every_card_is_somewhere(state):
    cards = [*state.display, *state.discard, *state.draw_pile]
    for seat in range(state.players):
        cards += state.rubble(seat)
        cards += [f"{suit}{value}" for suit, tower in state.towers(seat).items() for value in tower]
    assert Counter(cards) == deck(state.players)


def assert_one_build_for_each_result(state, position):
    results = [key(state.apply(build).to_dict()) for build in state.legal_actions()]
    assert sorted(results) == sorted(map(key, reference.after_builds(position)))


@given(bidding_positions())
def test_bids(position):
    state = ft.State.from_dict(position)
    assert_same_facts(state, position)
    legal = reference.legal_bids(position)
    assert list(state.legal_actions()) == [ft.Bid(amount) for amount in legal]
    assert_same_facts(state.apply(ft.Bid(0)), reference.after_bid(position, 0))
    with pytest.raises(ft.IllegalAction):
        state.apply(ft.Bid(legal[-1] + 1))


FIVE = "scrap8 scrap9 sand8 sand9 candy7"
CORNERS = {
    "a card torn down comes back": position(FIVE, [1, 0], candy=[14, 10], scrap=[12], sand=[5]),
    "scrap is torn down, and recovered": position(FIVE, [2, 0], scrap=[12, 3], rubble=["sand2"]),
    "a lone sand card is torn down": position(FIVE, [3, 0], sand=[10], rubble=["sand12", "sand1"]),
    "sand starts, then goes either way": position(FIVE, [4, 0], rubble=["sand3", "sand15"]),
    "sand 0 starts a tower": position("sand0 sand5 sand8 sand9 scrap1", [3, 0], rubble=["sand4"]),
    "paying the whole bid": position(FIVE, [2, 0], tree=[9, 5, 3], rubble=["tree1"]),
    "paying, then tearing down the tree": position(FIVE, [3, 0], tree=[15, 8, 12, 4]),
    "scrap 0 still recovers": position(
        "scrap0 scrap4 candy0 tree0 sand0", [2, 0], scrap=[6], rubble=["scrap5", "candy3"]
    ),
    "twins in display, tower and rubble": position(
        "scrap7 scrap8 scrap10 sand10 sand7",
        [4, 0, 0, 0],
        seats=4,
        scrap=[10],
        sand=[8],
        rubble=["scrap7", "sand10", "sand7"],
    ),
    "twins swap between display and tower": position(
        "candy5 scrap12 scrap12 tree7 sand2",
        [3, 0, 0, 0, 0],
        seats=5,
        candy=[5],
        tree=[10, 7],
        sand=[2],
    ),
    "paying a twin discards what taking it would": position(
        "tree7 tree5 scrap3 scrap0 scrap0", [2, 0, 0, 0], seats=4, tree=[8, 7, 5]
    ),
}


@pytest.mark.parametrize("position", CORNERS.values(), ids=CORNERS)
def test_builds_in_corners(position):
    assert_one_build_for_each_result(ft.State.from_dict(position), position)


@given(building_positions())
def test_builds(position):
    state = ft.State.from_dict(position)
    assert_same_facts(state, position)
    assert_one_build_for_each_result(state, position)
    after = state.apply(state.random_action(np.random.default_rng(0)))
    assert_same_facts(after, after.to_dict())
    assert_every_card_is_somewhere(after)


def follow_a_game(players, powers, seed, house=()):
    """Play at random, with the reference keeping its own position all the way."""
    rng = np.random.default_rng(seed)
    state, mirror = ft.State(players, powers, house), position(seats=players, powers=powers)
    mirror |= {"house": list(house)} if house else {}
    while state.phase != "over":
        assert_same_facts(state, mirror)
        action = state.random_action(rng)
        if state.phase == "deal":
            assert_every_card_is_somewhere(state)
            mirror = reference.after_deal(mirror, action.cards)
        elif state.phase == "bid":
            assert [bid.amount for bid in state.legal_actions()] == reference.legal_bids(mirror)
            mirror = reference.after_bid(mirror, action.amount)
        else:
            results = {key(result): result for result in reference.after_builds(mirror)}
            listed = {build: key(state.apply(build).to_dict()) for build in state.legal_actions()}
            assert sorted(listed.values()) == sorted(results)
            mirror = results[listed[action]]
        state = state.apply(action)
    assert_same_facts(state, mirror)
    return state


@pytest.mark.parametrize("mix", range(len(POWER_MIXES)), ids=lambda mix: "+".join(POWER_MIXES[mix]))
def test_whole_games(mix):
    end = follow_a_game(players=2 + (mix + mix // 4) % 4, powers=POWER_MIXES[mix], seed=mix)
    assert_every_card_is_somewhere(end)
    assert end.draw_pile == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("house", [HOUSE_RULES[:1], HOUSE_RULES[1:], HOUSE_RULES], ids="+".join)
def test_whole_games_with_house_rules(house, seed):
    assert_every_card_is_somewhere(follow_a_game(2 + seed, POWERS, seed, house))


def test_the_reference_refuses_what_the_rules_do():
    bidding = position(FIVE)
    with pytest.raises(ValueError, match="the legal bids are"):
        reference.after_bid(bidding, 6)
    with pytest.raises(ValueError, match="the phase is 'bid', not 'build'"):
        reference.after_builds(bidding)
    with pytest.raises(ValueError, match="five cards of the draw pile"):
        reference.after_deal(position(candy=[7]), FIVE.split())
