"""The examples that train a policy. They need the dependency group `learning`."""

import runpy
from pathlib import Path

import pytest

import fivetowers as ft
from fivetowers import rl

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = [pytest.mark.release, pytest.mark.timeout(900)]


def example(name):
    pytest.importorskip("torch").set_num_threads(1)
    return runpy.run_path(str(EXAMPLES / name))


def wins_against_random(bot):
    return ft.match(bot, "random", deals=20, seed=1, jobs=1, progress=False).bots[0].win_share


def test_alphazero_learns_resumes_and_plots(tmp_path, capsys):
    train = example("alphazero.py")["train"]
    train(tmp_path, games=128, deals=2)
    network = train(tmp_path, games=384, deals=2)
    reports = [line.split()[1] for line in capsys.readouterr().out.splitlines()]
    assert reports == ["128", "384"]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert wins_against_random(rl.policy_bot(network.predict, observation="compact")) > 0.9


def test_masked_ppo_learns_through_pettingzoo():
    pytest.importorskip("sb3_contrib")
    assert wins_against_random(example("masked_ppo.py")["train"](20_000)) > 0.8
