"""The network, and the files that hold it."""

import hashlib
import json
import zlib
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from situations import first_bid, play_out

import fivetowers as ft
from fivetowers._evaluation.heuristic import Heuristic
from fivetowers._evaluation.network.architecture import ARCHITECTURE, LAYER_ROWS, SHAPE
from fivetowers._evaluation.network.network import Network
from fivetowers._evaluation.network.weights import (
    SHIPPED,
    Weights,
    load_weights,
    save_weights,
    shipped_weights,
)
from fivetowers._learning.duel import duel

SAMPLE = Path(__file__).parents[1] / "samples" / "weights-v1.weights"
SAMPLE_SHAPE = (5242, 64)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_shipped_network_beats_the_hand_written_evaluator(players):
    network = Network(shipped_weights(players).quantised)
    wins, _ = duel(network, Heuristic(), ft.State(players), 30, 1)
    assert wins > 1.5 / players


def test_weights_that_would_overflow_16_bits_give_the_same_values(tmp_path):
    """Towers that are four times as loud, under layers that are four times as deaf."""
    matrix = shipped_weights(2).matrix.copy()
    ends = list(accumulate(LAYER_ROWS.values()))[:-1]
    towers, _, dense, heads = np.split(matrix.reshape(4, -1, 64), ends, axis=1)
    towers *= 4
    dense /= 4
    heads[:, 1::2] /= 4
    save_weights(tmp_path / "loud", loud := Weights(matrix, 2), "exact")
    assert loud.quantised.scale < shipped_weights(2).quantised.scale
    states = [first_bid(2, seed).apply(ft.Bid(0)).apply(ft.Bid(0)) for seed in range(20)]
    ours, usual = (
        ft.evaluator(each).evaluate_many(states)[1] for each in (tmp_path / "loud", "network")
    )
    assert ours == pytest.approx(usual, abs=0.5)


def test_the_shipped_weights_fit_in_10_mb():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 10_000_000


@pytest.mark.parametrize("players", [2, 5])
def test_the_vector_and_portable_paths_give_the_same_bits(players, monkeypatch):
    def findings():
        moves = ft.analyse(first_bid(players), "mcts:simulations=200").moves
        return [(move.action, move.win, move.margin, move.visits) for move in moves]

    vectorised = findings()
    monkeypatch.setenv("FIVETOWERS_KERNELS", "portable")
    assert findings() == vectorised


@pytest.mark.parametrize(("version", "mean_margin"), [(1, 11.984), (2, 15.593)])
def test_a_stored_file_still_means_what_it_meant(version, mean_margin):
    """The samples' weights are a fixed pattern, so any change to a feature changes their values."""
    path = SAMPLE.with_name(f"weights-v{version}.weights")
    cases = json.loads((SAMPLE.parents[1] / "cases" / "positions.json").read_text())
    positions = [case["position"] for case in cases if case["phase"] != "over"]
    states = [ft.State.from_dict(each | {"display": [], "bids": []}) for each in positions]
    players = load_weights(path).players
    states = [state for state in states if state.players == players and len(state.draw_pile) > 5]
    _, margins = ft.evaluator(path).evaluate_many(states)
    assert np.abs(margins).mean() == pytest.approx(mean_margin, abs=0.002)


@pytest.mark.parametrize("weights", ["weights-v1", "weights-v2"])
def test_a_certain_deal_is_played_out(weights):
    path = SAMPLE.with_name(f"{weights}.weights")
    judge, game = ft.evaluator(path), ft.Game(load_weights(path).players, seed=1)
    while len(game.state.draw_pile) > 0:
        game.play(ft.bot("greedy").choose(game.state))
    *_, before, after = accumulate(game.history, ft.State.apply, initial=game.start)
    assert (before.phase, before.cycle, len(before.draw_pile)) == ("deal", 1, 5)
    gap = np.subtract(judge.evaluate(before).margins, judge.evaluate(after).margins)
    assert np.abs(gap).max() < 0.01


@pytest.mark.parametrize("expert", range(ARCHITECTURE["experts"]))
def test_each_expert_has_its_own_part_of_the_game(expert, tmp_path):
    matrix = shipped_weights(2).matrix.copy()
    matrix.reshape(ARCHITECTURE["experts"], -1)[expert] = 0
    save_weights(tmp_path / "w", Weights(matrix, 2), "exact")
    game = play_out(ft.Game(seed=1), ft.bot("greedy"))
    states = list(accumulate(game.history, ft.State.apply, initial=game.start))
    between = [state for state in states if state.phase == "deal"]
    ours, usual = (
        ft.evaluator(each).evaluate_many(between)[1] for each in (tmp_path / "w", "network")
    )
    rounds = np.flatnonzero(ours[:, 0] != usual[:, 0]).tolist()
    # A pile's last deal is certain, so it is played out before any expert is asked.
    spans = [range(15, len(between) - 1), range(14, 15), range(8, 14), range(8)]
    assert rounds == list(spans[expert])


