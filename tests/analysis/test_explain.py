"""An explanation's figures can be checked on the cards, and its words follow them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import fivetowers as ft

QUICK = "mcts:simulations=20"


def state(mine, theirs, display, bids=(), rubble=()):
    players = [{"towers": mine, "rubble": list(rubble)}, {"towers": theirs}]
    powers = ["tree", "scrap", "sand", "pairs"]
    return ft.State.from_dict(
        {"powers": powers, "players": players, "display": display.split(), "bids": list(bids)}
    )


def test_a_bid_says_what_it_denies_to_whom():
    towers = {"candy": [15, 14, 13, 12], "scary": [15, 14]}
    start = state({}, towers, "candy11 candy10 scary13 scary12 scary11")
    why = ft.explain(start, ft.Bid(5), QUICK, names=["You", "Bo"])
    assert why.denies == 1
    assert why.display_worth[1] > 5
    assert why.text.startswith("Bid 5, for candy 11, candy 10, scary 13, scary 12 and scary 11. ")
    passing = ft.explain(start, ft.Bid(0), QUICK, names=["You", "Bo"])
    assert passing.denies is None
    assert re.match(r"It is better to bid 5, .* pair scary 11 and candy 11 in", passing.text)
    assert passing.futures[1].startswith("Pass: Bo would probably win the bidding with")


def test_a_build_weighs_points_against_room():
    start = state({"candy": [14]}, {}, "candy1 tree1 tree2 tree3 tree4", [1, 0])
    why = ft.explain(start, start.parse("place candy1"), QUICK)
    # The card and the tallest tower score. Of 13 candy cards, only the 0 and the 9 still fit.
    assert (why.points_now, why.room_before - why.room_after) == (2, 11)
    assert why.text.endswith(
        "would score 1 point more now, but leave candy 1 on top, "
        "with room for only 2 of the 14 candy cards still to come, instead of 13 on candy 14."
    )


def test_a_power_is_set_against_the_best_build_without_it():
    rubble = ["candy13", "tree1", "tree2"]
    start = state({"candy": [14]}, {}, "scrap15 sand1 sand2 sand3 sand4", [1, 0], rubble)
    start = ft.State.from_dict(start.to_dict() | {"cycle": 2, "discard": start.draw_pile})
    why = ft.explain(start, start.parse("place scrap15, recover candy13"), QUICK)
    assert why.power_gains == {"scrap": 5}  # a card, the tallest tower, and the third of rubble
    assert "not recovering candy 13, would score 5 points less now" in why.text
    paying = state({"tree": [12, 7]}, {}, "candy11 scary4 scrap15 sand2 candy1", [7, 0])
    assert ft.explain(paying, spec=QUICK).text.startswith("Pay tree 7 and tree 12, then build")


@pytest.mark.parametrize(
    ("players", "moves"),
    [(3, 20), *(pytest.param(n, 1000, marks=pytest.mark.release) for n in (2, 3, 5))],
)
def test_every_move_of_a_game_gets_two_sentences_and_at_most_one_of_each_other_kind(players, moves):
    game, rng = ft.Game(players, seed=players), np.random.default_rng(0)
    while (start := game.state).phase != "over" and len(game.history) < moves:
        action = start.random_action(rng)
        for spec in ("strong", "uct:simulations=3")[: 1 + (len(game.history) % 5 == 0)]:
            why = ft.explain(start, action, spec)
            assert why.action == action
            extras = (
                "Tearing|A later",
                "Your |You also|The other move",
                "You hope|If nobody bids more",
            )
            count = 2 + sum(bool(re.search(rf"\. ({start})", why.text)) for start in extras)
            assert len(re.findall(r"\.(?: |$)", why.text)) == count
            assert not re.search("nan|inf|None", why.text)
        game.play(action)


def test_the_wildest_bids_of_heavy_positions_are_explained():
    for case in json.loads((Path(__file__).parents[1] / "cases" / "heavy.json").read_text()):
        start = ft.State.from_dict(case["position"])
        actions = start.legal_actions()
        action = max(actions) if start.phase == "bid" else next(actions)
        assert ft.explain(start, action, "mcts:simulations=2").action == action


def test_an_illegal_move_is_refused_with_its_rule():
    with pytest.raises(ft.IllegalAction, match="cannot be met"):
        ft.explain(ft.Game(seed=1).state, ft.Bid(9))
