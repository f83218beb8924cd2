"""Self-play, and the rows that it returns."""

import dataclasses
import signal

import numpy as np
import pytest
from models import COMPACT, by_score, fixed, late_state, parts, recording, uniform

import fivetowers as ft
from fivetowers import rl


def play(model=uniform, **options):
    usual = {"games": 4, "simulations": 4, "seed": 1, "progress": False, "observation": "compact"}
    return rl.self_play(model, **usual | options)


def same(one, other):
    return all(np.array_equal(value, getattr(other, name)) for name, value in vars(one).items())


@pytest.mark.parametrize("root", ["gumbel", "puct"])
@pytest.mark.parametrize("players", [2, 5])
def test_each_decision_has_a_row(players, root):
    data = play(players=players, root=root, observation="full")
    assert data.masks.sum(1).min() > 1
    assert data.policies.sum(1) == pytest.approx(1, abs=1e-5)
    assert not data.policies[~data.masks].any()
    assert data.masks[np.arange(len(data)), data.actions].all()
    assert parts(data.observations, players, "full")["to_move"][:, 0].all()
    assert ((data.wins > 0) == (data.scores == data.scores.max(1, keepdims=True))).all()
    assert np.unique(data.games).tolist() == [0, 1, 2, 3]
    assert (np.diff(data.games) >= 0).all()
    first = data.games == 0
    by_seat = {
        tuple(np.roll(*row)) for row in zip(data.scores[first], data.to_move[first], strict=True)
    }
    assert len(by_seat) == 1


def test_the_seed_decides_the_result_whatever_the_batch():
    data = play(by_score)
    assert same(data, play(by_score, batch=3))
    assert not same(data, dataclasses.replace(play(by_score, seed=2), seed=1))
    fresh = play(seed=None, games=1)
    assert same(fresh, play(seed=fresh.seed, games=1))


@pytest.mark.parametrize("games", [16, 17, 40])
def test_the_batches_stay_full(games):
    calls = []
    play(recording(uniform, calls), games=games, batch=16, simulations=2)
    sizes = [len(masks) for _, masks in calls]
    assert max(sizes) == 16
    assert np.mean(sizes) > 0.7 * 16


def test_gumbels_policy_is_the_models_own_where_the_search_learns_nothing():
    data = play(fixed({0: np.log(5)}), games=1)
    assert data.policies[0, :6] == pytest.approx([0.5, 0.1, 0.1, 0.1, 0.1, 0.1], abs=1e-4)


@pytest.mark.parametrize("root", ["gumbel", "puct"])
def test_the_search_improves_the_policy(root):
    def scores(simulations):
        return play(by_score, games=8, simulations=simulations, root=root, **COMPACT).scores.mean()

    assert scores(24) > scores(1) + 5


@pytest.mark.parametrize("root", ["gumbel", "puct"])
def test_no_noise_revives_an_action_that_is_ruled_out(root):
    def never_five(observations, masks):
        logits, wins = uniform(observations, masks)
        return np.where(np.arange(315) == 5, -np.inf, np.where(masks, logits, np.nan)), wins

    data = play(never_five, root=root, noise=1)
    assert data.masks[:, 5].any()
    assert not data.policies[:, 5].any()


@pytest.mark.parametrize("chance", [0.9, 0])
def test_wins_are_scaled_to_add_up_to_one(chance):
    data = play(lambda _, masks: (np.zeros(masks.shape), np.full((len(masks), 2), chance)))
    assert data.values.sum(1) == pytest.approx(1, abs=1e-5)


def test_afterstates_get_rows_with_no_legal_action():
    data = play(**COMPACT)
    between = parts(data.observations)["game"][:, 0] == 1
    assert between.sum() > 4 * 16
    assert (between == ~data.masks.any(1)).all()
    assert (between == (data.actions == -1)).all()
    assert not data.policies[between].any()


def test_returns_blend_later_values_with_the_result_seat_by_seat():
    data = play(players=3, games=2)
    values = np.random.default_rng(0).random(data.wins.shape)
    assert (data.returns(1) == data.wins).all()
    expected = data.scores.copy()
    for row in reversed(range(len(data) - 1)):
        if data.games[row] == data.games[row + 1]:
            later = 0.3 * values[row + 1] + 0.7 * expected[row + 1]
            expected[row] = np.roll(later, data.to_move[row + 1] - data.to_move[row])
    assert data.returns(0.7, values, data.scores) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(ValueError, match="values must have the shape"):
        data.returns(0.7, values[:, 0])


def test_it_shows_a_bar_only_when_asked(capsys):
    play(games=2)
    assert not capsys.readouterr().err
    play(games=2, progress=True)
    assert "2/2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"batch": 0}, "batch must"), ({"seconds": 1}, "no clock"), ({"nois": 1}, "noise")],
)
def test_bad_arguments_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        play(**options)


@pytest.mark.posix
@pytest.mark.parametrize("searching", ["self_play", "bot"])
def test_ctrl_c_is_heard_even_where_the_model_is_never_asked(searching):
    endless = {"simulations": 10**12}
    last_round = late_state(2, 1, 0)
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    works = {
        "self_play": lambda: play(start=last_round, **endless),
        "bot": lambda: ft.bot("puct", model=uniform, **endless).analyse(last_round),
    }
    try:
        with pytest.raises(KeyboardInterrupt):
            works[searching]()
    finally:
        signal.signal(signal.SIGVTALRM, previous)
