"""A bot that fails is reported with its position and seeds, and the match goes on."""

import os
import threading
import time

import pytest
from contestants import Bidder, Passer, play

import fivetowers as ft
from fivetowers._workers import open_workers


def failing(how):
    """A bot that passes, and calls `how` when it starts the second round."""

    class Failing:
        def choose(self, state):
            if len(state.discard) == 5 and not state.bids:
                how()
            return ft.Bid(0)

    return Failing()


def spin():
    while True:
        pass


def check_report(result, fault):
    [failure] = result.failures()
    assert fault in failure.fault
    assert (result.games, failure.game, failure.state.to_move) == (2, 0, 0)
    game = ft.Game(seed=failure.game_seed)
    game.play(ft.Bid(0))
    game.play(ft.Bid(0))
    assert failure.state == game.state == result.game(0).state
    assert [(bot.failures, bot.win_share) for bot in result.bots] == [(1, 0.25), (0, 0.75)]


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        (lambda: {}["oops"], "raised KeyError: 'oops'"),
        (lambda: exit(3), "raised SystemExit"),
        (spin, "took more than 1 s"),
        (lambda: time.sleep(30), "took more than 1 s"),
    ],
)
def test_a_bot_that_raises_or_hangs(how, fault, capsys):
    check_report(play([failing(how), Passer()], deals=1, move_limit=1), fault)
    assert '"display": [' in capsys.readouterr().err


@pytest.mark.parametrize("how", [lambda: os._exit(1), lambda: sum(range(10**13))])
def test_a_bot_that_ends_or_freezes_its_worker(how):
    class Quiet:
        def choose(self, state):
            return ft.Bid(0)

    result = play([failing(how), Quiet()], deals=1, move_limit=0.5, jobs=2)
    check_report(result, "ended its process, or froze it")


def test_a_bot_that_spins_is_stopped():
    threads = []
    bot = failing(lambda: (threads.append(threading.current_thread()), spin()))
    play([bot, Passer()], deals=1, move_limit=0.2)
    threads[0].join(10)
    assert not threads[0].is_alive()


def test_an_illegal_move_forfeits_with_its_rule():
    result = play([Passer(), Bidder(9)])
    assert (result.bots[0].win_share, result.bots[1].failures) == (1, 8)
    assert "a bid of 9 cannot be met" in next(result.failures()).fault
    assert "Bidder(amount=9) failed in 8 games" in repr(result)


def test_workers_end_quietly_while_tasks_are_waiting(tmp_path, monkeypatch):
    def begin_and_hang(number):
        (tmp_path / str(number)).touch()
        time.sleep(60)

    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    with open_workers(2) as workers:
        tasks = [workers.submit(begin_and_hang, number) for number in range(20)]
        while len(list(tmp_path.iterdir())) < 2:  # which leaves room in the queue for a third
            time.sleep(0.01)
    assert errors == []
    assert all(task.done() for task in tasks)
