"""The suite of rolled-out positions, and the loss that it measures."""

import pickle

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._arena.suite.loss import EDITIONS, PARTS, Case, _read_suite

ALONE = "expectimax:rounds=1"
START = ft.Game(seed=3).state


def loss(spec, players=2, **options):
    return ft.suite_loss(spec, players, progress=False, **options)


def case_with(*margins):
    """Bids 0, 1 and so on, each with its margin in two rollouts."""
    worths = {
        START.apply(ft.Bid(bid)): np.array([[0.5, first], [0.5, second]])
        for bid, (first, second) in enumerate(margins)
    }
    return Case(0, 1, START, worths)


def test_a_move_loses_its_gap_to_the_best():
    case = case_with((3, 5), (0, 2))
    assert [case.loss(ft.Bid(bid), ft.evaluator()).tolist() for bid in (0, 1)] == [[0, 0], [0, 3]]


def test_noise_between_equal_moves_is_no_loss():
    rng = np.random.default_rng(1)
    cases = [case_with(*rng.normal(0, 1, (4, 2))) for _ in range(1000)]
    assert abs(np.mean([case.loss(ft.Bid(0), ft.evaluator())[1] for case in cases])) < 0.1


def test_the_evaluator_places_a_move_that_was_not_rolled_out():
    judge = ft.evaluator()
    best, worse = (judge.evaluate(START.apply(ft.Bid(bid))).margins[0] for bid in (5, 0))
    case = Case(0, 1, START, {START.apply(ft.Bid(5)): np.array([[0.5, 70], [0.5, 70]])})
    assert case.loss(ft.Bid(0), judge)[1] == pytest.approx(best - worse)
    assert best - worse > 1


@pytest.mark.parametrize("start", EDITIONS, ids=EDITIONS.values())
def test_weaker_bots_lose_more(start):
    specs = "random", "greedy", ALONE
    random, greedy, alone = (loss(spec, start.players, powers=start.powers) for spec in specs)
    assert {(s.players, s.powers) for s in alone.to_frame().state} == {
        (start.players, start.powers)
    }
    assert (random - greedy).low > 0
    assert (greedy - alone).low > 0
    assert (greedy - alone).points == pytest.approx(greedy.points - alone.points)
    assert greedy.low < greedy.points < greedy.high
    assert random.win > alone.win


@pytest.mark.parametrize("edition", EDITIONS.values())
def test_the_two_parts_share_no_position(edition):
    report, tune = (
        {case.state for game in _read_suite(edition, part) for case in game} for part in PARTS
    )
    assert min(len(report), len(tune)) > 100
    assert not report & tune


def test_a_loss_shows_its_positions_and_can_be_kept():
    result = loss("greedy", games=10)
    frame = result.to_frame()
    assert (frame.weight * frame.points_lost).sum() / 10 / 2 == pytest.approx(result.points)
    assert f"greedy loses {result.points:.2f} points a game" in repr(result)
    assert pickle.loads(pickle.dumps(result)) == result


def test_mistakes_are_named():
    class Reckless:
        def choose(self, state):
            return ft.Bid(25)

    with pytest.raises(ft.IllegalAction, match="Reckless gave a move that cannot be played"):
        loss(Reckless())
    for rules in ({"players": 5}, {"players": 3, "powers": []}, {"powers": ["tree"]}):
        with pytest.raises(ValueError, match="no positions for these rules"):
            loss("greedy", **rules)
    with pytest.raises(ValueError, match="part"):
        loss("greedy", part="test")
    with pytest.raises(ValueError, match="only on the same positions"):
        loss("random", games=10) - loss("random", games=11)
