"""A bot that fails is reported with its position and seeds, and the match goes on."""

import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from contestants import Bidder, Passer, play

import fivetowers as ft
from fivetowers._arena.play.trace import Trace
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


@pytest.mark.parametrize(
    ("how", "fault"),
    [
        (lambda: os._exit(1), "ended its process"),
        (lambda: os.abort(), "ended its process"),
        (lambda: sum(range(10**13)), "took more than 1 s"),  # in C, holding the GIL
        (lambda: time.sleep(1000), "took more than 1 s"),
    ],
)
def test_a_bot_that_ends_or_freezes_its_worker(how, fault):
    class Quiet:
        def choose(self, state):
            return ft.Bid(0)

    result = play([failing(how), Quiet()], deals=1, move_limit=1, jobs=2)
    check_report(result, fault)
    if os.name == "posix" or "sum" not in how.__code__.co_names:  # only a signal needs no GIL
        line = f"test_failures.py, line {how.__code__.co_firstlineno},"
        assert line in next(result.failures()).fault
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    ("how", "jobs"), [(lambda: os._exit(1), 2), (lambda: time.sleep(1000), 2), (spin, 1)]
)
def test_the_other_games_of_a_failed_batch_are_played(how, jobs):
    fatal = ft.Game(seed=play(deals=26).game(50).seed).state

    class Unlucky:
        def choose(self, state):
            if state == fatal:
                how()
            return ft.Bid(0)

    result = play([Unlucky, "random"], deals=30, move_limit=1, jobs=jobs)
    assert (result.games, [failure.game for failure in result.failures()]) == (60, [50])


def test_a_path_with_backslashes_is_read_from_a_dead_workers_stack():
    trace = Trace()
    (trace.folder / "stack").write_text(r'File "C:\Users\nina\x64/Zo\xeb \u0159.py", line 3 in f')
    assert trace.last_place() == " (Zoë ř.py, line 3, in f)"


def test_a_worker_that_dies_once_costs_nobody_a_game(tmp_path):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)

    result = play([failing(die_once), failing(die_once)], deals=2, jobs=2)
    assert (tmp_path / "died").exists()
    assert (result.games, list(result.failures())) == (4, [])


def test_workers_that_die_before_they_play_are_an_error():
    class Fatal(Passer):
        def __reduce__(self):
            return os._exit, (1,)

        def __deepcopy__(self, memo):
            return self

    with pytest.raises(ValueError, match="the workers die before they play"):
        play([Fatal(), "random"], jobs=2)


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import fivetowers as ft\n"
        "class Mine:\n"
        "    def choose(self, state): return ft.Bid(0)\n"
        "print('begun')\n"
        "result = ft.match(Mine, 'greedy', deals=2, jobs=2, progress=False)\n"
        "print(result.games, result.bots[0].failures)\n"
    )
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("begun\n4 0\n", "")


@pytest.mark.posix
def test_a_bot_that_spins_is_stopped_and_the_callers_alarm_is_kept():
    threads, alarm = set(threading.enumerate()), signal.getsignal(signal.SIGALRM)
    left = signal.getitimer(signal.ITIMER_REAL)[0]  # pytest-timeout's
    check_report(play([failing(spin), Passer()], deals=1, move_limit=0.2), "took more than 0.2 s")
    assert set(threading.enumerate()) <= threads
    assert signal.getsignal(signal.SIGALRM) is alarm
    assert 0 < signal.getitimer(signal.ITIMER_REAL)[0] < left - 0.2


def test_a_match_on_another_thread_leaves_a_late_bot_behind():
    release = threading.Event()
    with ThreadPoolExecutor() as pool:
        result = pool.submit(play, [failing(release.wait), Passer()], deals=1, move_limit=0.2)
        check_report(result.result(), "took more than 0.2 s")
    release.set()


