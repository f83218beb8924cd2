"""Observations, and the training examples that self-play makes of them."""

from collections import Counter

import numpy as np
import pytest

import fivetowers as ft

SUITS = ("candy", "scary", "tree", "scrap", "sand")


def played(players, moves):
    game, rng = ft.Game(players, seed=5), np.random.default_rng(5)
    for _ in range(moves):
        game.play(game.state.random_action(rng))
    return game.state


@pytest.mark.parametrize(("players", "size"), [(2, 666), (3, 872), (4, 1078), (5, 1284)])
def test_an_observation_holds_what_its_names_say(players, size):
    state, names = played(players, 41), ft.observation_names(players)
    for observer in range(players):
        rows = ft.observe([state], observer)
        assert (rows.shape, rows.dtype, len(set(names))) == ((1, size), np.float32, size)
        seen = dict(zip(names, rows[0].tolist(), strict=True))
        piles = {"display": state.display, "draw": state.draw_pile, "discard": state.discard}
        for place in range(players):
            seat = (observer + place) % players
            towers = state.towers(seat)
            assert seen[f"p{place}_score"] == state.scores()[seat]
            assert seen[f"p{place}_to_move"] == (state.to_move == seat)
            assert [seen[f"p{place}_{s}_height"] for s in SUITS] == [len(towers[s]) for s in SUITS]
            piles[f"p{place}_towers"] = [f"{s}{value}" for s in SUITS for value in towers[s]]
            piles[f"p{place}_rubble"] = state.rubble(seat)
        cards = Counter(f"{pile}:{card}" for pile, held in piles.items() for card in held)
        assert {name: count for name, count in seen.items() if ":" in name and count} == cards


@pytest.mark.parametrize("players", [2, 4])
def test_self_play_gives_each_seats_view_with_how_its_game_ended(players):
    data = ft.self_play("greedy", games=3, players=players, seed=1, progress=False)
    names = ft.observation_names(players)
    assert data.observations.shape == (len(data.wins), len(names))
    assert data.observations[:, names.index("deal_due")].all()
    assert data.games.tolist() == sorted(data.games)
    for game in range(3):
        wins, margins = (
            each[data.games == game].reshape(-1, players) for each in (data.wins, data.margins)
        )
        assert (margins == margins[0]).all()
        assert wins[0].sum() == 1
        assert ((wins > 0) == (margins >= 0)).all()
    scores = data.observations[:, [names.index("p0_score"), names.index("p1_score")]]
    scores = scores.reshape(-1, players, 2)
    assert (scores[:, 0, 1] == scores[:, 1, 0]).all()
    assert not scores[0].any()
    assert np.corrcoef(scores[-1, :, 0], data.margins[-players:])[0, 1] > 0.8


def test_the_seed_decides_the_games():
    def margins(seed):
        return ft.self_play("random", games=4, seed=seed, progress=False).margins.tolist()

    assert margins(1) == margins(1) != margins(2)
