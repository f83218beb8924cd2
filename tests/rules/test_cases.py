"""The stored cases, against both the compiled rules and the reference."""

from itertools import islice

import numpy as np
import pytest
from positions import cases, key

import fivetowers as ft
from fivetowers import reference

ANSWERED = cases("examples") + cases("positions")


@pytest.mark.parametrize("case", ANSWERED)
def test_core(case):
    state = ft.State.from_dict(case["position"])
    assert key(state.to_dict()) == key(case["position"])
    assert state.phase == case["phase"]
    assert state.to_move == case.get("to_move")
    assert state.scores() == case["scores"]
    if "bids" in case:
        assert list(state.legal_actions()) == [ft.Bid(amount) for amount in case["bids"]]
    if "builds" in case:
        results = [key(state.apply(build).to_dict()) for build in state.legal_actions()]
        assert len(results) == len(set(results)) == case["builds"]
        if "results" in case:
            assert set(results) == set(map(key, case["results"]))


@pytest.mark.parametrize("case", ANSWERED)
def test_reference(case):
    position = case["position"]
    before = key(position)
    assert reference.phase(position) == case["phase"]
    assert reference.to_move(position) == case.get("to_move")
    assert reference.scores(position) == case["scores"]
    if "bids" in case:
        assert reference.legal_bids(position) == case["bids"]
    if "builds" in case:
        results = reference.after_builds(position)
        assert len(results) == case["builds"]
        if "results" in case:
            assert set(map(key, results)) == set(map(key, case["results"]))
    assert key(position) == before


@pytest.mark.parametrize("case", cases("heavy"))
def test_heavy_positions_give_actions_without_listing_them_all(case):
    state = ft.State.from_dict(case["position"])
    actions = state.legal_actions()
    assert iter(actions) is actions
    first = list(islice(actions, 200))
    assert len({state.apply(action) for action in first}) == len(first) > 1
    action = state.random_action(np.random.default_rng(0))
    assert state.parse(str(action)) == action
    if state.phase == "build":
        partial = state.start_build()
        while steps := partial.legal_steps():
            partial = partial.apply(steps[-1])
        assert state.apply(partial.finish()).phase == "deal"


def test_the_heavy_position_from_a_real_game_has_65303_builds():
    state = ft.State.from_dict(cases("heavy")[1].values[0]["position"])
    assert sum(1 for _ in state.legal_actions()) == 65_303
