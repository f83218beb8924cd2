"""Matches and training on a real scheduler, with worker processes."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from contestants import outcome

import fivetowers as ft
from fivetowers._evaluation.network.weights import load_weights

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        cluster.get_client() as client,
    ):
        yield client


def test_a_match_survives_a_worker_that_is_killed(client, tmp_path):
    class Slow:
        def choose(self, state):
            time.sleep(0.005)
            return next(state.legal_actions())

    path, victim = tmp_path / "match.jsonl", next(iter(client.run(os.getpid).values()))
    lines_at_the_kill = []

    def kill_once_under_way():
        while not path.exists() or len(path.read_bytes().splitlines()) < 4:
            time.sleep(0.01)
        psutil.Process(victim).kill()
        lines_at_the_kill.append(len(path.read_bytes().splitlines()))

    threading.Thread(target=kill_once_under_way, daemon=True).start()
    bots = ["uct:simulations=10", Slow()]
    survived = outcome(bots, deals=8, scheduler=client, out=path)
    assert lines_at_the_kill[0] < len(path.read_bytes().splitlines()) == 17
    assert survived == outcome(bots, deals=8, jobs=2)
    assert not list(ft.MatchResult.load(path).failures())


@pytest.mark.parametrize(
    ("how", "fault"),
    [(lambda: sum(range(10**13)), "took more than 1 s"), (lambda: os._exit(1), "ended its")],
)
def test_a_bot_that_hangs_or_exits_forfeits_and_the_workers_live_on(client, how, fault):
    class Failing:
        def choose(self, state):
            return how() if state.to_move == 0 else ft.Bid(0)

    client.wait_for_workers(2)
    workers = client.run(os.getpid)
    result = ft.match(Failing, "random", deals=1, move_limit=1, scheduler=client, progress=False)
    [failure] = result.failures()
    assert fault in failure.fault
    assert (result.games, client.run(os.getpid)) == (2, workers)


def test_a_worker_on_another_version_of_python_is_refused(client, monkeypatch):
    monkeypatch.setattr("fivetowers._workers._python", lambda: "3.9")
    with pytest.raises(ValueError, match=r"runs Python 3\.\d+, and this is Python 3\.9"):
        ft.match("greedy", "random", deals=1, scheduler=client, progress=False)


def test_a_worker_that_has_played_is_left_with_no_process(client):
    ft.match("greedy", "random", deals=2, scheduler=client, progress=False)
    assert not any(psutil.Process(pid).children() for pid in client.run(os.getpid).values())


@pytest.mark.release
def test_training_by_address_gives_the_same_weights(client, tmp_path):
    files = [tmp_path / "here", tmp_path / "there"]
    ft.train(files[0], games=300, progress=False)
    ft.train(files[1], games=300, progress=False, scheduler=client.scheduler.address)
    assert np.array_equal(*(load_weights(file).matrix for file in files))


def test_a_sweep_and_hand_ins_run_on_the_cluster(client, tmp_path):
    (tmp_path / "ann.py").write_text("def choose(state): return next(state.legal_actions())")
    there, here = {"scheduler": client, "progress": False}, {"jobs": 1, "progress": False}
    grid, options = (
        {"simulations": [1, 4]},
        {"against": tmp_path, "seed": 1, "suite": True, "suite_games": 10},
    )
    frames = [ft.sweep("uct", grid, deals=2, **options, **at).to_frame() for at in (there, here)]
    assert frames[0][["elo", "loss"]].equals(frames[1][["elo", "loss"]])


def test_no_workers_and_a_lost_scheduler_are_told_and_the_match_resumes(tmp_path, capsys):
    path, bots = tmp_path / "match.jsonl", ["uct:simulations=30", "greedy"]
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        pytest.importorskip("dask").config.set({"distributed.comm.timeouts.connect": "2s"}),
        distributed.LocalCluster(n_workers=0, **options) as cluster,
        ThreadPoolExecutor() as pool,
    ):
        address = cluster.scheduler_address
        match = pool.submit(outcome, bots, deals=10**5, scheduler=address, out=path)
        while "has no workers" not in capsys.readouterr().err:
            assert not match.done()
            time.sleep(0.05)
        cluster.scale(1)
        while not path.exists() or len(path.read_bytes().splitlines()) < 4:
            assert not match.done()
            time.sleep(0.05)
        cluster.sync(cluster.scheduler.close)
        with pytest.raises(ConnectionError, match=r"scheduler was lost.*resumes"):
            match.result()
    written = path.read_bytes()
    assert outcome(bots, deals=5, out=path) == outcome(bots, deals=5)
    assert path.read_bytes().startswith(written)
