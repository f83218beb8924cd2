"""An illegal move or a bad position is refused with its cause, and nothing ever crashes."""

import copy

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from positions import bidding_positions, deck, key, position

import fivetowers as ft

FIVE = "candy12 scary4 tree3 scrap12 sand4"
SAND = "sand4 sand8 sand12 scrap3 candy1"

ILLEGAL = [
    (position(FIVE, [1, 0], candy=[7]), "place candy12", "candy 12 does not fit on candy 7"),
    (position(FIVE, [1, 0], scary=[5, 0]), "place scary4", "capped"),
    (position(FIVE, [1, 0], scary=[5, 0]), "tear scary0, place tree3", "capped"),
    (position(FIVE, [1, 0], tree=[5, 0]), "pay tree0", "capped"),
    (position(FIVE, [1, 0]), "place candy1", "display"),
    (position(FIVE, [2, 0]), "place tree3", "bid"),
    (position(FIVE, [1, 0]), "place tree3, place sand4", "bid"),
    (position(FIVE, [1, 0], candy=[7, 6]), "tear candy7, place tree3", "top"),
    (position(FIVE, [1, 0], candy=[7, 6]), "tear candy6, tear candy7, place tree3", "one|once"),
    (position(FIVE, [1, 0], candy=[7]), "place tree3, tear candy7", "before"),
    (position(FIVE, [1, 0], candy=[7], tree=[5]), "tear candy7, pay tree5", "before|first"),
    (position(FIVE, [2, 0], tree=[9, 5]), "pay tree5, place tree3", "pa(y|id)"),
    (position(FIVE, [1, 0], candy=[7]), "pay candy7", "tree"),
    (position(FIVE, [1, 0], tree=[5], powers=[]), "pay tree5", "power"),
    (position(FIVE, [1, 0], rubble=["candy3"]), "place tree3, recover candy3", "scrap"),
    (position(FIVE, [1, 0]), "place scrap12, recover candy3", "rubble"),
    (
        position(FIVE, [2, 0], rubble=["candy3"]),
        "place scrap12, place tree3, recover candy3",
        "scrap",
    ),
    (
        position(FIVE, [1, 0], rubble=["candy3"], powers=[]),
        "place scrap12, recover candy3",
        "power",
    ),
    (position(SAND, [2, 0], sand=[11, 7, 6]), "place sand4, place sand12 beneath", "top"),
    (position(SAND, [1, 0], sand=[11]), "place sand4 beneath", "sand 11 does not fit on sand 4"),
    (position(SAND, [1, 0], sand=[11], powers=[]), "place sand12 beneath", "power"),
    (position(SAND, [1, 0], scrap=[2]), "place scrap3 beneath", "sand"),
    (position(FIVE, [2]), "bid 2", "2"),
    (position(FIVE), "bid 6", "5"),
    (position(FIVE), "bid 999999999", "5"),
    (position(FIVE), "place tree3", "bid"),
    (position(FIVE, [1, 0]), "pass", "build"),
    (position(), "pass", "deal"),
    (position(), "deal candy1 candy2", "5|five"),
    (position(), "deal candy1 candy1 candy2 candy3 candy4", "candy ?1"),
    (position(candy=[12]), f"deal {FIVE}", "candy ?12"),
    (position(discard=deck(2), cycle=2), "pass", "over"),
    (position(FIVE), "raise 3", "cannot read"),
    (position(FIVE, [1, 0]), "place candy16", "not a card"),
]


@pytest.mark.parametrize(("given", "text", "rule"), ILLEGAL, ids=[text for _, text, _ in ILLEGAL])
def test_an_illegal_move_is_refused_with_its_rule(given, text, rule):
    state = ft.State.from_dict(given)
    with pytest.raises(ft.IllegalAction, match=rule):
        state.apply(state.parse(text))
    assert key(state.to_dict()) == key(given)


def test_deals_are_not_listed():
    with pytest.raises(ValueError, match="random_action"):
        list(ft.State().legal_actions())


def test_a_finished_game_has_no_actions():
    state = ft.State.from_dict(position(discard=deck(2), cycle=2))
    assert list(state.legal_actions()) == []
    with pytest.raises(ValueError, match="over"):
        state.random_action(np.random.default_rng(0))


