"""A review and a rollout ask no more of a user's model than it has offered."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fivetowers as ft


class WinsOnly:
    def __init__(self):
        self.threads = set()

    def evaluate_many(self, states):
        self.threads.add(threading.get_ident())
        odds = np.exp(np.array([state.scores() for state in states]) / 10)
        return odds / odds.sum(axis=1, keepdims=True), None


@pytest.fixture(scope="module")
def game():
    game, bot = ft.Game(seed=1), ft.bot("random")
    while len(game.history) < 16:
        game.play(bot.choose(game.state))
    return game


def judge(model, **options):
    return ft.bot("mcts:simulations=4", evaluator=model, **options)


def test_a_model_is_called_from_the_callers_thread_unless_threads_are_asked_for(game):
    model = WinsOnly()
    ft.review(game, judge(model), progress=False)
    ft.rollout(game.state, 20, rounds=2, spec=judge(model), progress=False)
    assert model.threads == {threading.get_ident()}
    ft.review(game, judge(model, threads=2), progress=False)
    assert len(model.threads) > 1


def test_searches_that_share_an_evaluator_take_turns_at_its_model(game):
    busy = threading.Lock()

    class Fragile(WinsOnly):
        def evaluate_many(self, states):
            assert busy.acquire(blocking=False)
            time.sleep(0.001)
            busy.release()
            return super().evaluate_many(states)

    shared = ft.evaluator(Fragile())
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: judge(shared).choose(game.state), range(3)))) == 1


def test_a_model_without_margins_gets_a_review_without_points(game):
    review = ft.review(game, judge(WinsOnly()), progress=False)
    assert all(math.isnan(part) for player in review.players for part in player.margin)
    assert review.to_frame().points_lost.isna().all()
    assert set(review.split_frame().measure) == {"win"}
    assert sum(player.win.result for player in review.players) == pytest.approx(1)
    for shown in (repr(review), review.to_html(), review._repr_svg_()):
        assert "% of a win" in shown
        assert "nan" not in shown
    assert review.costliest()
    assert "point" not in repr(review)