def test_with_no_alarm_a_bot_that_spins_is_stopped_too(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)  # as on Windows
    before = set(threading.enumerate())
    result = play([failing(spin), Passer()], deals=1, move_limit=0.2)
    check_report(result, "took more than 0.2 s for a move (test_failures.py, line")
    monkeypatch.undo()
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_a_bot_that_is_left_waiting_holds_up_no_other(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)
    release = threading.Event()
    play([failing(release.wait), Passer()], deals=1, move_limit=0.2)
    result = play([Passer(), Bidder(9)], deals=1, move_limit=5)  # its line is found by a profiler
    monkeypatch.undo()
    release.set()
    assert all("illegal" in failure.fault for failure in result.failures())
    assert result.bots[1].failures == 2


def test_an_illegal_move_forfeits_with_its_rule():
    result = play([Passer(), Bidder(9)])
    assert (result.bots[0].win_share, result.bots[1].failures) == (1, 8)
    assert "a bid of 9 cannot be met" in next(result.failures()).fault
    assert "in choose: return ft.Bid(self.amount))" in next(result.failures()).fault
    assert "Bidder(amount=9) failed in 8 games" in repr(result)


def test_forfeited_games_have_no_margin():
    result = play([Passer(), Bidder(9)])
    assert all(math.isnan(bot.mean_margin) and math.isnan(bot.margin_low) for bot in result.bots)
    assert result.to_dict()["bots"][0]["mean_margin"] is None
    assert result.games_frame().margin.isna().all()
    assert "+0.0" not in repr(result)
    assert result.plot()._repr_png_()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_constructor_has_a_limit_of_its_own(jobs):
    class Slow:
        def __init__(self):
            time.sleep(0.5)

        def choose(self, state):
            return ft.Bid(0)

    assert play([Slow, "random"], deals=1, move_limit=0.3, jobs=jobs).bots[0].failures == 0
    faults = [
        f.fault for f in play([Slow, "random"], deals=1, start_limit=0.2, jobs=jobs).failures()
    ]
    assert [fault.startswith("took more than 0.2 s to start") for fault in faults] == [True, True]


@pytest.mark.posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_z_costs_nobody_a_game(tmp_path, jobs):
    (tmp_path / "script.py").write_text(
        "import os, signal, time, fivetowers as ft\n"
        "class Mine:\n"
        "    def choose(self, state):\n"
        "        if state.to_move == 0 and not os.path.exists('stopped'):\n"
        "            os.mkdir('stopped')\n"
        "            time.sleep(0.3)\n"
        "            print('stopping', flush=True)\n"
        "            os.killpg(0, signal.SIGSTOP)\n"
        "        return ft.Bid(0)\n"
        f"result = ft.match(Mine, 'random', deals=1, move_limit=1, jobs={jobs}, progress=False)\n"
        "print(result.bots[0].failures)\n"
    )
    options = {"stdout": subprocess.PIPE, "start_new_session": True, "cwd": tmp_path}
    with subprocess.Popen([sys.executable, "script.py"], **options) as script:
        assert script.stdout.readline() == b"stopping\n"
        time.sleep(2.5)
        os.killpg(script.pid, signal.SIGCONT)
        try:
            assert script.stdout.readline() == b"0\n"
        finally:
            script.kill()


def test_workers_end_quietly_while_tasks_are_waiting(monkeypatch):
    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    with open_workers(2) as workers:
        tasks = [workers.submit(time.sleep, 1000) for _ in range(20)]
        while sum(task.running() for task in tasks) < 2:
            time.sleep(0.01)
        processes = multiprocessing.active_children()
    assert errors == []
    assert all(task.done() for task in tasks)
    assert [process.is_alive() for process in processes] == [False, False]


def test_workers_that_die_between_tasks_are_replaced():
    with open_workers(2) as workers:
        workers.submit(os.getpid).result()
        processes = multiprocessing.active_children()
        for process in processes:
            process.terminate()
            process.join()
        while True:
            task = workers.submit(os.getpid)
            while not wait([task], 0.1).done:
                workers.revive()
            if not workers.died_of(task.exception()):
                break
        assert task.result() not in [process.pid for process in processes]