INVALID = [
    (position(candy=[7, 12]), "candy 12 does not fit on candy 7"),
    (position(candy=[0, 9]), "candy"),
    (position(candy=[16]), "16"),
    (position(candy=[-1]), "-1"),
    (position(candy=[True]), "True"),
    (position(candy=[8, 9] * 200), "candy"),
    (position(FIVE, candy=[12]), "candy ?12"),
    (position(seats=4, discard=["sand2"] * 3), "sand ?2"),
    (position(seats=4, discard=["sand3"] * 2), "sand ?3"),
    (position(discard=["sand3"] * 257), "sand ?3|discard"),
    (position(rubble=["pink"]), "'pink' is not a card"),
    (position(f"{FIVE} sand1"), "display"),
    (position(seats=1), "2 to 5"),
    (position(seats=6), "2 to 5"),
    (position(powers=["trees"]), "did you mean 'tree'"),
    (position(cycle=3), "cycle"),
    (position() | {"starter": 2}, "starter"),
    (position() | {"dispaly": []}, "did you mean 'display'"),
    (position(bids=[1]), "bid"),
    (position(FIVE, [2, 2]), "bid"),
    (position(FIVE, [0, 0]), "pass"),
    (position(FIVE, [6]), "bid"),
    (position(FIVE, [-1]), "bid"),
    (position(FIVE, [257, 0]), "bid"),
    (position(FIVE, [1, 2, 3]), "bid"),
    (position(FIVE, [5, 0], candy=[0]), "bid"),
    (None, "position"),
]


@pytest.mark.parametrize(("given", "cause"), INVALID, ids=[cause for _, cause in INVALID])
def test_a_bad_position_is_refused_with_its_cause(given, cause):
    with pytest.raises(ft.InvalidPosition, match=cause):
        ft.State.from_dict(given)


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers(-2, 17)
    | st.sampled_from([255, 256, 2**31, 2**64, -(2**63), b"candy1", "candy1", "tree", "sand0"])
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


def slots(container):
    """Every place in nested lists and dicts where a value sits."""
    for place in container if isinstance(container, dict) else range(len(container))[:3]:
        yield container, place
        if isinstance(container[place], list | dict):
            yield from slots(container[place])


@given(bidding_positions(), st.lists(junk, min_size=1, max_size=2))
def test_junk_anywhere_in_a_position_is_refused_or_playable(sound, values):
    damaged = copy.deepcopy(sound)
    for container, place in list(slots(damaged)):
        kept = container[place]
        for container[place] in values:
            try:
                state = ft.State.from_dict(damaged)
            except ft.InvalidPosition:
                continue
            assert ft.State.from_dict(state.to_dict()) == state
            if state.phase != "over":
                after = state.apply(state.random_action(np.random.default_rng(0)))
                assert ft.State.from_dict(after.to_dict()) == after
        container[place] = kept


BUILDING = position(FIVE, [2, 0], candy=[7], tree=[9, 5], rubble=["sand9"])
CALLS = {
    "apply": lambda state, value: state.apply(value),
    "parse": lambda state, value: state.parse(value),
    "random_action": lambda state, value: state.random_action(value),
    "towers": lambda state, value: state.towers(value),
    "rubble": lambda state, value: state.rubble(value),
    "score_parts": lambda state, value: state.score_parts(value),
    "step": lambda state, value: state.start_build().apply(value),
    "PartialBuild": lambda state, value: type(state.start_build())(value),
    "players": lambda state, value: ft.State(value),
    "powers": lambda state, value: ft.State(2, [value]),
    "Bid": lambda state, value: ft.State.from_dict(position(FIVE)).apply(ft.Bid(value)),
    "Deal": lambda state, value: ft.State().apply(ft.Deal(value)),
    "Build": lambda state, value: state.apply(ft.Build(value)),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("value", [None, -1, 7, 2**70, 1.5, "sandy", b"pass", [None], {}], ids=repr)
def test_a_wrong_argument_raises_a_plain_error(call, value):
    with pytest.raises((ValueError, TypeError, IndexError)):
        CALLS[call](ft.State.from_dict(BUILDING), value)


steps = st.builds(
    ft.Step,
    st.sampled_from(["place", "pay", "tear", "recover"]),
    st.sampled_from([*FIVE.split(), "candy7", "tree5", "tree9", "sand9"]),
)


@given(st.lists(steps, max_size=4), st.sampled_from([1, 1, 1, 300]))
@example([ft.Step("pay", "tree5"), ft.Step("place", "sand4")], 1)  # few drawn lists are legal
def test_any_steps_are_refused_or_end_as_a_listed_build_does(listed, repeats):
    state = ft.State.from_dict(BUILDING)
    try:
        after = state.apply(ft.Build(listed * repeats))
    except ft.IllegalAction:
        return
    assert after in {state.apply(build) for build in state.legal_actions()}
