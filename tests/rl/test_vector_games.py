"""Many games at once, the observations that they give, and a bot that plays by a policy."""

import subprocess
import sys

import numpy as np
import pytest
from models import fixed, late_state, parts, uniform

import fivetowers as ft
from fivetowers import rl
from fivetowers._environments.encoding import legal_numbers, observed


def random_actions(games, rng):
    return (rng.random(games.masks.shape) + games.masks).argmax(1)


def after(state, build, number):
    """One action, by the public rules."""
    if isinstance(action := rl.ACTIONS[number], ft.Step):
        return state, build.apply(action)
    state = state.apply(build.finish() if action == "finish" else action)
    return state, state.start_build() if state.phase == "build" else None


@pytest.mark.parametrize(("players", "layout"), [(2, "full"), (3, "compact"), (5, "full")])
def test_each_round_follows_the_rules_with_forced_actions_played(players, layout):
    games, rng = (
        rl.VectorGames(1, players, seed=players, observation=layout),
        np.random.default_rng(0),
    )
    state, build, taken = games.state(0), None, set()
    for _ in range(1500):
        assert games.state(0) == state
        assert games.to_move[0] == state.to_move
        assert np.flatnonzero(games.masks[0]).tolist() == legal_numbers(state, build)
        assert games.masks.sum() > 1
        if build:
            allowed = {rl.ACTIONS[number] for number in legal_numbers(state, build)} - {"finish"}
            assert allowed == set(build.legal_steps())
        assert (games.observations[0] == observed(state, build, (), state.to_move, layout)).all()
        [action] = random_actions(games, rng)
        taken.add(action)
        rewards, [ended] = games.step([action])
        state, build = after(state, build, action)
        while len(legal := legal_numbers(state, build)) == 1:
            state, build = after(state, build, legal[0])
        if state.phase == "over":
            assert ended
            assert np.flatnonzero(rewards[0]).tolist() == state.winners()
        assert rewards.sum() == pytest.approx(float(ended))
        if state.to_move is None:
            state = games.state(0)
            build = state.start_build() if state.phase == "build" else None
            if build and np.flatnonzero(games.masks[0]).tolist() != legal_numbers(state, build):
                break  # a forced step followed the deal
    steps = [rl.ACTIONS[number] for number in taken if isinstance(rl.ACTIONS[number], ft.Step)]
    assert {step.kind for step in steps} == {"pay", "tear", "place", "recover"}
    assert any(step.beneath for step in steps)


def test_the_seed_decides_the_deals_and_no_two_games_share_them():
    one, same, other = (rl.VectorGames(20, seed=seed) for seed in (1, 1, 2))
    assert (one.observations == same.observations).all()
    assert len({games.state(n) for games in (one, other) for n in range(20)}) == 40
    fresh = rl.VectorGames(2)
    assert rl.VectorGames(2, seed=fresh.seed).state(1) == fresh.state(1)


def test_every_card_is_dealt_equally_often():
    counts = parts(rl.VectorGames(8000, seed=1, observation="compact").observations)["display"].sum(
        0
    )
    assert ((counts - 500) ** 2 / 500).sum() < 120  # chi-squared, with 79 degrees of freedom


def test_a_game_that_ends_begins_again_at_the_start_and_old_arrays_stay():
    start = late_state(3, 1, 0)
    games, rng = rl.VectorGames(4, start=start, seed=1), np.random.default_rng(0)
    first, kept, ends = games.observations[:, 1:], games.observations.copy(), 0
    for _ in range(30):
        _, ended = games.step(random_actions(games, rng))
        assert (games.observations[ended] == kept[ended]).all()
        ends += ended.sum()
    assert ends > 4
    assert (first == kept[:, 1:]).all()


