"""A bot that fails is reported with its position and seeds, and the match goes on."""

import math
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from contestants import Bidder, Leader, Passer, outcome, play

import fivetowers as ft
from fivetowers._arena.entrants.packing import packed, unpacked
from fivetowers._arena.processes import launcher
from fivetowers._arena.processes.child import place_in_stack


def failing(how):
    """A bot that passes, and calls `how` when it starts the second round."""

    class Failing:
        def choose(self, state):
            if len(state.discard) == 5 and not state.bids:
                how()
            return ft.Bid(0)

    return Failing()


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
        (lambda: time.sleep(0.6), "took more than 0.5 s"),  # it is timed after its move
    ],
)
def test_a_bot_that_raises_or_is_late_in_the_callers_process(how, fault, capsys):
    check_report(play([failing(how), Passer()], deals=1, move_limit=0.5), fault)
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
def test_a_bot_that_ends_or_freezes_its_process(how, fault):
    before = set(psutil.Process().children(recursive=True))
    result = play([failing(how), Passer()], deals=1, move_limit=1, jobs=2)
    check_report(result, fault)
    if os.name == "posix" or "sum" not in how.__code__.co_names:  # only a signal needs no GIL
        line = f"test_failures.py, line {how.__code__.co_firstlineno},"
        assert line in next(result.failures()).fault
    assert set(psutil.Process().children(recursive=True)) <= before


def test_where_nothing_can_fork_a_late_bot_is_stopped_in_the_same_way(monkeypatch, tmp_path):
    monkeypatch.setattr(launcher, "CAN_FORK", False)  # as on macOS and Windows
    (tmp_path / "slow.py").write_text(
        "import fivetowers as ft\ndef choose(state):\n"
        "    while len(state.discard) == 5 and not state.bids: pass\n    return ft.Bid(0)"
    )
    result = play([tmp_path / "slow.py", Passer()], deals=1, move_limit=1)
    check_report(result, "took more than 1 s for a move")


def test_a_built_in_bot_that_is_late_is_stopped_too():
    result = play(["uct:simulations=1000000000", "random"], deals=1, move_limit=0.3, jobs=2)
    assert [each.fault for each in result.failures()] == ["took more than 0.3 s for a move"] * 2


@pytest.mark.parametrize("how", [lambda: os._exit(1), lambda: time.sleep(1000)])
def test_the_other_games_of_a_failed_batch_are_played(how):
    fatal = ft.Game(seed=play(deals=26).game(50).seed).state

    class Unlucky:
        def choose(self, state):
            if state == fatal:
                how()
            return ft.Bid(0)

    result = play([Unlucky, "random"], deals=30, move_limit=1, jobs=2)
    assert (result.games, [failure.game for failure in result.failures()]) == (60, [50])


def test_a_path_with_backslashes_is_read_from_a_dead_process_s_stack(tmp_path):
    (tmp_path / "stack").write_text(r'File "C:\Users\nina\x64/Zo\xeb \u0159.py", line 3 in f')
    assert place_in_stack(tmp_path / "stack") == " (Zoë ř.py, line 3, in f)"


def test_a_referee_that_is_killed_costs_nobody_a_game(tmp_path):
    class Luck:
        def evaluate_many(self, states):
            if not (tmp_path / "died").exists() and os.getpid() != caller:
                (tmp_path / "died").touch()
                os._exit(1)
            return Leader(1).evaluate_many(states)

    caller = os.getpid()
    assert outcome(deals=2, luck=Luck(), jobs=2) == outcome(deals=2, luck=Leader(1))
    assert (tmp_path / "died").exists()


def test_a_process_that_dies_once_costs_nobody_a_game(tmp_path):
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


def test_workers_import_from_the_folder_of_the_moment_but_not_its_random_py(tmp_path):
    bot = "import fivetowers as ft\nclass Mine:\n    def choose(self, state): return ft.Bid(0)"
    for name, code in {"a/early.py": bot, "b/late.py": bot, "b/random.py": "1 / 0"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    script = (
        "import os, fivetowers as ft, early\n"
        "match = ft.match\n"
        "os.chdir('../b')\n"
        "import late\n"
        "result = match(early.Mine, late.Mine, deals=1, jobs=2, progress=False)\n"
        "print(result.games, len(list(result.failures())))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "a", capture_output=True)
    assert (run.stdout.strip(), run.stderr) == (b"2 0", b"")


def test_an_illegal_move_forfeits_with_its_rule():
    result = play([Passer(), Bidder(9)])
    assert (result.bots[0].win_share, result.bots[1].failures) == (1, 8)
    assert "a bid of 9 cannot be met" in next(result.failures()).fault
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


def test_a_state_reaches_a_bots_process_whole_and_nothing_else_becomes_one():
    state = ft.Game(5, seed=1, house=["starter_rotates"]).state
    content = packed(state)
    assert unpacked(content) == state
    for damaged in (content[:-1], b"\xff" + content[1:], bytes(len(content))):
        with pytest.raises(ValueError, match="not the bytes of a state"):
            unpacked(damaged)


def test_a_large_model_reaches_its_process():
    class Heavy(Passer):
        table = bytes(range(256)) * 20_000

        def choose(self, state):
            assert (len(self.table), self.table[-1]) == (256 * 20_000, 255)
            return super().choose(state)

    assert list(play([Heavy, "random"], deals=1, jobs=2).failures()) == []
