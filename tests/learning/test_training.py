"""`fivetowers train`: it learns, it repeats, and it loses nothing."""

import numpy as np
import pytest

import fivetowers as ft
from fivetowers._cli import main
from fivetowers._evaluation.network.weights import load_weights
from fivetowers._learning import training


@pytest.fixture(autouse=True)
def short_checkpoints(monkeypatch):
    monkeypatch.setattr(training, "GAMES_A_SHORT_CHECKPOINT", 512)
    monkeypatch.setattr(training, "GAMES_A_CURVE_POINT", 60)


def train(path, *flags):
    return main(["train", "--out", str(path), *map(str, flags)])


def test_a_few_thousand_games_beat_greedy_and_can_be_played(tmp_path):
    assert train(tmp_path / "w", "--games", 4096) == 0
    curve = load_weights(tmp_path / "w").training["curve"]
    assert [point["games"] for point in curve] == list(range(512, 4097, 512))
    assert curve[-1]["margin"] > max(0, curve[0]["margin"])
    assert "<svg" in (tmp_path / "w.svg").read_text()
    state = ft.Game(seed=1).state
    bot = ft.bot(f"mcts:weights={tmp_path / 'w'},simulations=10")
    assert bot.choose(state) in set(state.legal_actions())


def test_the_seed_decides_the_weights_whatever_the_threads_and_pauses(tmp_path, capsys):
    flags = ["--players", 3, "--games", 700]
    train(tmp_path / "straight", *flags, "--jobs", 1)
    train(tmp_path / "paused", *flags, "--jobs", 3, "--minutes", 0)
    assert "Paused after 512 of 700 games" in capsys.readouterr().out
    train(tmp_path / "paused", *flags, "--jobs", 2)
    train(tmp_path / "other", *flags, "--seed", 1)
    assert (tmp_path / "paused").read_bytes() == (tmp_path / "straight").read_bytes()
    assert (tmp_path / "other").read_bytes() != (tmp_path / "straight").read_bytes()


def test_an_interrupted_run_keeps_its_last_checkpoint(tmp_path, monkeypatch):
    learn, batches = training.learn, []

    def learn_until_interrupted(*arguments):
        batches.append(arguments)
        if len(batches) == 4:
            raise KeyboardInterrupt
        return learn(*arguments)

    monkeypatch.setattr(training, "learn", learn_until_interrupted)
    assert train(tmp_path / "w", "--games", 1024) == 130
    assert load_weights(tmp_path / "w").training["played"] == 512
    assert train(tmp_path / "w", "--games", 1024) == 0
    assert load_weights(tmp_path / "w").training["played"] == 1024


def test_training_can_go_on_from_the_shipped_weights(tmp_path):
    train(tmp_path / "w", "--games", 512, "--start", "shipped", "--rate", 0.001)
    trained = load_weights(tmp_path / "w")
    assert trained.training["curve"][0]["wins"] > 0.8
    assert trained.training["after"]["played"] > 0
    assert 0 < np.abs(trained.matrix - training.shipped_weights(2).matrix).mean() < 0.01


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
