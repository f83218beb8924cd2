"""Moves as they are typed at a real table."""

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._analysis.reasons.sentences import build_words
from fivetowers._analysis.shorthand import readings


def building(bid):
    mine = {"towers": {"candy": [14, 10], "tree": [12, 7], "sand": [11, 6]}}
    display = ["candy11", "scrap15", "scrap12", "sand14", "scary12"]
    position = {"powers": ["tree", "scrap", "sand"], "players": [mine, {}], "display": display}
    return ft.State.from_dict(position | {"bids": [bid, 0]})


@pytest.mark.parametrize(
    ("bid", "typed", "meant"),
    [
        (3, "build scrap 15 12, sand 14", "place scrap15, place scrap12, place sand14 beneath"),
        (2, "r12 15", "place scrap15, place scrap12"),
        (3, "RS", "place scrap15, place scrap12, place scary12"),
        (2, "15 14", "place scrap15, place sand14 beneath"),
        (1, "Purple 12", "place scary12"),
        (2, "pay 7 take s", "pay tree7, place scary12"),
        (2, "12 12", "place scary12, place scrap12"),
        (3, "pay, take s", "pay tree7, pay tree12, place scary12"),
        (1, "11 x", "tear candy10, place candy11"),
        (1, "11 x c", "tear candy10, place candy11"),
        (2, "11 15 x c recover 10", "tear candy10, place candy11, place scrap15, recover candy10"),
    ],
)
def test_a_build_is_read_in_any_order_and_in_few_keys(bid, typed, meant):
    state = building(bid)
    assert readings(state, typed) == [state.parse(meant)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("n14 on top", "sand 14 does not fit on sand 6"),
        ("r15 beneath", "only sand cards can go beneath"),
        ("r15 recover", "no card is in the rubble"),
        ("c11", "candy 11 does not fit on candy 10"),
        ("t", "no tree card is in the display"),
        ("r3", "there is no scrap 3 in the display"),
        ("r", "the bid was 1, but that is 2 cards"),
        ("bulid 11", "'bulid' is no part of a build"),
        ("", "the bid was 1, but that is 0 cards"),
    ],
)
def test_a_build_that_cannot_be_read_says_why(typed, cause):
    with pytest.raises(ValueError, match=cause):
        readings(building(1), typed)


@pytest.mark.parametrize("players", [2, 4])
def test_every_build_is_read_back_from_the_words_of_the_advice(players):
    rng = np.random.default_rng(0)
    for seed in range(10):
        game = ft.Game(players, seed)
        while (state := game.state).phase != "over":
            game.play(action := state.random_action(rng))
            if isinstance(action, ft.Build):
                words = build_words(action.steps)
                assert action in readings(state, words), words