@pytest.mark.parametrize(("precision", "tolerance"), [("exact", 0), ("compact", 1 / 2048)])
def test_weights_come_back_as_they_were_saved(tmp_path, precision, tolerance):
    matrix = np.random.default_rng(1).normal(0, 1, SHAPE).astype(np.float32)
    save_weights(tmp_path / "a,b.weights", Weights(matrix, 3, {"played": 7}), precision)
    loaded = load_weights(tmp_path / "a,b.weights")
    assert (loaded.players, loaded.training) == (3, {"played": 7})
    assert np.abs(loaded.matrix - matrix).max() <= tolerance
    with pytest.raises(ValueError, match="trained for 3 players, but this game has 2"):
        ft.bot(f"mcts:weights={tmp_path / 'a,b.weights'},seed=1").choose(first_bid())


def repacked(content, numbers=None, **changes):
    first_line, _, body = content.partition(b"\n")
    header, _, old_numbers = zlib.decompress(body).partition(b"\n")
    header = json.dumps(json.loads(header) | changes).encode()
    return first_line + b"\n" + zlib.compress(header + b"\n" + (numbers or old_numbers), 1)


def for_other(content, **changes):
    return repacked(content, architecture=ARCHITECTURE | {"experts": 1} | changes)


def test_weights_that_name_their_architecture_mean_the_same():
    named = SAMPLE.with_name("weights-v1-with-architecture.weights")
    assert b'"architecture"' in zlib.decompress(named.read_bytes().partition(b"\n")[2])
    assert np.array_equal(load_weights(named).matrix, load_weights(SAMPLE).matrix)


def test_weights_from_before_a_feature_was_added_get_zeros_for_it(tmp_path):
    *older, (_, size) = ARCHITECTURE["tower_features"].items()
    rows = range(LAYER_ROWS["towers"] - size, LAYER_ROWS["towers"])
    expected = np.random.default_rng(1).normal(0, 1, (sum(LAYER_ROWS.values()), 64)).astype("<f4")
    stored, expected[rows] = np.delete(expected, rows, axis=0), 0
    content = for_other(SAMPLE.read_bytes(), tower_features=dict(older))
    content = repacked(content, stored.tobytes(), precision="exact", shape=stored.shape)
    (tmp_path / "old.weights").write_bytes(content)
    loaded = load_weights(tmp_path / "old.weights")
    assert np.array_equal(loaded.matrix, np.tile(expected, (ARCHITECTURE["experts"], 1)))
    # A match's results name their weights by this, and must still resume.
    assert loaded.digest == hashlib.sha256(stored.tobytes()).hexdigest()[:12]


def flipped(content, index):
    return content[:index] + bytes([content[index] ^ 1]) + content[index + 1 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "not a fivetowers weights file"),
        (lambda content: b'{"powers": []}', "not a fivetowers weights file"),
        (lambda content: content[: len(content) // 2], "cut off"),
        (lambda content: content[:-1], "cut off"),
        (lambda content: content + b"x", "too long"),
        (lambda content: flipped(content, len(content) // 2), "damaged"),
        (lambda content: content.replace(b"weights 1", b"weights 3"), "version 3.*upgrade"),
        (lambda content: repacked(content, shape=SAMPLE_SHAPE[::-1]), "not a network for"),
        (lambda content: repacked(content, players=9), "not a network for"),
        (lambda content: repacked(content, architecture=7), "another architecture"),
        (lambda content: for_other(content, layers="towers 128"), "architecture: 'towers 128'"),
        (lambda content: for_other(content, tower_features={"a": 1}), "other tower features"),
        (lambda content: for_other(content, experts=9), "architecture: 9 experts"),
        (lambda content: repacked(content, precision="double"), "header does not describe"),
        (lambda content: repacked(content, bytes(50_000_000)), "too long"),
        (
            lambda content: repacked(
                content, np.full(SAMPLE_SHAPE, np.nan, "<f4").tobytes(), precision="exact"
            ),
            "not numbers",
        ),
    ],
)
def test_a_spoiled_file_is_refused_with_its_name_and_the_cause(tmp_path, spoil, message):
    (tmp_path / "bad.weights").write_bytes(spoil(SAMPLE.read_bytes()))
    with pytest.raises(ValueError, match=rf"bad\.weights: .*{message}"):
        ft.bot("mcts", weights=tmp_path / "bad.weights")


def test_a_missing_file_is_named():
    with pytest.raises(FileNotFoundError, match=r"nowhere\.weights"):
        ft.bot("mcts:weights=nowhere.weights")
