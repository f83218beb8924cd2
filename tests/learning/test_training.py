"""`fivetowers train`: it learns, it repeats, and it loses nothing."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._cli import main
from fivetowers._evaluation.network.architecture import ARCHITECTURE
from fivetowers._evaluation.network.weights import load_weights
from fivetowers._learning import training


@pytest.fixture(autouse=True)
def short_checkpoints(monkeypatch):
    monkeypatch.setattr(training, "GAMES_A_SHORT_CHECKPOINT", 64)
    monkeypatch.setattr(training, "GAMES_A_CURVE_POINT", 20)


def train(path, *flags):
    return main(["train", "--out", str(path), *map(str, flags)])


@pytest.mark.release
def test_a_few_thousand_games_beat_greedy_and_can_be_played(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "GAMES_A_SHORT_CHECKPOINT", 256)
    monkeypatch.setattr(training, "GAMES_A_CURVE_POINT", 60)
    assert train(tmp_path / "w", "--games", 2560) == 0
    curve = load_weights(tmp_path / "w").training["curve"]
    assert [point["games"] for point in curve] == list(range(256, 2561, 256))
    assert curve[-1]["margin"] > max(0, curve[0]["margin"])
    assert "<svg" in (tmp_path / "w.svg").read_text()
    state = ft.Game(seed=1).state
    bot = ft.bot(f"mcts:weights={tmp_path / 'w'},simulations=10")
    assert bot.choose(state) in set(state.legal_actions())


def test_the_seed_decides_the_weights_whatever_the_threads_and_pauses(tmp_path, capsys):
    flags = ["--players", 3, "--games", 72]
    train(tmp_path / "straight", *flags, "--jobs", 1)
    train(tmp_path / "paused", *flags, "--jobs", 3, "--minutes", 0)
    assert "Paused after 64 of 72 games" in capsys.readouterr().out
    train(tmp_path / "paused", *flags, "--jobs", 2)
    train(tmp_path / "other", *flags, "--seed", 1)
    assert (tmp_path / "paused").read_bytes() == (tmp_path / "straight").read_bytes()
    assert (tmp_path / "other").read_bytes() != (tmp_path / "straight").read_bytes()


def test_an_interrupted_run_keeps_its_last_checkpoint(tmp_path, monkeypatch):
    learn, batches = training.learn, []

    def learn_until_interrupted(*arguments):
        batches.append(arguments)
        if len(batches) == 2:
            raise KeyboardInterrupt
        return learn(*arguments)

    monkeypatch.setattr(training, "learn", learn_until_interrupted)
    assert train(tmp_path / "w", "--games", 128) == 130
    assert load_weights(tmp_path / "w").training["played"] == 64
    assert train(tmp_path / "w", "--games", 128) == 0
    assert load_weights(tmp_path / "w").training["played"] == 128


def test_training_can_go_on_from_the_shipped_weights(tmp_path):
    train(tmp_path / "w", "--games", 32, "--start", "shipped", "--rate", 0.001)
    trained = load_weights(tmp_path / "w")
    assert trained.training["curve"][0]["wins"] > 0.8
    assert trained.training["after"]["played"] > 0
    assert 0 < np.abs(trained.matrix - training.shipped_weights(2).matrix).mean() < 0.01


def test_training_for_one_set_of_rules_learns_nothing_about_the_others(tmp_path, capsys):
    assert train(tmp_path / "w", "--games", 16, "--powers", "Sand, pairs", "--house", "none") == 0
    change = np.abs(load_weights(tmp_path / "w").matrix - training._random_matrix(0))
    sizes = ARCHITECTURE["tower_features"]
    by_feature = dict(zip(sizes, np.split(change, np.cumsum(list(sizes.values()))), strict=False))
    assert by_feature["cards_to_pay"].max() < 0.0005 < by_feature["room_beneath"].max()
    assert ft.train(tmp_path / "w", games=16, powers=("pairs", "sand"), house=[]).played == 16
    assert train(tmp_path / "w", "--games", 16) == 2
    assert "trained with powers ['sand', 'pairs'], not None" in capsys.readouterr().err


def test_a_long_run_has_tasks_for_many_workers_and_sends_the_weights_once(tmp_path, monkeypatch):
    shared, tasks = [], []

    def share(self, weights):
        shared.append(len(tasks))
        return weights

    def play_games(*arguments):
        tasks.append(arguments)
        if len(shared) == 2:
            raise KeyboardInterrupt
        return b""

    monkeypatch.setattr(training.Threads, "share", share)
    monkeypatch.setattr(training, "play_games", play_games)
    assert train(tmp_path / "w", "--games", 1_000_000) == 130
    assert shared == [0, 64]


def test_a_checkpoint_of_the_first_release_resumes(tmp_path):
    released = Path(__file__).parents[1] / "released" / "0adc7c7" / "trained.weights"
    first_line, _, body = released.read_bytes().partition(b"\n")
    header, _, numbers = zlib.decompress(body).partition(b"\n")
    header = json.loads(header)
    recipe = header["training"]["recipe"]
    recipe["games"] = header["training"]["played"] + 8
    body = zlib.compress(json.dumps(header).encode() + b"\n" + numbers, 1)
    (tmp_path / "w").write_bytes(first_line + b"\n" + body)
    assert ft.train(tmp_path / "w", progress=False, **recipe).played == recipe["games"]
    assert (tmp_path / "w").read_bytes().startswith(b"fivetowers weights 2")


def test_a_file_from_other_settings_or_of_another_kind_is_left_alone(tmp_path, capsys):
    train(tmp_path / "w", "--games", 32)
    (tmp_path / "notes").write_text("mine")
    before = (tmp_path / "w").read_bytes()
    assert train(tmp_path / "w", "--games", 64) == train(tmp_path / "notes") == 2
    assert "was trained with games 32, not 64" in capsys.readouterr().err
    assert ((tmp_path / "w").read_bytes(), (tmp_path / "notes").read_text()) == (before, "mine")


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--players", 6, "from 2 to 5"),
        ("--powers", "sandy", "did you mean 'sand'"),
        ("--games", 0, "games must be"),
        ("--rate", "nan", "rate must be"),
        ("--lambda", 2, "lambda must be"),
        ("--jobs", 0, "jobs must be"),
        ("--minutes", -1, "minutes must be"),
        ("--start", "nowhere", "nowhere"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(tmp_path, capsys, flag, value, message):
    assert train(tmp_path / "w", flag, value) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_run_is_not_resumed_once_its_start_has_been_retrained(tmp_path):
    samples, start = Path(__file__).parents[1] / "samples", tmp_path / "start.weights"
    options = {"games": 1, "start": start, "jobs": 1, "progress": False}
    start.write_bytes((samples / "weights-v2.weights").read_bytes())
    assert [ft.train(tmp_path / "out", **options).played for _ in range(2)] == [1, 1]
    start.write_bytes((samples / "weights-v1.weights").read_bytes())
    with pytest.raises(ValueError, match="began from other weights"):
        ft.train(tmp_path / "out", **options)