def test_a_start_with_no_choice_in_it_still_ends():
    last = {"powers": [], "cycle": 2, "bids": [0], "starter": 1}
    cards = [f"{s}{v}" for s in ("candy", "scary", "tree", "scrap", "sand") for v in range(16)]
    players = [{"towers": {"candy": [0]}}, {}]
    start = ft.State.from_dict(
        last | {"players": players, "display": cards[1:2], "discard": cards[2:]}
    )
    rewards, ended = rl.VectorGames(1, start=start).step([0])
    assert (rewards.tolist(), ended.tolist()) == ([[1, 0]], [True])


@pytest.mark.parametrize(
    ("actions", "error", "cause"),
    [
        ([0, 314], ft.IllegalAction, r"314 \(finish\) is not legal in game 1"),
        ([0, -1], ft.IllegalAction, "none of that number"),
        ([0], ValueError, "one for each game"),
        ([0.0, 0.0], TypeError, "whole numbers"),
        (None, ValueError, "one for each game"),
    ],
)
def test_a_bad_step_moves_no_game(actions, error, cause):
    games = rl.VectorGames(2, seed=1)
    before = games.state(0)
    with pytest.raises(error, match=cause):
        games.step(actions)
    assert games.state(0) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games must be"),
        ({"observation": "small"}, "unknown observation"),
        ({"players": 3, "start": ft.State(2)}, "start has 2"),
        ({"powers": [], "start": ft.State(2)}, "leave powers out"),
        ({"start": ft.Game()}, "must be a State"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        rl.VectorGames(**{"games": 1} | arguments)


def test_the_compact_observation_counts_what_fits():
    mine = {"towers": {"candy": [14, 10], "scary": [3]}}
    position = {"powers": [], "players": [mine, {}], "display": ["candy7", "candy12", "scary5"]}
    seen = parts(observed(ft.State.from_dict(position), None, (), 0, "compact"))
    candy = seen["towers"][0, 0]
    # Two cards high, under a 10. Nine cards of the draw pile fit, and the 7 if it comes round.
    assert (candy[0] * 8, candy[4] * 16, candy[5] * 8, candy[6] * 8) == (2, 10, 9, 1)
    assert seen["players"][:, 0].tolist() == [5 / 32, 0]
    # The 7 alone fits, and shuts out the 7 and the 8. More cards need a tear-down.
    without, with_tear = (seen["offers"][0].reshape(2, 6, 2)[:, 1:] * [1, 12]).round()
    assert without.tolist() == [[1, 2], [0, 0], [0, 0], [0, 0], [0, 0]]
    assert with_tear[:, 0].tolist() == [1, 1, 0, 0, 0]


def test_a_policy_bot_takes_the_likeliest_legal_action_at_each_step():
    mine = {"towers": {"candy": [14, 10]}}
    state = ft.State.from_dict(
        {"powers": [], "players": [mine, {}], "display": ["candy11", "sand2"]}
    )
    number = rl.ACTIONS.index
    liked = {
        25: 9,
        1: 2,
        number(ft.Step("tear", "candy10")): 2,
        number(ft.Step("place", "candy11")): 1,
    }
    bot = rl.policy_bot(lambda *batch: (fixed(liked)(*batch)[0], None))
    assert bot.choose(state) == ft.Bid(1)
    won = state.apply(ft.Bid(1)).apply(ft.Bid(0))
    assert won.apply(bot.choose(won)).towers(0)["candy"] == [14, 11]


def test_a_policy_bot_plays_in_the_arena():
    result = ft.match(rl.policy_bot(uniform), "greedy", deals=1, jobs=1, progress=False)
    assert [(bot.failures, bot.win_share) for bot in result.bots] == [(0, 0), (0, 1)]


def test_it_imports_only_numpy():
    program = """if True:
        import sys, numpy, lazy_loader
        before = set(sys.modules)
        from fivetowers import rl
        rl.self_play(lambda o, m: (m * 1.0, o[:, :2] * 0), 1, simulations=1, progress=False)
        new = {name.partition(".")[0] for name in set(sys.modules) - before}
        print(*(n for n in new - sys.stdlib_module_names if "cython" not in n and n != "numpy"))
    """
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert printed.stdout.split() == ["fivetowers"], printed.stderr
